#include "ifc/semantics/relation_index.h"

#include <algorithm>

#include "ifc/schema/schema.h"

namespace impinge::detail::ifc {
namespace {

constexpr auto by_entity_index = [](const auto& a, const auto& b) { return a.first < b.first; };

}  // namespace

std::vector<spf::Entity> entities_in(const spf::Value& value) {
  std::vector<spf::Entity> entities;
  if (const spf::Entity only = value.entity()) entities.push_back(only);
  for (const spf::Value item : value) {
    if (const spf::Entity entity = item.entity()) entities.push_back(entity);
  }
  return entities;
}

void RelationIndex::build() const {
  for (const spf::Entity& relation :
       file_.all_where([&](spf::TypeId type) { return is_a(Schema::ifc4, type, type_); })) {
    const spf::Value targets = relation[to_];
    for (const spf::Entity& entity : entities_in(relation[from_])) entries_.emplace_back(entity.index(), targets);
  }
  std::stable_sort(entries_.begin(), entries_.end(), by_entity_index);
}

std::span<const RelationIndex::Entry> RelationIndex::entries_of(const spf::Entity& entity) const {
  if (!entity) return {};
  std::call_once(built_, [this] { build(); });
  const auto [begin, end] =
      std::equal_range(entries_.begin(), entries_.end(), Entry{entity.index(), {}}, by_entity_index);
  return {begin, end};
}

std::vector<spf::Entity> RelationIndex::of(const spf::Entity& entity) const {
  std::vector<spf::Entity> targets;
  for (const Entry& entry : entries_of(entity)) {
    const std::vector<spf::Entity> some = entities_in(entry.second);
    targets.insert(targets.end(), some.begin(), some.end());
  }
  return targets;
}

spf::Entity RelationIndex::first(const spf::Entity& entity) const {
  for (const Entry& entry : entries_of(entity)) {
    if (const spf::Entity target = (entry.second.is_list() ? entry.second[0] : entry.second).entity()) return target;
  }
  return {};
}

}  // namespace impinge::detail::ifc
