// What each row asks for. Limits and motors are solved with the rest as equations, or have a fixed impulse, by their
// states; those change until they agree with the result (block principal pivoting: Júdice and Pires, 1994).
// Included once for each Highway target.

#if defined(IMPINGE_JOINTS_LAWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef IMPINGE_JOINTS_LAWS_INL_H
#undef IMPINGE_JOINTS_LAWS_INL_H
#else
#define IMPINGE_JOINTS_LAWS_INL_H
#endif

#include "dynamics/joints/linkage-inl.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::batch_lanes::HWY_NAMESPACE {

// A bounded row's `state`, as its speed rises from `low` over `wanted` to `high`.
inline constexpr double at_lower = -2;
inline constexpr double driving_up = -1;  ///< with all its motor's impulse, which may be none
inline constexpr double holding = 0;
inline constexpr double driving_down = 1;
inline constexpr double at_upper = 2;

/// A sub-step takes back this share of how far a limit has been passed.
inline constexpr double limit_recovery = 0.25;
/// In rad/s, beside `StepSettings::max_push_speed`.
inline constexpr double max_push_spin = 20;
/// A speed must pass a bound by this much to change a state, so that rounding does not.
inline constexpr double speed_slack = 1e-9;
/// A row that would take longer than a sub-step to reach its limit, at its own speed plus this, is not on it.
inline constexpr double nearness_speed = 0.05;

HWY_INLINE Mask is_state(const JointRow& row, double state) { return row.state == splat(state); }

HWY_INLINE Real most_recovery(const Linkage& linkage, RowKind kind) {
  if (linkage.pass == JointPass::close) return splat(Aabb::unbounded);
  return splat(linkage.pass == JointPass::relax ? 0
               : kind.is_linear()               ? linkage.context.max_push_speed
                                                : max_push_spin);
}

HWY_INLINE Real held_target(const Linkage& linkage, RowKind kind, const JointRow& row) {
  const Real most = most_recovery(linkage, kind);
  return within((row.goal - row.position) * splat(1 / linkage.h), hn::Neg(most), most);
}

/// The speeds that keep a row within its limits for a sub-step.
HWY_INLINE void set_bounds(const Linkage& linkage, RowKind kind, JointRow& row) {
  const Real rate = splat(1 / linkage.h);
  const Real recovery = splat(linkage.pass == JointPass::close ? 1 : limit_recovery);
  const Real below = (row.lower - row.position) * rate;
  const Real above = (row.position - row.upper) * rate;
  row.low = pick(is_positive(below), smaller(below * recovery, most_recovery(linkage, kind)), below);
  row.high = hn::Neg(pick(is_positive(above), smaller(above * recovery, most_recovery(linkage, kind)), above));
}

/// A position motor would arrive as the step ends, so it follows a moving goal evenly. It goes no faster than it can
/// brake from with half its force.
HWY_INLINE Real motor_speed(const Linkage& linkage, const JointRow& row) {
  const Real way = hn::Abs(row.goal - row.position);
  const std::uint32_t substeps_left = linkage.context.substeps - linkage.context.substeps_done;
  const Real direct = way * splat(1 / (substeps_left * linkage.h));
  const Real speed = smaller(smaller(direct, hn::Sqrt(row.braking * way)), row.speed);
  return pick(is_positive(row.braking), negated_if(row.goal < row.position, speed), row.speed);
}

/// A spring pulls from the mean of three positions in turn (Stern and Grinspun, "Implicit-Explicit Variational
/// Integration of Highly Oscillatory Problems", 2009). That is stable at any stiffness, and damps nothing.
HWY_INLINE void set_spring(const Linkage& linkage, JointRow& row) {
  const Real inertial = row.stiffness * splat(linkage.h / 4);
  const Real give = ratio_or_zero(splat(1), row.damping + inertial);
  row.compliance = give * splat(1 / linkage.h);
  row.wanted = (inertial * row.speed - row.stiffness * (row.position - row.goal)) * give;
}

/// What motors and springs want stays the same throughout a sub-step.
inline void set_wishes(const Linkage& linkage) {
  for_each_row(linkage, [&](const JointLayout&, Joint&, RowKind kind, JointRow& row) {
    if (kind.law == Law::sprung) set_spring(linkage, row);
    if (kind.law == Law::driven) row.wanted = motor_speed(linkage, row);
    if (kind.is_bounded()) set_bounds(linkage, kind, row);
  });
}

inline void note_spring_speeds(const Linkage& linkage) {
  for_each_row(linkage, [&](const JointLayout& layout, Joint&, RowKind kind, JointRow& row) {
    if (kind.law == Law::sprung) row.speed = speed_of(linkage, layout, kind, row);
  });
}

/// The state that an impulse was left in.
HWY_INLINE Real state_of_impulse(const JointRow& row) {
  const Real size = hn::Abs(row.impulse);
  const Real rank = pick(size > row.most * splat(1 + 1e-9), splat(2), flag(size >= row.most * splat(1 - 1e-9)));
  return negated_if(is_positive(row.impulse), rank) + splat(0);
}

/// Without `releases` it only moves away from `holding`, so that repeating it must end.
HWY_INLINE Real next_state(const JointRow& row, Real speed, bool releases) {
  const Mask has_motor = is_positive(row.most);
  const Mask drives_up = is_state(row, driving_up);
  const Mask drives_down = is_state(row, driving_down);
  const Real slack = splat(speed_slack);
  Real state = row.state;
  state = pick(both(is_state(row, holding), row.impulse > row.most), splat(driving_up), state);
  state = pick(both(is_state(row, holding), hn::Neg(row.impulse) > row.most), splat(driving_down), state);
  state = pick(both(either(drives_up, drives_down), speed < row.low - slack), splat(at_lower), state);
  state = pick(both(either(drives_up, drives_down), speed > row.high + slack), splat(at_upper), state);
  if (!releases) return state;
  const Real wanted = within(row.wanted, row.low, row.high);
  const Mask overshoots = either(both(drives_up, speed > wanted + slack), both(drives_down, speed < wanted - slack));
  const Mask lets_go = either(both(is_state(row, at_lower), row.impulse < row.most),
                              both(is_state(row, at_upper), hn::Neg(row.impulse) < row.most));
  return pick(either(lets_go, both(overshoots, has_motor)), pick(has_motor, splat(holding), splat(driving_up)), state);
}

/// For rows that have just been measured, from the impulses and velocities before.
inline void guess_states(const Linkage& linkage) {
  for_each_row(linkage, [&](const JointLayout& layout, Joint&, RowKind kind, JointRow& row) {
    if (!kind.is_bounded()) return;
    set_bounds(linkage, kind, row);
    const Real speed = speed_of(linkage, layout, kind, row);
    const Real reach = hn::Abs(speed) + splat(nearness_speed);
    const Mask has_motor = is_positive(row.most);
    const Mask is_far = either(both(is_state(row, at_lower), hn::Neg(row.low) > reach),
                               both(is_state(row, at_upper), row.high > reach));
    row.state = pick(is_far, pick(has_motor, splat(holding), splat(driving_up)), row.state);
    row.state = pick(has_motor, row.state, next_state(row, speed, true));
  });
}

/// In a crowd, the limits of angles wait for the next sub-step: some limb of a heap is always meeting one.
inline Mask change_states(const Linkage& linkage, bool releases) {
  Mask changed = no_lane();
  if (linkage.pass == JointPass::close) return changed;
  for_each_row(linkage, [&](const JointLayout& layout, Joint& joint, RowKind kind, JointRow& row) {
    if (!kind.is_bounded() || (linkage.batch.care != Care::full && kind.law == Law::limited && !kind.is_linear()))
      return;
    const Real state = next_state(row, speed_of(linkage, layout, kind, row) + row.bend, releases);
    changed = either(changed, both(is_positive(joint.holds), hn::Not(state == row.state)));
    row.state = state;
  });
  return changed;
}

/// Sets what `factor` and `solve_rows` read.
inline void set_targets(const Linkage& linkage) {
  const bool closes = linkage.pass == JointPass::close;
  const bool adds = closes || linkage.pass == JointPass::relax;
  for_each_row(linkage, [&](const JointLayout& layout, Joint& joint, RowKind kind, JointRow& row) {
    Mask is_solved = is_positive(joint.holds);
    Real fixed = splat(0);
    if (kind.law == Law::held) {
      row.target = held_target(linkage, kind, row) - row.bend;
    } else if (kind.is_soft()) {
      is_solved = both(is_solved, closes && kind.law == Law::sprung ? no_lane() : is_positive(row.compliance));
      row.target = row.wanted - row.compliance * row.base;
    } else if (closes) {
      const Mask is_past = either(is_positive(row.low), row.high < splat(0));
      is_solved = both(is_solved, kind.is_linear() ? is_past : no_lane());
      row.target = within(splat(0), row.low, row.high);
    } else {
      const Mask is_driving = hn::Abs(row.state) == splat(1);
      fixed = hn::IfThenElseZero(both(is_solved, is_driving), hn::Neg(row.state) * row.most);
      is_solved = hn::AndNot(is_driving, is_solved);
      const Real wanted = pick(is_state(row, holding), within(row.wanted, row.low, row.high), splat(0));
      row.target = pick(is_state(row, at_lower), row.low, pick(is_state(row, at_upper), row.high, wanted)) - row.bend;
    }
    row.is_solved = flag(is_solved);
    row.step = pick(is_solved, layout.closes_loop && !adds ? row.guess : splat(0), fixed - row.base);
  });
}

inline void sum_loads(const Linkage& linkage) {
  for_each_joint(linkage, [](const JointLayout& layout, Joint& joint, JointRow* rows) {
    Real6 load = no_motion();
    for (std::size_t k = 0; k < layout.row_count; ++k) {
      JointRow& row = rows[k];
      if (layout.rows[k].is_linear()) {
        load.linear = load.linear + row.linear * row.impulse;
      } else {
        load.angular = load.angular + row.b * row.impulse;
      }
    }
    joint.load = load;
  });
}

inline Real widest_gap(const Linkage& linkage) {
  Real widest = splat(0);
  for_each_joint(linkage, [&](const JointLayout& layout, Joint& joint, JointRow* rows) {
    const Real radius = smaller(linkage.links[layout.a].radius, linkage.links[layout.b].radius);
    Real square = splat(0);
    for (std::size_t k = 0; k < layout.row_count; ++k) {
      const RowKind kind = layout.rows[k];
      const JointRow& row = rows[k];
      if (kind.law != Law::held && !(kind.is_bounded() && kind.is_linear())) continue;
      Real error = row.position - (kind.law == Law::held ? row.goal : within(row.position, row.lower, row.upper));
      if (!kind.is_linear()) error = error * radius;
      square = square + error * error;
    }
    widest = larger(square * joint.holds, widest);
  });
  return hn::Sqrt(widest);
}

}  // namespace impinge::detail::batch_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
