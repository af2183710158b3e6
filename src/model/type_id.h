#pragma once

#include <cstdint>
#include <string_view>

namespace impinge::detail::spf {

/// Stands for a type's name, whatever its case: `switch (entity.type()) { case type_id("IfcWall"): ... }`.
using TypeId = std::uint64_t;

/// The FNV-1a hash (Fowler, Noll and Vo) of the name in lower case.
constexpr TypeId type_id(std::string_view name) {
  TypeId hash = 0xCBF29CE484222325;
  for (const char c : name) hash = (hash ^ (static_cast<unsigned char>(c) | 0x20U)) * 0x100000001B3;
  return hash;
}

}  // namespace impinge::detail::spf
