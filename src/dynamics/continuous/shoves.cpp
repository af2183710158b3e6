// A kinematic body that meets a dynamic one within a step pushes it ahead, with all that lies in its way. If that would
// press one into a body that cannot give way, the kinematic one waits instead.

#include <algorithm>
#include <utility>

#include "dynamics/contacts/pressing.h"
#include "dynamics/continuous/paths.h"
#include "dynamics/continuous/sight.h"
#include "dynamics/continuous/sinking.h"

namespace impinge::detail {
namespace {

/// How many static faces a body may slide along in one shove. It slides on none that is steeper than 45 degrees.
constexpr int most_slides = 3;

}  // namespace

/// As `free_share_of`, but it lets points that the solver has seen sink in no farther than a kinematic body may press.
double Paths::meeting_share(const WorldData& world, std::uint32_t record) const {
  if (is_refused(world, record)) return 1;
  const auto [a, b] = world.pairs[record].bodies;
  double share = 1;
  for (const std::uint32_t patch : world.patches_of(record)) {
    const Pressing pressing(world, *this, a, b, world.patches[patch]);
    if (pressing.after <= std::max(pressing.before, 0.0) + bearable_depth(world, a, b)) continue;
    share = std::min(share, std::max(-pressing.before, 0.0) / (pressing.after - pressing.before));
  }
  return share < 1 ? share : free_share_of(world, record);
}

/// Where the path first leads too deep into a static body: the way out, as long as the rest of the path goes in.
Vec3 Paths::way_out_of_ground(const WorldData& world, std::uint32_t body) {
  std::pair worst{0.0, body};
  Vec3 way_out;
  world.pairs.for_each_of(body, [&](std::uint32_t record, std::uint32_t other) {
    if (!world.proxies[other].fixed || world.is_probe(other) || is_refused(world, record)) return;
    for (const std::uint32_t patch : world.patches_of(record)) {
      const Pressing pressing(world, *this, other, body, world.patches[patch]);
      const double excess = pressing.after - std::max(pressing.before, 0.0);
      if (excess <= bearable_depth(world, other, body) || std::pair{excess, other} <= worst) continue;
      worst = {excess, other};
      way_out = pressing.normal * excess;
    }
  });
  const Path wanted = paths_[body];
  if (way_out != Vec3{} || !stop_at_static_bodies(world, body)) return way_out;
  const Sinking touch = sinking_into_ground(world, body, motion_of(world, body).at(1));
  const double excess = dot(paths_[body].translation - wanted.translation, touch.normal);
  if (!(excess > 0)) return {};
  paths_[body] = wanted;
  return touch.normal * excess;
}

/// Has `body` carried by `leader`, and passes that on. Returns false if some body is trapped.
bool Paths::shove(WorldData& world, std::uint32_t body, std::uint32_t leader, double share) {
  if (shoved_.size() == most_shoved) return true;
  const Vec3 own = shoved_.emplace_back(body, world.awake.contains(body) ? paths_[body] : Path{}).second.translation;
  const bool follows = carry(world, body, leader, share);
  const Vec3 carried = paths_[body].translation;
  // A dynamic leader may be falling too, but it is not the kinematic body that presses that way.
  if (leader == shover_) shove_direction_ = normalized(carried - own * share, {});
  const Vec3 ahead = shove_direction_;
  int slides = 0;
  for (;; ++slides) {
    const Vec3 way_out = way_out_of_ground(world, body);
    if (way_out == Vec3{}) break;
    const Vec3 aside = way_out - ahead * std::min(dot(way_out, ahead), 0.0);
    if (slides == most_slides || 2 * length_squared(aside) < length_squared(way_out)) return false;
    paths_[body].translation += aside * (length_squared(way_out) / length_squared(aside));
  }
  // A dynamic leader can give way in its turn.
  const bool is_held = !follows || (paths_[body].translation != carried && (slides == 0 || leader == shover_));
  if (is_held && meeting_share(world, world.pairs.find(body, leader)) < 1) return false;
  while (shoved_.size() < most_shoved) {
    std::pair first{1.0, body};
    world.pairs.for_each_of(body, [&](std::uint32_t record, std::uint32_t other) {
      if (other == leader || other == shover_ || world.proxies[other].fixed || world.is_probe(other)) return;
      if (std::ranges::count(shoved_, other, &Shoved::first) > 0) return;
      if (const double met = meeting_share(world, record); met < 1) first = std::min(first, {met, other});
    });
    if (first.first == 1) break;
    if (!world.is_pushed(first.second) || !shove(world, first.second, body, first.first)) return false;
  }
  return true;
}

/// A trapped body that bounces would gain speed at every step for which the kinematic one waits. It keeps no more than
/// one hit gives.
void Paths::end_rattle(const WorldData& world, std::uint32_t body, std::uint32_t kinematic) {
  Path& path = paths_[body];
  const double speed = fastest_point(world.masses[body].radius, path.velocity, path.angular_velocity);
  const double most = 2 * fastest_point(world, kinematic);
  if (speed <= most || path.articulation != BodyId::none) return;
  const Path moving = std::exchange(path, {});
  const bool is_in_the_way = meeting_share(world, world.pairs.find(body, kinematic)) < 1;
  path = moving;
  if (!is_in_the_way) return;
  for (Vec3* part : {&path.velocity, &path.angular_velocity, &path.half_drift}) *part *= most / speed;
  path.is_in_flight = false;
}

void Paths::shove_or_wait(WorldData& world, std::uint32_t body, std::uint32_t kinematic, double share) {
  shoved_.clear();
  shover_ = kinematic;
  if (shove(world, body, kinematic, share)) return;
  for (const auto& [moved, before] : shoved_) paths_[moved] = before;
  end_rattle(world, body, kinematic);
  Path& path = paths_[kinematic];
  path.translation *= share;
  path.rotation *= share;
  if (std::exchange(path.is_cut, true)) return;
  // The others on it have counted on its going all the way.
  world.pairs.for_each_of(kinematic, [&](std::uint32_t, std::uint32_t other) {
    if (world.is_pushed(other) && world.awake.contains(other)) queue(world, other);
  });
}

}  // namespace impinge::detail
