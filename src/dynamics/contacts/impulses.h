#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "dynamics/joints/joint_response.h"
#include "dynamics/solver/constraint.h"
#include "world/bodies/locks.h"
#include "world/world_data.h"

namespace impinge::detail {

/// Calls `visit(point, place, normal)`, the last two in the world frame.
void for_each_point(const WorldData& world, const Constraint& contact, auto visit) {
  const Pose& pose = world.poses[contact.a];
  const Vec3 normal = rotate(pose.rotation, world.patches[contact.source].normal);
  for (const PatchPoint& point : points_of(world.patches[contact.source])) {
    visit(point, to_world(pose, point.local_a) - normal * (point.depth / 2), normal);
  }
}

/// A row of a contact's Jacobian: a unit direction at one point, in the world frame.
struct ImpulseRow {
  Vec3 direction;
  Vec3 turn_a, turn_b;  ///< lever × direction
  Vec3 spin_a, spin_b;  ///< the angular velocity that a unit of impulse gives
  double mass = 0;      ///< 0 if neither body can move that way

  ImpulseRow() = default;
  ImpulseRow(const WorldData& world, const Constraint& contact, const Vec3& place, const Vec3& along);

  /// Of A, relative to B.
  double speed(const WorldData& world, const Constraint& contact) const {
    const Movement& a = world.movements[contact.a];
    const Movement& b = world.movements[contact.b];
    return dot(a.velocity - b.velocity, direction) + dot(a.angular_velocity, turn_a) - dot(b.angular_velocity, turn_b);
  }
};

/// Gives the impulses of hits, which come before the solver, and adds them up for the events. It holds only buffers.
class Impulses {
 public:
  void make_room(const WorldData& world);

  /// Between these two, `feel_joints` says for each island whether its links move as their joints let them.
  void begin(const WorldData& world, std::span<JointBatch> joints, const StepSettings& settings);
  void finish(WorldData& world) { joints_.finish(world); }
  void feel_joints(bool feels) { feels_joints_ = feels; }

  /// Gives B the impulse, and A its opposite.
  void push(WorldData& world, const Constraint& contact, const ImpulseRow& row, double impulse) {
    if (impulse != 0) push(world, contact, row.direction * impulse, row.spin_a * impulse, row.spin_b * impulse);
  }

  /// The same for a sum of rows, with the angular velocities that it gives.
  void push(WorldData& world, const Constraint& contact, const Vec3& impulse, const Vec3& spin_a, const Vec3& spin_b) {
    world.movements[contact.b].velocity += velocity_from(world, contact.b, impulse);
    world.movements[contact.b].angular_velocity += spin_b;
    if (contact.two_sided) {
      world.movements[contact.a].velocity -= velocity_from(world, contact.a, impulse);
      world.movements[contact.a].angular_velocity -= spin_a;
    }
    if (!feels_joints_) return;
    for (const std::uint32_t body : {contact.a, contact.b}) joints_.project(world, body);
  }

  /// A link is as heavy as its joints make it.
  void weigh_with_joints(WorldData& world, const Constraint& contact, ImpulseRow& row);

  /// Along the normals, by record.
  void add_to_total(std::uint32_t record, double impulse) { totals_[record] += impulse; }
  double total_of(std::uint32_t record) const { return totals_[record]; }
  void clear_totals();

 private:
  std::vector<double> totals_;  // 0 between steps
  JointResponse joints_;
  bool feels_joints_ = false;
  bool has_begun_ = false;
};

}  // namespace impinge::detail
