#include "dynamics/islands.h"

#include <algorithm>

#include "dynamics/movers.h"
#include "world/grow_to.h"

namespace impinge {
namespace {

/// A body that nothing holds up would drift for ever, so it sleeps only below this share of the sleep speed.
constexpr double drift_share = 1e-4;

constexpr std::size_t pairs_per_draft = 1024;

bool is_solved(const WorldData& world, std::uint32_t record) {
  return world.pair_contacts[record].first_patch != no_patch &&
         world.proxies[world.pairs[record].bodies[1]].rank == PairRank::dynamic;
}

/// A deep overlap that bears no load was put there, and did not come to rest so.
bool is_buried(const WorldData& world, std::uint32_t record) {
  bool deep = false;
  for (std::uint32_t p = world.pair_contacts[record].first_patch; p != no_patch; p = world.patches.next(p)) {
    const ContactPatch& patch = world.patches[p];
    for (const PatchPoint& point : std::span(patch.points).first(patch.count)) {
      if (point.normal_impulse > 0) return false;
      deep |= point.depth > world.kept_gap() / 4;
    }
  }
  return deep;
}

ContactLink link_of(const WorldData& world, const BodyPair& pair, std::uint32_t patch, std::uint32_t points) {
  return {patch, pair.a, pair.b, static_cast<std::uint16_t>(points), world.proxies[pair.a].rank == PairRank::dynamic};
}

}  // namespace

void Islands::link(const WorldData& world, const BodyPair& pair) {
  for (std::uint32_t p = world.pair_contacts[pair.record].first_patch; p != no_patch; p = world.patches.next(p)) {
    links_.push_back(link_of(world, pair, p, world.patches[p].count));
  }
}

/// Packs the drafts of the emitted pairs from `first` to `end` at `first`, and returns their count.
std::size_t Islands::draft_links(const WorldData& world, std::size_t first, std::size_t end) {
  std::size_t count = 0;
  for (const BodyPair& pair : std::span(world.emitted).subspan(first, end - first)) {
    // About half the pairs have no patch, so a branch on that would be a poor guess.
    const PairContacts& contacts = world.pair_contacts[pair.record];
    const bool is_awake = world.awake.contains(pair.b) && !world.asleep.contains(pair.a);
    drafts_[first + count] = {link_of(world, pair, contacts.first_patch, is_awake ? contacts.lone_points : 0),
                              pair.record};
    count += static_cast<std::size_t>(contacts.first_patch != no_patch) &
             static_cast<std::size_t>(world.proxies[pair.b].rank == PairRank::dynamic);
  }
  return count;
}

void Islands::link_with_care(WorldData& world, const BodyPair& pair) {
  if (!world.awake.contains(pair.a) && !world.awake.contains(pair.b) && !is_buried(world, pair.record)) return;
  wake(world, pair.a);
  wake(world, pair.b);
  link(world, pair);
}

void Islands::wake(WorldData& world, std::uint32_t body) {
  if (world.awake.contains(body) || world.proxies[body].rank != PairRank::dynamic) return;
  wake_body(world, body);
  woken_.push_back(body);
}

/// The pairs of sleeping bodies were not emitted, but they have kept their patches.
void Islands::wake_islands(WorldData& world) {
  for (const BodyPair& pair : world.emitted) records_.insert(pair.record);
  while (!woken_.empty()) {
    const std::uint32_t body = woken_.back();
    woken_.pop_back();
    world.pairs.for_each_of(body, [&](std::uint32_t record, std::uint32_t other) {
      if (!is_solved(world, record)) return;
      records_.insert(record);
      wake(world, other);
    });
  }
  links_.clear();
  records_.for_each([&](std::uint32_t record) {
    const auto& bodies = world.pairs[record].bodies;
    if (is_solved(world, record) && world.awake.contains(bodies[1])) link(world, {bodies[0], bodies[1], record});
  });
  records_.clear();
}

std::span<const ContactLink> Islands::wake_and_link(WorldData& world, const Executor& executor) {
  const std::span<const BodyPair> pairs = world.emitted;
  links_.clear();
  links_.reserve(world.patches.slot_count());
  members_.resize(world.bodies.size());
  woken_.reserve(world.bodies.capacity());
  records_.grow(world.pairs.slot_count());
  grow_to(drafts_, world.pairs.slot_count());
  grow_to(draft_counts_, world.pairs.slot_count() / pairs_per_draft + 1);
  for_each_range(executor, pairs.size(), pairs_per_draft, [&](std::size_t first, std::size_t end) {
    draft_counts_[first / pairs_per_draft] = draft_links(world, first, end);
  });
  for (std::size_t first = 0; first < pairs.size(); first += pairs_per_draft) {
    for (const auto& [draft, record] : std::span(drafts_).subspan(first, draft_counts_[first / pairs_per_draft])) {
      if (draft.points > 0) {
        links_.push_back(draft);
      } else {
        link_with_care(world, {draft.a, draft.b, record});
      }
    }
  }
  if (!woken_.empty()) wake_islands(world);
  return links_;
}

std::uint32_t Islands::root_of(std::uint32_t body) {
  while (members_[body].parent != body) body = members_[body].parent = members_[members_[body].parent].parent;
  return body;
}

void Islands::put_to_sleep(WorldData& world, std::span<const std::uint32_t> awake, const StepSettings& settings) {
  for (const std::uint32_t body : awake) members_[body] = {body};
  for (const ContactLink& link : links_) {
    if (link.two_sided) members_[root_of(link.b)].parent = root_of(link.a);
  }
  for (const ContactLink& link : links_) {
    if (link.two_sided) continue;
    Member& island = members_[root_of(link.b)];
    island.held_up = true;
    island.restless |= world.awake.contains(link.a);
  }
  for (const std::uint32_t body : awake) {
    Member& island = members_[root_of(body)];
    island.restless |= !has_rested(world.bodies[body], settings);
    island.drifting |= fastest_point(world.bodies[body]) > drift_share * settings.sleep_speed;
  }
  for (const std::uint32_t body : awake) {
    const Member& island = members_[root_of(body)];
    if (!island.restless && (island.held_up || !island.drifting)) sleep_body(world, body);
  }
}

}  // namespace impinge
