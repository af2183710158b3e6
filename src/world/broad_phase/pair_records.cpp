// Which pairs may exist, and opening and closing their records.

#include <algorithm>

#include "world/bookkeeping.h"
#include "world/joints/joints.h"

namespace impinge::detail {
namespace {

// Following a link takes about as long as reading this many records in a row.
constexpr std::size_t records_per_link = 4;

bool has_many_pairs(const PairTable& table, const IndexSet& bodies) {
  // Without counting them, if even one pair for each would be many.
  std::size_t links = bodies.size();
  if (links * records_per_link > table.size()) return true;
  bodies.for_each([&](std::uint32_t body) { links += table.count_of(body); });
  return links * records_per_link > table.size();
}

}  // namespace

bool rules_allow(const WorldData& world, std::uint32_t a, std::uint32_t b) {
  const BodyProxy& first = world.proxies[a];
  const BodyProxy& second = world.proxies[b];
  if (a == b || (first.layers & second.mask) == 0 || (second.layers & first.mask) == 0) return false;
  if ((first.fixed && second.fixed) || (first.half_space && second.half_space)) return false;
  if (first.rank == PairRank::probe && second.rank == PairRank::probe) return false;
  if ((first.exempt & exempt_bit(b)) == 0 || (second.exempt & exempt_bit(a)) == 0) return true;
  return !std::ranges::binary_search(world.definitions[a].ignored, b) && !are_joined(world, a, b);
}

bool may_collide(const WorldData& world, std::uint32_t a, std::uint32_t b) {
  if (!rules_allow(world, a, b)) return false;
  if (!leads_pair(world, a, b)) std::swap(a, b);
  return !world.pair_filter || world.pair_filter(world.id_of(a), world.id_of(b));
}

void grow_records(WorldData& world) {
  world.edited.records.insert_range(world.pair_contacts.size(), world.pairs.slot_count());
  world.scratch.refused_records.grow(world.pairs.slot_count());
  world.scratch.awaited_records.grow(world.pairs.slot_count());
  world.pair_contacts.resize(world.pairs.slot_count());
  world.pose_caches.resize(world.pairs.slot_count());
  world.scratch.marked_records.grow(world.pairs.slot_count());
}

void list_pairs_of(WorldData& world, const IndexSet& bodies, std::vector<BodyPair>& list) {
  const PairTable& table = world.pairs;
  list.reserve(world.pair_contacts.capacity());
  if (has_many_pairs(table, bodies)) {
    list.resize(table.size());
    BodyPair* next = list.data();
    table.live_records().for_each([&](std::uint32_t record) {
      const auto [a, b] = table[record].bodies;
      if (bodies.contains(b) || bodies.contains(a)) *next++ = {a, b, record};
    });
    return list.resize(static_cast<std::size_t>(next - list.data()));
  }
  IndexSet& records = world.scratch.marked_records;
  table.mark_records_of(bodies, records);
  list.clear();
  records.for_each([&](std::uint32_t record) {
    list.push_back({table[record].bodies[0], table[record].bodies[1], record});
  });
  records.clear();
}

std::uint32_t open_pair(WorldData& world, std::uint32_t a, std::uint32_t b) {
  const std::uint32_t record = world.pairs.add(a, b);
  if (record >= world.pair_contacts.size()) grow_records(world);
  world.edited.records.insert(record);
  IMPINGE_ASSERT(world.pair_contacts[record].first_patch == no_patch && !world.pair_contacts[record].touching);
  return record;
}

ContactEvent event_of(const WorldData& world, std::uint32_t record, ContactChange change) {
  const auto [a, b] = world.pairs[record].bodies;
  ContactEvent event{change, world.id_of(a), world.id_of(b), world.is_probe(b)};
  event.user_data_a = world.definitions[a].user_data;
  event.user_data_b = world.definitions[b].user_data;
  if (change == ContactChange::end) return event;
  double deepest = -Aabb::unbounded;
  for (const std::uint32_t index : world.patches_of(record)) {
    const ContactPatch& patch = world.patches[index];
    const double depth = std::ranges::max_element(points_of(patch), {}, &PatchPoint::depth)->depth;
    if (depth <= deepest) continue;
    deepest = depth;
    Vec3 sum;
    double count = 0;
    for (const PatchPoint& point : points_of(patch)) {
      if (point.depth < depth - world.reuse_distance(world.scale_of(a, b))) continue;
      sum += point.local_a - patch.normal * (point.depth / 2);
      ++count;
    }
    event.point = to_world(world.poses[a], sum / count);
    event.normal = rotate(world.poses[a].rotation, patch.normal);
  }
  event.speed = dot(world.velocity_at(a, event.point) - world.velocity_at(b, event.point), event.normal);
  return event;
}

void close_pair(WorldData& world, std::uint32_t record) {
  PairContacts& contacts = world.pair_contacts[record];
  if (contacts.touching) world.pending_events.push_back(event_of(world, record, ContactChange::end));
  if (contacts.first_patch != no_patch) {
    const auto [a, b] = world.pairs[record].bodies;
    // A ray may now see what lay behind.
    if (world.proxies[b].ray) world.changed.insert(b);
    for (const std::uint32_t body : {a, b}) {
      if (world.is_pushed(b) && world.asleep.contains(body)) wake_body(world, body);
    }
    world.patches.release(contacts.first_patch);
  }
  contacts = {};
  world.edited.records.insert(record);
  world.pairs.remove(record);
}

void close_pairs_of(WorldData& world, std::uint32_t body) {
  IndexSet& records = world.scratch.marked_records;
  world.pairs.for_each_of(body, [&](std::uint32_t record, std::uint32_t) { records.insert(record); });
  records.for_each([&](std::uint32_t record) { close_pair(world, record); });
  records.clear();
}

}  // namespace impinge::detail
