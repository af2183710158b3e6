#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/type_id.h"

// The classes and attributes of IFC, for the reader and for selectors. A selector needs them before any model is read,
// so that a misspelling is refused at once, and is told from a class that the model merely lacks.
namespace impinge::detail::ifc {

enum class Schema { ifc2x3, ifc4, ifc4x3 };

/// Whether `type` is `ancestor` or one of its subtypes. A class that `schema` lacks is looked up in the other schemas,
/// since exporters mix them.
bool is_a(Schema schema, spf::TypeId type, spf::TypeId ancestor);

/// The class's name as the schemas spell it; empty if none has it.
std::string_view class_name(spf::TypeId type);

/// The place of an attribute in a product, a type object, a group, a material or a classification reference.
std::optional<std::size_t> attribute_position(Schema schema, spf::TypeId type, std::string_view name);

/// `root`, its subtypes and its supertypes, in alphabetical order.
std::vector<std::string> class_family(std::string_view root);

/// The attributes that some class of the family of `root` has, or with no `root` any class, in alphabetical order.
std::vector<std::string> attribute_names(std::string_view root = {});

}  // namespace impinge::detail::ifc
