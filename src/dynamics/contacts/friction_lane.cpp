#include "dynamics/contacts/friction_lane.h"

#include <utility>

namespace impinge::detail {

void FrictionLane::swap_with_batch() {
  WideFriction& friction = *batch_->friction;
  std::swap(coefficient_, friction.coefficient[lane_]);
  std::swap(impulse_.x, friction.slide_impulses[0][lane_]);
  std::swap(impulse_.y, friction.slide_impulses[1][lane_]);
  std::swap(impulse_.z, friction.twist_impulse[lane_]);
}

/// A batch keeps the centre only within its rows. Moving it across the patch adds to each a multiple of the twist's.
Vec3 FrictionLane::way_to_centre(const Vec3& lever) const {
  const WideFriction& friction = *batch_->friction;
  const Mat3 factor = factor_matrix(context_->factors[batch_->body_b[lane_]]);
  const Vec3 twist = friction.twist_row.b.get(lane_);
  const auto multiple = [&](std::size_t axis) {
    const Vec3 row = transposed_times(factor, cross(lever, tangent(axis)));
    return dot(friction.slide_rows[axis].b.get(lane_) - row, twist) / length_squared(twist);
  };
  return cross(to_world({multiple(0), multiple(1), 0}), normal());
}

Planar FrictionLane::slip() const {
  const Batch& batch = *batch_;
  const Twist& a = context_->velocities[batch.body_a[lane_]];
  const Twist& b = context_->velocities[batch.body_b[lane_]];
  const auto spin_along = [&](const WideRow& row) {
    return dot(row.b.get(lane_), b.angular.xyz) - (batch.is_sided ? dot(row.a.get(lane_), a.angular.xyz) : 0);
  };
  const auto slip_along = [&](std::size_t axis) {
    const double slip = dot(tangent(axis), b.linear.xyz - a.linear.xyz) + spin_along(batch.friction->slide_rows[axis]);
    if (batch.carry == nullptr) return slip;
    return slip - batch.carry->speeds[axis][lane_] - batch.carry->rates[axis][lane_] * context_->time;
  };
  return {slip_along(0), slip_along(1), spin_along(batch.friction->twist_row)};
}

void FrictionLane::set_impulse(const Planar& impulse) {
  const Batch& batch = *batch_;
  const WideFriction& friction = *batch.friction;
  const Planar change = impulse - std::exchange(impulse_, impulse);
  const auto give = [&](std::uint32_t slot, WideVec3 WideRow::*rows, WideVec3 WideLocks::*locks, const Planar& given) {
    Twist& body = context_->velocities[slot];
    if (body.angular.spare == 0) return;
    const Vec3 force = to_world(given);
    body.linear.xyz +=
        batch.locks != nullptr ? multiply(force, (batch.locks->*locks).get(lane_)) : force * body.linear.spare;
    body.angular.xyz += (friction.slide_rows[0].*rows).get(lane_) * given.x +
                        (friction.slide_rows[1].*rows).get(lane_) * given.y +
                        (friction.twist_row.*rows).get(lane_) * given.z;
  };
  give(batch.body_a[lane_], &WideRow::a, &WideLocks::a, -change);
  give(batch.body_b[lane_], &WideRow::b, &WideLocks::b, change);
}

}  // namespace impinge::detail
