// Of two moving bodies that would meet within a step, one goes along with the other from then on.

#include <algorithm>
#include <functional>

#include "dynamics/continuous/paths.h"
#include "dynamics/continuous/sweep.h"
#include "world/bodies/locks.h"
#include "world/joints/joints.h"

namespace impinge::detail {
namespace {

/// A body does not wait for one that is this many times lighter, if it can push it along.
constexpr double sweeping_mass_ratio = 16;

// Nor does it follow the turn of one that is this many times smaller, or a turn of more radians than this.
constexpr double swinging_size_ratio = 2;
constexpr double longest_swing = 0.2;

/// How many others a body may give way to in one step.
constexpr int most_leaders = 4;

}  // namespace

/// From `share` of the step on, `body` keeps its place beside `leader`. Returns false if a locked axis keeps it back.
bool Paths::carry(WorldData& world, std::uint32_t body, std::uint32_t leader, double share, bool is_turning) {
  if (!world.awake.contains(body)) {
    wake_body(world, body);
    start_at_rest(body);
  }
  Motion lead = motion_of(world, leader);
  lead.rotation = is_turning ? visible_turn(world.colliders[leader].shape, lead) : Vec3{};
  Path& path = paths_[body];
  const Vec3 met = to_world(world.poses[body], world.masses[body].centre) + path.translation * share;
  const Vec3 wanted = path.translation * share + (to_world(lead.at(1), to_local(lead.at(share), met)) - met);
  path.translation = free_shift(world.movements[body].lock, wanted);
  path.rotation = free_turn(world.movements[body].lock, lerp(lead.rotation, path.rotation, share));
  path.share *= share;
  path.leader = leader;
  path.is_cut = is_carried_ = true;
  return length(wanted - path.translation) <= world.reuse_distance(world.scale_of(body));
}

/// Has `light` carried by `heavy`, unless anything would be in its way.
bool Paths::is_swept_aside(WorldData& world, std::uint32_t light, std::uint32_t heavy, double share) {
  if (!world.is_pushed(light) || world.locked.contains(light) || is_linked(world, light) ||
      world.masses[heavy].mass < sweeping_mass_ratio * world.masses[light].mass)
    return false;
  const Path before = world.awake.contains(light) ? paths_[light] : Path{};
  carry(world, light, heavy, share);
  bool is_free = !stop_at_static_bodies(world, light);
  world.pairs.for_each_of(light, [&](std::uint32_t record, std::uint32_t other) {
    if (!is_free || other == heavy || world.is_probe(other)) return;
    const std::uint32_t a = world.pairs[record].bodies[0];
    const Vec3 shift = rotate(inverse(world.poses[a].rotation), paths_[light].translation - before.translation);
    for (const std::uint32_t patch : world.patches_of(record)) {
      is_free &=
          dot(a == light ? shift : -shift, world.patches[patch].normal) <= world.reuse_distance(world.scale_of(light));
    }
    is_free = is_free && (world.proxies[other].fixed || free_share_of(world, record) == 1);
  });
  if (!is_free) paths_[light] = before;
  return is_free;
}

/// A leader's turn that would swing a body far about it ends where the two meet. Returns whether it does.
bool Paths::stop_swinging(const WorldData& world, std::uint32_t leader, std::uint32_t body, double share) {
  if (!world.awake.contains(leader) || !world.is_pushed(leader) || is_linked(world, leader)) return false;
  const double turn = length(visible_turn(world.colliders[leader].shape, motion_of(world, leader))) * (1 - share);
  const bool is_small = world.masses[body].radius >= swinging_size_ratio * world.masses[leader].radius;
  if (turn <= (is_small ? 0 : longest_swing)) return false;
  paths_[leader].rotation *= share;
  paths_[leader].is_cut = true;
  stop_at_static_bodies(world, leader);
  return true;
}

void Paths::reroute(const WorldData& world, std::uint32_t body, double stray) {
  paths_[body].is_cut = is_carried_ = true;
  const double harmless = std::max(harmless_depth(world.colliders[body].half_thickness) / 2, reaches_[body].margin / 4);
  if (world.is_pushed(body) && stray > harmless) stop_at_static_bodies(world, body);
  measure(world, body);
}

void Paths::queue(const WorldData& world, std::uint32_t body) {
  if (queued_.contains(body)) return;
  queued_.insert(body);
  queue_.push_back(turn_of(world, body));
  std::ranges::push_heap(queue_, std::greater<>());
}

/// Whether they are of one articulation.
bool Paths::are_linked(const WorldData& world, std::uint32_t a, std::uint32_t b) const {
  return world.awake.contains(a) && world.awake.contains(b) && paths_[a].articulation != BodyId::none &&
         paths_[a].articulation == paths_[b].articulation;
}

/// The share of the step at which `body` first meets one to which it gives way, other than `last`, and that one.
std::pair<double, std::uint32_t> Paths::first_meeting(WorldData& world, std::uint32_t body, std::uint32_t last,
                                                      bool is_carried) {
  const Turn turn = turn_of(world, body);
  std::pair first{1.0, body};
  neighbours_.clear();
  world.pairs.for_each_of(body, [&](std::uint32_t record, std::uint32_t other) {
    if (other == last || world.proxies[other].fixed || world.is_probe(other) || turn < turn_of(world, other)) return;
    if (!is_driver(world, other)) return neighbours_.push_back({body, other, record});
    if (const double share = meeting_share(world, record); share < 1) first = std::min(first, {share, other});
  });
  for_each_close_pair(world, neighbours_, [&](const BodyPair& pair) {
    const std::uint32_t other = pair.b;
    if (!is_carried && !(world.awake.contains(other) && paths_[other].is_cut) &&
        !needs_sweep(world, other, body, pair.record))
      return;
    Path& path = paths_[body];
    const bool is_inner = are_linked(world, body, other);
    if (is_inner && (path.share < 1 || paths_[other].share < 1)) return;
    const double share = free_share_of(world, pair.record);
    if (is_inner) path.inner_share = std::min(path.inner_share, share);
    if (!is_inner && share < 1) first = std::min(first, {share, other});
  });
  return first;
}

void Paths::give_way(WorldData& world, std::uint32_t body) {
  const Turn turn = turn_of(world, body);
  bool is_carried = false;
  std::uint32_t last = body;
  for (int leaders = 0; leaders < most_leaders;) {
    const std::pair first = first_meeting(world, body, last, is_carried);
    if (first.first == 1) break;
    last = first.second;
    const bool was_cut = world.awake.contains(last) && paths_[last].is_cut;
    if (!was_cut && is_swept_aside(world, last, body, first.first)) continue;
    if (is_driver(world, last)) {
      shove_or_wait(world, body, last, first.first);
    } else {
      const bool is_turning = !stop_swinging(world, last, body, first.first);
      carry(world, body, last, first.first, is_turning);
      stop_at_static_bodies(world, body);
    }
    is_carried = true;
    ++leaders;
  }
  if (!is_carried) return;
  neighbours_.clear();
  world.pairs.for_each_of(body, [&](std::uint32_t record, std::uint32_t other) {
    if (!queued_.contains(other) && world.is_pushed(other) && turn < turn_of(world, other) &&
        !are_linked(world, body, other))
      neighbours_.push_back({body, other, record});
  });
  for_each_close_pair(world, neighbours_, [&](const BodyPair& pair) {
    if (free_share_of(world, pair.record) < 1) queue(world, pair.b);
  });
}

}  // namespace impinge::detail
