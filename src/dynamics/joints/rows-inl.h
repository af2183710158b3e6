// Each row's position and Jacobian, as the links stand. Included once for each Highway target.

#if defined(IMPINGE_JOINTS_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef IMPINGE_JOINTS_ROWS_INL_H
#undef IMPINGE_JOINTS_ROWS_INL_H
#else
#define IMPINGE_JOINTS_ROWS_INL_H
#endif

#include "dynamics/joints/lane_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::batch_lanes::HWY_NAMESPACE {

/// A ball's twist has no rate where it has swung right over. This keeps its row finite there.
inline constexpr double least_twist_divisor = 0.1;

HWY_INLINE int axis_of(Measure measure, Measure first) { return static_cast<int>(measure) - static_cast<int>(first); }

/// What the rows of one joint share.
struct Stance {
  RealQuat frame_a;
  RealQuat turn;  ///< from A's frame to B's
  Real33 axes_a, axes_b;
};

/// Sets a joint's angle, and returns the Jacobian of it.
inline Real3 measure_turn(const JointLayout& layout, Joint& joint, const Stance& stance) {
  const Real cosine = dot(joint.axis_a, joint.axis_b);
  if (layout.type == JointType::ball) {
    joint.angle = splat(2) * angle_of(stance.turn.v.z, stance.turn.w);
    return (joint.axis_a + joint.axis_b) * (splat(1) / larger(splat(1) + cosine, splat(least_twist_divisor)));
  }
  const bool is_wheel = layout.type == JointType::wheel;
  const Real3 forward = cross(joint.axis_a, joint.axis_b);
  const Real angle = is_wheel ? angle_of(hn::Neg(dot(forward, stance.axes_b.y)), dot(forward, stance.axes_b.x))
                              : splat(2) * angle_of(stance.turn.v.z, stance.turn.w);
  const Real whole = splat(2 * std::numbers::pi);
  joint.angle = angle + whole * hn::Round((joint.angle - angle) / whole);
  if (!is_wheel) return joint.axis_a;
  return (joint.axis_b - joint.axis_a * cosine) * ratio_or_zero(splat(1), dot(forward, forward));
}

inline void measure_length(Measure measure, const Joint& joint, const Stance& stance, JointRow& row) {
  if (measure <= Measure::point_z) {
    row.linear = column(diagonal(splat(1, 1, 1)), axis_of(measure, Measure::point_x));
  } else if (measure <= Measure::rail_z) {
    row.linear = column(stance.axes_a, axis_of(measure, Measure::rail_x));
  } else {
    const Real3 along = unit_or_zero(joint.apart);
    const Real3 across =
        unit_or_zero(cross(along, pick(hn::Abs(along.x) < splat(0.6), splat(1, 0, 0), splat(0, 1, 0))));
    row.linear = measure == Measure::length ? along : measure == Measure::sway_x ? across : cross(along, across);
  }
  row.position = dot(row.linear, joint.apart);
  row.a = cross(joint.lever_a, row.linear);
  row.b = cross(joint.lever_b, row.linear);
}

/// Sets the position of any angle but `Measure::turn`, and returns its Jacobian.
inline Real3 measure_angle(Measure measure, const JointLayout& layout, const Joint& joint, const Stance& stance,
                           Real& position) {
  const RealQuat& turn = stance.turn;
  if (measure <= Measure::tilt_z) {
    const int axis = axis_of(measure, Measure::tilt_x);
    Real3 tilt = turn.v;
    if (layout.type == JointType::hinge) tilt = (turn * RealQuat{{splat(0), splat(0), hn::Neg(turn.v.z)}, turn.w}).v;
    position = splat(2) * coordinate(tilt, axis);
    return column(stance.axes_a, axis);
  }
  const Real cosine = dot(joint.axis_a, joint.axis_b);
  const Real3 forward = cross(joint.axis_a, joint.axis_b);
  if (measure == Measure::camber) {
    position = cosine;
    return -forward;
  }
  if (measure == Measure::steer) {
    position = angle_of(dot(joint.axis_b, stance.axes_a.y), dot(joint.axis_b, stance.axes_a.x));
    return (joint.axis_a - joint.axis_b * cosine) * ratio_or_zero(splat(1), dot(forward, forward));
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

inline void measure_rows(const Linkage& linkage) {
  for_each_joint(linkage, [&](const JointLayout& layout, Joint& joint, JointRow* rows) {
    const Link& a = linkage.links[layout.a];
    const Link& b = linkage.links[layout.b];
    const RealQuat frame_a = a.rotation * joint.frame_a;
    const RealQuat frame_b = b.rotation * joint.frame_b;
    const Stance stance{frame_a, shorter(inverse(frame_a) * frame_b), to_matrix(frame_a), to_matrix(frame_b)};
    joint.lever_a = rotate(a.rotation, joint.anchor_a);
    joint.lever_b = rotate(b.rotation, joint.anchor_b);
    joint.apart = (b.centre - a.centre) + (joint.lever_b - joint.lever_a);
    joint.axis_a = stance.axes_a.z;
    joint.axis_b = stance.axes_b.z;
    // A rail acts on A where B is.
    if (layout.rows[0].measure == Measure::rail_x) joint.lever_a = joint.lever_a + joint.apart;
    const bool turns =
        layout.type == JointType::hinge || layout.type == JointType::ball || layout.type == JointType::wheel;
    const Real3 turn_axis = turns ? measure_turn(layout, joint, stance) : joint.axis_a;
    for (std::size_t k = 0; k < layout.row_count; ++k) {
      JointRow& row = rows[k];
      const Measure measure = layout.rows[k].measure;
      row.bend = splat(0);
      if (layout.rows[k].is_linear()) {
        measure_length(measure, joint, stance, row);
      } else {
        row.position = joint.angle;
        row.linear = splat(0, 0, 0);
        row.a = row.b =
            measure == Measure::turn ? turn_axis : measure_angle(measure, layout, joint, stance, row.position);
      }
    }
  });
}

/// The acceleration of a row whose links keep their velocities.
inline Real curvature_of(Measure measure, const Joint& joint, const JointRow& row, const Real6& a, const Real6& b) {
  const Real3 spin = b.angular - a.angular;
  if (measure == Measure::camber) {
    const Real3 rate =
        cross(cross(b.angular, joint.axis_b), joint.axis_a) + cross(joint.axis_b, cross(a.angular, joint.axis_a));
    return dot(rate, spin);
  }
  if (measure >= Measure::tilt_x) return measure <= Measure::tilt_z ? dot(cross(a.angular, row.a), spin) : splat(0);
  const Real3 whirl_a = cross(a.angular, joint.lever_a);
  const Real3 whirl_b = cross(b.angular, joint.lever_b);
  const Real inward = dot(row.linear, cross(b.angular, whirl_b) - cross(a.angular, whirl_a));
  const Real3 slip = (b.linear + whirl_b) - (a.linear + whirl_a);
  if (measure <= Measure::point_z) return inward;
  if (measure <= Measure::rail_z) return inward - splat(2) * dot(row.linear, cross(a.angular, slip));
  const Real along = dot(slip, row.linear);
  const Real across = dot(slip, slip) - along * along;
  return inward + ratio_or_zero(across, larger(row.position, splat(0)));
}

/// Links move on straight lines for a sub-step, while their joints would have them curve. With this allowance the step
/// is SHAKE (Ryckaert, Ciccotti and Berendsen, 1977) to second order, which keeps the energy.
inline void measure_bends(const Linkage& linkage) {
  const Real h = splat(linkage.h);
  for_each_joint(linkage, [&](const JointLayout& layout, Joint& joint, JointRow* rows) {
    const Real6& a = linkage.links[layout.a].velocity;
    const Real6& b = linkage.links[layout.b].velocity;
    for (std::size_t k = 0; k < layout.row_count; ++k) {
      const RowKind kind = layout.rows[k];
      if (kind.is_soft()) continue;
      const Real bend = curvature_of(kind.measure, joint, rows[k], a, b) * h * splat(0.5);
      if (!kind.is_linear()) {
        rows[k].bend = bend;
        continue;
      }
      // Past a radian in a sub-step the series says nothing, and must not add speed.
      const Real most = length(cross(a.angular, joint.lever_a)) + length(cross(b.angular, joint.lever_b)) +
                        length(b.linear - a.linear);
      rows[k].bend = within(bend, most * splat(-0.5), most * splat(0.5));
    }
  });
}

}  // namespace impinge::detail::batch_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
