#pragma once

#include <string>
#include <vector>

#include "ifc/step/value.h"
#include "impinge/model/facts.h"

// What the entities that describe elements say. Each function copes with loops and missing references.

namespace impinge::detail::ifc {

/// Adds `name` unless it is empty or already there.
void add_name(std::vector<std::string>& names, std::string name);

/// One level down: the set of a usage, the layers, profiles or constituents of a set, or the material of one of those.
std::vector<spf::Entity> material_members(const spf::Entity& definition);

/// Each IfcMaterial in any kind of material definition or usage.
std::vector<spf::Entity> materials_in(const std::vector<spf::Entity>& definitions);

/// The IfcClassification that a reference belongs to, if it tells.
spf::Entity classification_system(const spf::Entity& reference);

/// The codes and names of classification references, and of the references above them.
std::vector<std::string> classification_names(const std::vector<spf::Entity>& references);

/// The content of property sets and quantity sets, of those whose names start with `prefix`.
std::vector<Property> properties_in(const std::vector<spf::Entity>& sets, std::string_view prefix);

/// A number, a boolean, a string or an enumeration.
PropertyValue property_value(const spf::Value& value);

}  // namespace impinge::detail::ifc
