// Each row's position and Jacobian, as the links stand. Included once for each Highway target.

#if defined(IMPINGE_JOINTS_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef IMPINGE_JOINTS_ROWS_INL_H
#undef IMPINGE_JOINTS_ROWS_INL_H
#else
#define IMPINGE_JOINTS_ROWS_INL_H
#endif

#include "dynamics/joints/linkage-inl.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::batch_lanes::HWY_NAMESPACE {

/// A ball's twist has no rate where it has swung right over. This keeps its row finite there.
inline constexpr double least_twist_divisor = 0.1;

/// Locks hold a row by themselves if it leans toward the axes that they leave by no more than this sine.
inline constexpr double locked_row_sine = 1e-4;

/// Bends are near enough within this share of the links' speed, or within this many m/s.
inline constexpr double bend_tolerance = 1e-5;
inline constexpr double least_bend = 1e-8;

HWY_INLINE int axis_of(Measure measure, Measure first) { return static_cast<int>(measure) - static_cast<int>(first); }

/// What the rows of one joint share.
struct Stance {
  RealQuat frame_a;
  RealQuat turn;  ///< from A's frame to B's
  Real33 axes_a, axes_b;
  Real3 lever_a, lever_b, apart;
  Real angle;       ///< of `Measure::turn`, if the joint has one
  Real3 turn_axis;  ///< its Jacobian
};

inline void measure_turn(JointType type, Real last_angle, Stance& stance) {
  const Real3& axis_a = stance.axes_a.z;
  const Real3& axis_b = stance.axes_b.z;
  const Real cosine = dot(axis_a, axis_b);
  if (type == JointType::wheel) {
    const Real3 forward = cross(axis_a, axis_b);
    stance.angle = angle_of(hn::Neg(dot(forward, stance.axes_b.y)), dot(forward, stance.axes_b.x));
    stance.turn_axis = (axis_b - axis_a * cosine) * ratio_or_zero(splat(1), dot(forward, forward));
  } else {
    stance.angle = splat(2) * angle_of(stance.turn.v.z, stance.turn.w);
    stance.turn_axis = axis_a;
  }
  if (type == JointType::ball) {
    stance.turn_axis = (axis_a + axis_b) * (splat(1) / larger(splat(1) + cosine, splat(least_twist_divisor)));
    return;
  }
  const Real whole = splat(2 * std::numbers::pi);
  stance.angle = stance.angle + whole * hn::Round((last_angle - stance.angle) / whole);
}

/// It is built whole, since a default constructor would lack the attribute of the vector target.
inline Stance stance_of(const JointLayout& layout, const JointGiven<Vectors>& joint, const LinkPlace<Vectors>& a,
                        const LinkPlace<Vectors>& b) {
  const RealQuat frame_a = a.rotation * joint.frame_a;
  const RealQuat frame_b = b.rotation * joint.frame_b;
  const Real3 lever_a = rotate(a.rotation, joint.anchor_a);
  const Real3 lever_b = rotate(b.rotation, joint.anchor_b);
  const Real3 apart = (b.centre - a.centre) + (lever_b - lever_a);
  Stance stance{frame_a,
                shorter(inverse(frame_a) * frame_b),
                to_matrix(frame_a),
                to_matrix(frame_b),
                lever_a,
                lever_b,
                apart,
                joint.angle,
                splat(0, 0, 0)};
  // A rail acts on A where B is.
  if (layout.rows[0].measure == Measure::rail_x) stance.lever_a = lever_a + apart;
  if (layout.type == JointType::hinge || layout.type == JointType::ball || layout.type == JointType::wheel)
    measure_turn(layout.type, joint.angle, stance);
  return stance;
}

HWY_INLINE Real3 direction_of(Measure measure, const Stance& stance) {
  if (measure <= Measure::point_z) return column(diagonal(splat(1, 1, 1)), axis_of(measure, Measure::point_x));
  if (measure <= Measure::rail_z) return column(stance.axes_a, axis_of(measure, Measure::rail_x));
  const Real3 along = unit_or_zero(stance.apart);
  if (measure == Measure::length) return along;
  const Real3 across = unit_or_zero(cross(along, pick(hn::Abs(along.x) < splat(0.6), splat(1, 0, 0), splat(0, 1, 0))));
  return measure == Measure::sway_x ? across : cross(along, across);
}

/// Sets the position of an angle, and returns its Jacobian.
inline Real3 measure_angle(Measure measure, const JointLayout& layout, const JointGiven<Vectors>& joint,
                           const Stance& stance, Real& position) {
  const RealQuat& turn = stance.turn;
  if (measure == Measure::turn) {
    position = stance.angle;
    return stance.turn_axis;
  }
  if (measure <= Measure::tilt_z) {
    const int axis = axis_of(measure, Measure::tilt_x);
    Real3 tilt = turn.v;
    if (layout.type == JointType::hinge) tilt = (turn * RealQuat{{splat(0), splat(0), hn::Neg(turn.v.z)}, turn.w}).v;
    position = splat(2) * coordinate(tilt, axis);
    return column(stance.axes_a, axis);
  }
  const Real cosine = dot(stance.axes_a.z, stance.axes_b.z);
  const Real3 forward = cross(stance.axes_a.z, stance.axes_b.z);
  if (measure == Measure::camber) {
    position = cosine;
    return -forward;
  }
  if (measure == Measure::steer) {
    position = angle_of(dot(stance.axes_b.z, stance.axes_a.y), dot(stance.axes_b.z, stance.axes_a.x));
    return (stance.axes_a.z - stance.axes_b.z * cosine) * ratio_or_zero(splat(1), dot(forward, forward));
  }
  if (measure == Measure::swing) {
    const Real sine = length(forward);
    position = angle_of(sine, cosine);
    return forward * ratio_or_zero(splat(1), sine);
  }
  const int axis = axis_of(measure, Measure::aim_x);
  const RealQuat away = shorter(inverse(joint.aim) * turn);
  const Real half_sine = length(away.v);
  position = coordinate(away.v, axis) * ratio_or_zero(splat(2) * angle_of(half_sine, away.w), half_sine);
  return column(to_matrix(stance.frame_a * joint.aim), axis);
}

/// The lanes in which a row with this Jacobian can move the link.
HWY_INLINE Mask can_move(const LinkLayout& layout, const Link& link, const Real3& linear, const Real3& angular) {
  if (layout.is_ground) return no_lane();
  const AxisLocks& lock = layout.lock;
  const Real3 shift = multiply(linear, splat(lock.x ? 0 : 1, lock.y ? 0 : 1, lock.z ? 0 : 1));
  const Real3 turn = multiply(angular, splat(lock.rx ? 0 : 1, lock.ry ? 0 : 1, lock.rz ? 0 : 1));
  const Real least = splat(locked_row_sine * locked_row_sine);
  const Real lever_squared = dot(angular, angular) + dot(linear, linear) * link.radius * link.radius;
  return either(dot(shift, shift) > least, dot(turn, turn) > least * lever_squared);
}

/// Rounding leaves a trace of a locked row on the free axes. Solved exactly, that would seize them, or fling the link.
inline void drop_locked_rows(const Linkage& linkage, const JointLayout& layout, JointRow* rows) {
  const LinkLayout& a = linkage.shape.links[layout.a];
  const LinkLayout& b = linkage.shape.links[layout.b];
  if (a.lock == AxisLocks{} && b.lock == AxisLocks{}) return;
  for (std::size_t k = 0; k < layout.row_count; ++k) {
    if (layout.rows[k].is_soft()) continue;
    JointRow& row = rows[k];
    const Mask acts = either(can_move(a, linkage.links[layout.a], row.linear, row.a),
                             can_move(b, linkage.links[layout.b], row.linear, row.b));
    row.linear = pick(acts, row.linear, splat(0, 0, 0));
    row.a = pick(acts, row.a, splat(0, 0, 0));
    row.b = pick(acts, row.b, splat(0, 0, 0));
  }
}

inline void measure_rows(const Linkage& linkage) {
  for_each_joint(linkage, [&](const JointLayout& layout, Joint& joint, JointRow* rows) {
    const Stance stance = stance_of(layout, joint, linkage.links[layout.a], linkage.links[layout.b]);
    joint.lever_a = stance.lever_a;
    joint.lever_b = stance.lever_b;
    joint.apart = stance.apart;
    joint.angle = stance.angle;
    for (std::size_t k = 0; k < layout.row_count; ++k) {
      JointRow& row = rows[k];
      row.bend = splat(0);
      if (layout.rows[k].is_linear()) {
        const Real3 direction = row.linear = direction_of(layout.rows[k].measure, stance);
        row.position = dot(direction, stance.apart);
        row.a = cross(stance.lever_a, direction);
        row.b = cross(stance.lever_b, direction);
      } else {
        row.linear = splat(0, 0, 0);
        row.a = row.b = measure_angle(layout.rows[k].measure, layout, joint, stance, row.position);
      }
    }
    drop_locked_rows(linkage, layout, rows);
  });
}

/// A row's bend is the speed that it gains in a sub-step because the links turn as they fly. Allowing for it is a step
/// of Newton's method for SHAKE (Ryckaert, Ciccotti and Berendsen, 1977), which keeps the energy.
///
/// It goes by the places `ahead`. Returns false, and changes nothing, where the bends were near enough already.
inline bool measure_bends(const Linkage& linkage) {
  Real change = splat(0);
  Real size = splat(0);
  for_each_joint(linkage, [&](const JointLayout& layout, Joint& joint, JointRow* rows) {
    const Link& a = linkage.links[layout.a];
    const Link& b = linkage.links[layout.b];
    const Stance ahead = stance_of(layout, joint, a.ahead, b.ahead);
    // Past a radian in a sub-step the method fails, and must not add speed.
    const Real spin = length(a.velocity.angular) + length(b.velocity.angular);
    const Real whirl = length(cross(a.velocity.angular, joint.lever_a)) +
                       length(cross(b.velocity.angular, joint.lever_b)) + length(b.velocity.linear - a.velocity.linear);
    for (std::size_t k = 0; k < layout.row_count; ++k) {
      const RowKind kind = layout.rows[k];
      JointRow& row = rows[k];
      if (kind.is_soft()) continue;
      Real position = dot(direction_of(kind.is_linear() ? kind.measure : Measure::point_x, ahead), ahead.apart);
      if (!kind.is_linear()) measure_angle(kind.measure, layout, joint, ahead, position);
      const Real most = (kind.is_linear() ? whirl : spin) * splat(0.5);
      const Real bend = (position - row.position) * splat(1 / linkage.h) - speed_of(kind, row, a.velocity, b.velocity);
      row.next_bend = within(bend, hn::Neg(most), most);
      const Real scale = kind.is_linear() ? splat(1) : smaller(a.radius, b.radius);
      change = larger(hn::Abs(row.next_bend - row.bend) * scale * row.is_solved, change);
      size = larger(most * scale, size);
    }
  });
  const Mask is_off = change > size * splat(bend_tolerance) + splat(least_bend);
  if (!any(is_off)) return false;
  for_each_row(linkage, [&](const JointLayout&, Joint&, RowKind kind, JointRow& row) {
    if (!kind.is_soft()) row.bend = pick(is_off, row.next_bend, row.bend);
  });
  return true;
}

}  // namespace impinge::detail::batch_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
