#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "ifc/step/file.h"

namespace impinge::detail::ifc {

/// The entities that `value` refers to, whether it is one reference or a list. Missing ones are left out.
std::vector<spf::Entity> entities_in(const spf::Value& value);

/// One direction of one class of IFC relationship. It is indexed when first asked, and any thread may ask.
class RelationIndex {
 public:
  /// From the entities in argument `from` of each `class_name`, subtypes included, to those in argument `to`.
  RelationIndex(const spf::File& file, std::string_view class_name, std::size_t from, std::size_t to)
      : file_(file), type_(spf::type_id(class_name)), from_(from), to_(to) {}

  /// What `entity` leads to, in file order.
  std::vector<spf::Entity> of(const spf::Entity& entity) const;

  /// The first of those, or none.
  spf::Entity first(const spf::Entity& entity) const;

 private:
  using Entry = std::pair<std::uint32_t, spf::Value>;  ///< an entity's index, and the argument that it leads to

  std::span<const Entry> entries_of(const spf::Entity& entity) const;
  void build() const;

  const spf::File& file_;
  spf::TypeId type_;
  std::size_t from_;
  std::size_t to_;
  mutable std::once_flag built_;
  mutable std::vector<Entry> entries_;
};

}  // namespace impinge::detail::ifc
