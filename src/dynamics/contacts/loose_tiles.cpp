#include "dynamics/contacts/loose_tiles.h"

#include "spatial/quick_arithmetic.h"
#include "world/buffers/grow_to.h"

namespace impinge::detail {
namespace {

/// Heaps have too many faces to try, once bodies slide on them at so many contacts. Only level ones are then found.
constexpr std::size_t most_rides_in_heaps = 128;

/// `velocity` and `spin` are of a body of this scale, or between two.
bool is_noticeable(const Vec3& velocity, const Vec3& spin, double scale) {
  constexpr double least_speed = 0.005;  // in m/s at full pace
  const double least = least_speed * pace_of(scale);
  return length_squared(velocity) + length_squared(spin) * scale * scale > least * least;
}

/// Whether it moves, or something may make it.
bool is_restless(const WorldData& world, std::uint32_t body) {
  const Movement& movement = world.movements[body];
  return is_noticeable(movement.velocity, movement.angular_velocity, world.scale_of(body)) ||
         movement.force != Vec3{} || movement.torque != Vec3{};
}

/// The same for one of two bodies against the other.
bool is_in_motion(const WorldData& world, const Constraint& contact) {
  const Movement& a = world.movements[contact.a];
  const Movement& b = world.movements[contact.b];
  const Vec3 apart = world.poses[contact.b].position - world.poses[contact.a].position;
  return a.force != b.force || a.torque != b.torque ||
         is_noticeable(b.velocity - a.velocity - cross(a.angular_velocity, apart),
                       b.angular_velocity - a.angular_velocity, world.scale_of(contact.a, contact.b));
}

bool lies_flat(const WorldData& world, const Constraint& contact) {
  const double flush = flush_share * world.kept_gap();
  const auto touches = [&](const PatchPoint& point) { return point.depth >= -flush; };
  return std::ranges::count_if(points_of(world.patches[contact.source]), touches) > 2;
}

/// Whether one lies on the very top of the other, along the world's `axis`. Few pairs in a heap do.
bool are_stacked(const WorldData& world, const Constraint& contact, std::size_t axis) {
  const Aabb& a = world.boxes[contact.a];
  const Aabb& b = world.boxes[contact.b];
  return std::abs(std::max(a.min[axis] - b.max[axis], b.min[axis] - a.max[axis])) <= resting_share * world.kept_gap();
}

}  // namespace

std::span<const std::uint32_t> LooseTiles::sift(const WorldData& world, std::span<const Constraint> constraints) {
  std::uint32_t* end = mutual_.data();
  for (std::uint32_t i = 0; i < constraints.size(); ++i) {
    const Constraint& contact = constraints[i];
    *end = i;
    end += contact.two_sided ? (roles_[contact.a] | roles_[contact.b]) & may_move : 0;
    if (contact.size < 3) continue;
    if (contact.two_sided) roles_[contact.a] |= has_face;
    if (contact.two_sided || lies_flat(world, contact)) roles_[contact.b] |= has_face;
  }
  return {mutual_.data(), end};
}

/// The planks of a bridge lie on nothing.
bool LooseTiles::is_tile(const WorldData& world, std::uint32_t body) const {
  return (roles_[body] & has_face) != 0 ||
         (world.jointed.contains(body) && !std::holds_alternative<Capsule>(world.colliders[body].shape));
}

void LooseTiles::find_rides(const WorldData& world, std::span<const Constraint> constraints,
                            std::span<const Crowding> crowding, const Vec3& gravity) {
  rides_.clear();
  in_heaps_.clear();
  const std::size_t vertical = greatest_axis(abs(gravity));
  for (const std::uint32_t i : sift(world, constraints)) {
    const Constraint& contact = constraints[i];
    const bool is_stacked = are_stacked(world, contact, vertical);
    const bool is_in_heap = !is_stacked && crowding[contact.b] != Crowding::none;
    if (is_in_heap && in_heaps_.size() >= most_rides_in_heaps) continue;
    const bool is_on_a = is_stacked || is_tile(world, contact.a);
    const bool is_on_b = is_stacked || is_tile(world, contact.b);
    if (!(is_on_a || is_on_b) || !is_in_motion(world, contact)) continue;
    std::vector<Ride>& list = is_in_heap ? in_heaps_ : rides_;
    if (is_on_a) list.push_back({contact.b, i});
    if (is_on_b) list.push_back({contact.a, i});
  }
  if (in_heaps_.size() < most_rides_in_heaps) rides_.insert(rides_.end(), in_heaps_.begin(), in_heaps_.end());
}

void LooseTiles::smooth(WorldData& world, std::span<const std::uint32_t> awake, std::span<Constraint> constraints,
                        std::span<const Crowding> crowding, const Vec3& gravity) {
  grow_to(roles_, world.body_slots());
  grow_to(mutual_, world.patches.slot_count());
  rides_.reserve(2 * world.patches.slot_count());
  in_heaps_.reserve(most_rides_in_heaps + 1);
  // Only in a calm heap are there so many contacts at rest that a look at each body pays.
  for (const std::uint32_t body : awake)
    roles_[body] = crowding[body] != Crowding::calm || is_restless(world, body) ? may_move : 0;
  find_rides(world, constraints, crowding, gravity);
  if (rides_.empty()) return;
  for (const Ride& ride : rides_) roles_[ride.rider] |= rides;
  for (std::uint32_t i = 0; i < constraints.size(); ++i) {
    if ((roles_[constraints[i].b] & rides) != 0 && !constraints[i].two_sided) rides_.push_back({constraints[i].b, i});
  }
  smooth_rides(world, constraints, rides_);
}

}  // namespace impinge::detail
