#include "ifc/schema/schema.h"

#include <algorithm>

#include "text/characters.h"

namespace impinge::detail::ifc {

std::optional<Schema> schema_named(std::string_view name) {
  const std::string lower = lower_ascii(name.substr(std::min(name.size(), name.find_first_not_of(' '))));
  if (lower.starts_with("ifc2x")) return Schema::ifc2x3;
  if (lower.starts_with("ifc4x")) return Schema::ifc4x3;
  if (lower.starts_with("ifc4")) return Schema::ifc4;
  return std::nullopt;
}

std::string describe(const spf::Entity& entity) {
  const std::string_view name = class_name(entity.type());
  return "#" + std::to_string(entity.id()) + " " + std::string(name.empty() ? entity.type_name() : name);
}

}  // namespace impinge::detail::ifc
