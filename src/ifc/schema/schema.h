#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ifc/step/file.h"
#include "model/ifc_classes.h"

namespace impinge::detail::ifc {

/// The schema for a name in FILE_SCHEMA, such as `IFC4X3_ADD2`. Empty if it is no version of IFC.
std::optional<Schema> schema_named(std::string_view name);

/// An entity for a message: `#12 IfcExtrudedAreaSolid`.
std::string describe(const spf::Entity& entity);

}  // namespace impinge::detail::ifc
