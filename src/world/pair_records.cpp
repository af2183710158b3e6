// Which pairs may exist, and opening and closing their records.

#include <algorithm>

#include "world/bookkeeping.h"

namespace impinge {

bool rules_allow(const WorldData& world, std::uint32_t a, std::uint32_t b) {
  const BodyProxy& first = world.proxies[a];
  const BodyProxy& second = world.proxies[b];
  if (a == b || (first.layers & second.mask) == 0 || (second.layers & first.mask) == 0) return false;
  if ((first.fixed && second.fixed) || (first.half_space && second.half_space)) return false;
  if (first.rank == PairRank::probe && second.rank == PairRank::probe) return false;
  if (!first.ignores_some || !second.ignores_some) return true;
  return !std::binary_search(world.bodies[a].ignored.begin(), world.bodies[a].ignored.end(), b);
}

bool may_collide(const WorldData& world, std::uint32_t a, std::uint32_t b) {
  if (!rules_allow(world, a, b)) return false;
  if (!leads_pair(world, a, b)) std::swap(a, b);
  return !world.pair_filter || world.pair_filter(world.id_of(a), world.id_of(b));
}

std::uint32_t open_pair(WorldData& world, std::uint32_t a, std::uint32_t b) {
  const std::uint32_t record = world.pairs.add(a, b);
  if (record >= world.pair_contacts.size()) {
    world.pair_contacts.resize(world.pairs.slot_count());
    world.scratch.marked_records.grow(world.pairs.slot_count());
  }
  world.pair_contacts[record] = {};
  return record;
}

ContactEvent event_of(const WorldData& world, std::uint32_t record, ContactChange change) {
  const auto [a, b] = world.pairs[record].bodies;
  return {change, world.id_of(a), world.id_of(b), world.proxies[b].rank == PairRank::probe};
}

void close_pair(WorldData& world, std::uint32_t record) {
  PairContacts& contacts = world.pair_contacts[record];
  if (contacts.touching) world.pending_events.push_back(event_of(world, record, ContactChange::end));
  if (contacts.first_patch != no_patch) {
    const auto [a, b] = world.pairs[record].bodies;
    // A ray may now see what lay behind.
    if (world.proxies[b].ray) world.changed.insert(b);
    for (const std::uint32_t body : {a, b}) {
      if (world.proxies[b].rank == PairRank::dynamic && world.asleep.contains(body)) wake_body(world, body);
    }
    world.patches.release(contacts.first_patch);
  }
  contacts = {};
  world.pairs.remove(record);
}

void close_pairs_of(WorldData& world, std::uint32_t body) {
  IndexSet& records = world.scratch.marked_records;
  world.pairs.for_each_of(body, [&](std::uint32_t record, std::uint32_t) { records.insert(record); });
  records.for_each([&](std::uint32_t record) { close_pair(world, record); });
  records.clear();
}

}  // namespace impinge
