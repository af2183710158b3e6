#include "dynamics/contacts/impulses.h"

#include <utility>

#include "world/bodies/locks.h"
#include "world/buffers/grow_to.h"

namespace impinge::detail {
namespace {

/// Joints that leave a point less than this share of its mobility hold it fast.
constexpr double least_free_share = 1e-6;

/// The speed along a unit `direction` that a unit of impulse gives the two centres.
double shift_mobility(const WorldData& world, const Constraint& contact, const Vec3& direction) {
  if (world.locked.empty()) return world.masses[contact.a].inverse_mass + world.masses[contact.b].inverse_mass;
  return dot(velocity_from(world, contact.a, direction) + velocity_from(world, contact.b, direction), direction);
}

}  // namespace

ImpulseRow::ImpulseRow(const WorldData& world, const Constraint& contact, const Vec3& place, const Vec3& along)
    : direction(along),
      turn_a(cross(world.lever_to(contact.a, place), along)),
      turn_b(cross(world.lever_to(contact.b, place), along)),
      spin_a(spin_from(world, contact.a, turn_a)),
      spin_b(spin_from(world, contact.b, turn_b)) {
  const double mobility = shift_mobility(world, contact, along) + dot(turn_a, spin_a) + dot(turn_b, spin_b);
  mass = mobility > 0 ? 1 / mobility : 0;
}

void Impulses::make_room(const WorldData& world) { grow_to(totals_, world.pairs.slot_count()); }

void Impulses::begin(const WorldData& world, std::span<JointBatch> joints, const StepSettings& settings) {
  joints_.begin(world, joints, settings);
  has_begun_ = true;
}

/// That is found by trial: a push, and the same back.
void Impulses::weigh_with_joints(WorldData& world, const Constraint& contact, ImpulseRow& row) {
  if (!feels_joints_) return;
  const bool is_a_linked = joints_.project(world, contact.a);
  if ((!joints_.project(world, contact.b) && !is_a_linked) || row.mass == 0) return;
  const double before = row.speed(world, contact);
  push(world, contact, row, row.mass);
  const double share = before - row.speed(world, contact);
  push(world, contact, row, -row.mass);
  row.mass = share > least_free_share ? row.mass / share : 0;
}

void Impulses::clear_totals() {
  if (std::exchange(has_begun_, false)) std::ranges::fill(totals_, 0);
}

}  // namespace impinge::detail
