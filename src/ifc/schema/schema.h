#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ifc/step/file.h"

namespace impinge::ifc {

enum class Schema { ifc2x3, ifc4, ifc4x3 };

/// The schema for a name in FILE_SCHEMA, such as `IFC4X3_ADD2`. Empty if it is no version of IFC.
std::optional<Schema> schema_named(std::string_view name);

/// Whether `type` is `ancestor` or one of its subtypes. A class that `schema` lacks is looked up in the other schemas,
/// since exporters mix them.
bool is_a(Schema schema, spf::TypeId type, spf::TypeId ancestor);

/// The class's name as the schemas spell it; empty if none has it.
std::string_view class_name(spf::TypeId type);

/// The place of an attribute that is not a reference, in an element; of `PredefinedType` also in a product type.
std::optional<std::size_t> attribute_position(Schema schema, spf::TypeId type, std::string_view name);

/// An entity for a message: `#12 IfcExtrudedAreaSolid`.
std::string describe(const spf::Entity& entity);

}  // namespace impinge::ifc
