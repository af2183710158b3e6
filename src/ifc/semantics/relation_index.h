#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "ifc/step/file.h"

namespace impinge::ifc {

/// The entities that `value` refers to, whether it is one reference or a list. Missing ones are left out.
std::vector<step::Entity> entities_in(const step::Value& value);

/// One direction of one class of IFC relationship. It is indexed when first asked, and any thread may ask.
class RelationIndex {
 public:
  /// From the entities in argument `from` of each `class_name`, subtypes included, to those in argument `to`.
  RelationIndex(const step::File& file, std::string_view class_name, std::size_t from, std::size_t to)
      : file_(file), type_(step::type_id(class_name)), from_(from), to_(to) {}

  /// What `entity` leads to, in file order.
  std::vector<step::Entity> of(const step::Entity& entity) const;

  /// The first of those, or none.
  step::Entity first(const step::Entity& entity) const;

 private:
  using Entry = std::pair<std::uint32_t, step::Value>;  ///< an entity's index, and the argument that it leads to

  std::span<const Entry> entries_of(const step::Entity& entity) const;
  void build() const;

  const step::File& file_;
  step::TypeId type_;
  std::size_t from_;
  std::size_t to_;
  mutable std::once_flag built_;
  mutable std::vector<Entry> entries_;
};

}  // namespace impinge::ifc
