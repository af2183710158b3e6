#pragma once

#include <array>
#include <map>
#include <mutex>

#include "ifc/geometry/context.h"

namespace impinge::detail::ifc::geometry {

/// Results that products share, memoised by entity under striped locks. Two threads may build the same one at once;
/// both then use the first to be finished, so instances always share their data.
template <typename T, typename Variant = int>
class Cache {
 public:
  template <typename Build>
  const T& get(Context& context, const spf::Entity& entity, const Variant& variant, const Build& build) {
    Shard& shard = shards_[entity.index() % shards_.size()];
    const Key key{entity.index(), variant};
    const Entry* entry = find(shard, key);
    if (entry == nullptr) {
      Entry built = make_entry(context, build);
      const std::scoped_lock lock(shard.mutex);
      entry = &shard.entries.try_emplace(key, std::move(built)).first->second;
    }
    context.charge(entry->usage);
    if (!entry->result) fail_as_named(Failure(entry->result.error(), entry->fault));
    return *entry->result;
  }

 private:
  using Key = std::pair<std::uint32_t, Variant>;

  struct Entry {
    Result<T> result;
    Usage usage;
    Failure::Kind fault = Failure::Kind::broken;
  };

  struct Shard {
    std::mutex mutex;
    std::map<Key, Entry> entries;
  };

  static const Entry* find(Shard& shard, const Key& key) {
    const std::scoped_lock lock(shard.mutex);
    const auto found = shard.entries.find(key);
    return found == shard.entries.end() ? nullptr : &found->second;
  }

  /// A failure is kept too, or each instance of a broken type would take as long to fail as the first.
  template <typename Build>
  static Entry make_entry(Context& context, const Build& build) {
    Usage outer = context.open_account();
    try {
      T value = build();
      return {std::move(value), context.close_account(std::move(outer))};
    } catch (const Failure& fault) {
      const int height = context.close_account(std::move(outer)).height;
      if (fault.kind == Failure::Kind::by_route) throw;
      return {fault.error, {.height = height}, fault.names_entity ? fault.kind : Failure::Kind::broken};
    }
  }

  std::array<Shard, 251> shards_;
};

}  // namespace impinge::detail::ifc::geometry
