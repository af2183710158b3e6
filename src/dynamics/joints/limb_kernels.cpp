// The passes over a batch of plain articulations. Velocities come from the articulated-body algorithm, applied to
// momenta, and places from forward kinematics. A sub-step is RATTLE, as in joint_kernels.cpp, with the bend of each
// path foreseen from the pass before.

#include "dynamics/joints/limbs.h"
#include "spatial/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/joints/limb_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "dynamics/joints/laws-inl.h"
#include "dynamics/joints/limb_inertia-inl.h"
#include "dynamics/joints/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::batch_lanes::HWY_NAMESPACE {
namespace {

HWY_INLINE Real6 gather_twist(const Twist* twists, const std::uint32_t* slots) {
  return {gather([=](std::size_t lane) -> const PaddedVec3& { return twists[slots[lane]].linear; }).xyz,
          gather([=](std::size_t lane) -> const PaddedVec3& { return twists[slots[lane]].angular; }).xyz};
}

/// The speed at which a row may go toward a limit that is `room` away. Once past it, it must go back at `recovery`.
HWY_INLINE Real closing_speed(Real room, double substep, double recovery) {
  const Real speed = room * splat(1 / substep);
  return pick(is_positive(speed), speed, larger(speed * splat(recovery), splat(-max_push_spin)));
}

HWY_INLINE Real room_of(const Limit& limit) {
  return pick(is_positive(limit.side), limit.upper - limit.position, limit.position - limit.lower);
}

/// The side of the limit that a free row would pass in a sub-step at this speed, or 0.
HWY_INLINE Real side_ahead(const Limit& limit, Real speed, double substep) {
  const Real slack = splat(speed_slack);
  const Mask passes_lower =
      hn::Neg(speed) > closing_speed(limit.position - limit.lower, substep, limit_recovery) + slack;
  const Mask passes_upper = speed > closing_speed(limit.upper - limit.position, substep, limit_recovery) + slack;
  return pick(passes_lower, splat(-1), flag(passes_upper));
}

void measure_joint(const LimbTree& tree, std::size_t i, const LinkPlace<Vectors>* places, const Real3* local_centres) {
  const JointLayout& layout = tree.layout(i);
  const JointState* states[lane_count];
  for (std::size_t lane = 0; lane < lane_count; ++lane)
    states[lane] = &tree.context.joints[tree.batch.lanes[lane]->joints[tree.joint_of(i)]];
  Unset<JointGiven<Vectors>> room;
  JointGiven<Vectors>& joint = room.value;
  joint.anchor_a =
      gather([&](std::size_t lane) -> const Pose& { return states[lane]->frame_a; }).xyz - local_centres[layout.a];
  joint.anchor_b =
      gather([&](std::size_t lane) -> const Pose& { return states[lane]->frame_b; }).xyz - local_centres[layout.b];
  joint.frame_a = gather_rotation([&](std::size_t lane) -> const Quat& { return states[lane]->frame_a.rotation; });
  joint.frame_b = gather_rotation([&](std::size_t lane) -> const Quat& { return states[lane]->frame_b.rotation; });
  joint.angle = gather([&](std::size_t lane) -> const double& { return states[lane]->angle; }).xyz.x;
  const Stance stance = stance_of(layout, joint, places[layout.a], places[layout.b]);

  Limb& limb = tree.limbs[i];
  const bool is_a = layout.b_is_parent;
  const Real sign = splat(is_a ? -1 : 1);
  limb.to_centre = limb.start_to_centre = -(is_a ? stance.lever_a : stance.lever_b);
  limb.start_anchor = is_a ? stance.lever_b : stance.lever_a;
  limb.from_parent = tree.limbs[layout.parent()].to_centre + limb.start_anchor;
  limb.start_gap = stance.apart * sign;
  limb.joint.angle = stance.angle;
  const std::size_t held = held_angles(layout);
  if (held > 0) {
    limb.own_z = (is_a ? stance.axes_a : stance.axes_b).z;
    limb.parent_z = (is_a ? stance.axes_b : stance.axes_a).z;
  }
  if (held > 2) {
    limb.own_x = (is_a ? stance.axes_a : stance.axes_b).x;
    limb.parent_x = (is_a ? stance.axes_b : stance.axes_a).x;
  }
  for (std::size_t k = 0; k < held; ++k) limb.axes[k] = column(stance.axes_a, static_cast<int>(k)) * sign;
  for (std::size_t k = held; anchor_rows + k < layout.row_count; ++k) {
    Limit& limit = limb.limits[k - held];
    const Measure measure = layout.rows[anchor_rows + k].measure;
    WideVec3 given;
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      const JointLimits limits = limits_of(states[lane]->def, measure);
      given.set(lane, {limits.lower, limits.upper, states[lane]->row_forces[anchor_rows + k]});
    }
    limb.axes[k] = measure_angle(measure, layout, joint, stance, limit.position) * sign;
    const auto [lower, upper, last_force] = Lanes{0}.load(given);
    limit.lower = lower;
    limit.upper = upper;
    limit.side = flag(last_force < splat(0)) - flag(is_positive(last_force));
    const Real speed = dot(limb.axes[k], limb.spin - tree.limbs[layout.parent()].spin);
    const Mask is_far = room_of(limit) > (hn::Abs(speed) + splat(nearness_speed)) * splat(tree.context.substep);
    limit.side =
        pick(either(is_far, limit.side == splat(0)), side_ahead(limit, speed, tree.context.substep), limit.side);
  }
}

void prepare(const LimbTree& tree) {
  const JointContext& context = tree.context;
  Unset<LinkPlace<Vectors>[most_limbs]> places;
  Unset<Real3[most_limbs]> local_centres;
  for (std::size_t i = 0; i < tree.count; ++i) {
    Limb& limb = tree.limbs[i];
    const std::uint32_t* slots = tree.slots(i);
    const auto frame = [&](std::size_t lane) -> const BodyFrame& { return context.frames[slots[lane]]; };
    places.value[i] = {gather([&](std::size_t lane) -> const PaddedVec3& { return frame(lane).centre; }).xyz,
                       gather_rotation(frame)};
    local_centres.value[i] =
        gather([&](std::size_t lane) -> const PaddedVec3& { return frame(lane).local_centre; }).xyz;
    const Real33 factor = gather_matrix(context.factors, slots);
    limb.mass =
        splat(1) / gather([&](std::size_t lane) -> const Twist& { return context.velocities[slots[lane]]; }).spare;
    limb.to_momentum = inverse(transposed(factor));
    limb.inertia = upper(limb.to_momentum * transposed(limb.to_momentum));
    limb.applied = limb.total = no_motion();
    limb.spin = factor * gather_twist(context.velocities, slots).angular;
    if (i == 0) limb.to_centre = splat(0, 0, 0);
    if (i > 0) measure_joint(tree, i, places.value, local_centres.value);
  }
  articulate(tree);
}

/// Takes a limb's limits through a sub-step, in which it has this `spin` against its parent and its joint gives it
/// this `moment`. Returns where a limit was met or left: it acts a sub-step late.
HWY_INLINE Mask advance_limits(const JointLayout& layout, Limb& limb, const Real3& spin, const Real3& moment,
                               double substep) {
  Mask changed = no_lane();
  for_each_limit(layout, limb, [&](Limit& limit, const Real3& axis) HWY_ATTR {
    const Real speed = dot(axis, spin);
    const Real impulse = ratio_or_zero(dot(axis, moment), dot(axis, axis));
    limit.position = limit.position + speed * splat(substep);
    const Mask bears = impulse * limit.side < splat(0);
    const Real side =
        pick(limit.side == splat(0), side_ahead(limit, speed, substep), hn::IfThenElseZero(bears, limit.side));
    limit.impulse = hn::IfThenElseZero(bears, impulse);
    changed = either(changed, hn::Not(side == limit.side));
    limit.side = side;
  });
  return changed;
}

/// A turn at a steady angular velocity for a sub-step, by Cayley's formula, which keeps lengths at any speed.
struct Turning {
  Real3 half_turn;
  Real share;

  HWY_INLINE static Turning of(const Real3& spin, double substep) {
    const Real3 half_turn = spin * splat(substep / 2);
    return {half_turn, splat(2) / (splat(1) + dot(half_turn, half_turn))};
  }
  HWY_INLINE Real3 turned(const Real3& v) const {
    const Real3 along = cross(half_turn, v);
    return v + (along + cross(half_turn, along)) * share;
  }
  /// How far the end of `v` leaves its tangent. It fades out past a radian, where it must not add speed.
  HWY_INLINE Real3 bend(const Real3& v) const {
    return cross(half_turn, cross(half_turn, v)) * (share * share * splat(0.5));
  }
};

/// One limb's numbers on their way to the root and back.
struct Passage {
  Real6 start;     ///< the mover's velocity
  Real6 momentum;  ///< about its own point, of itself and what the limbs beyond pass on
  Real3 turn;      ///< against its parent, if that stood still
  Real6 velocity;  ///< of its own point
  Real inverse_mass;

  // Only where the levers turn.
  Turning turning;
  Real3 bend_of_point, bend_of_centre;  ///< the speeds that keep the paths from the root's curved
};

/// The movers begin a sub-step with all that constraints did in the last. The joints' part is taken out again, so that
/// a limit's whole impulse is known.
template <LimbPass Pass, bool Turns>
HWY_INLINE void take_momenta(const LimbTree& tree, Passage* passages) {
  const JointContext& context = tree.context;
  for (std::size_t i = 0; i < tree.count; ++i) {
    Limb& limb = tree.limbs[i];
    Passage& passage = passages[i];
    const std::uint32_t* slots = tree.slots(i);
    const Padded linear = gather([&](std::size_t lane) -> const Twist& { return context.velocities[slots[lane]]; });
    Real6 start{linear.xyz, gather_twist(context.velocities, slots).angular};
    if constexpr (Pass != LimbPass::relax) start = minus(start, limb.applied);
    if (Pass == LimbPass::push && context.substeps_done > 0) limb.total = plus(limb.total, limb.applied);
    passage.start = start;
    passage.inverse_mass = linear.spare;
    if constexpr (Turns) {
      const Real rate = splat(1 / context.substep);
      passage.turning = Turning::of(limb.spin, context.substep);
      passage.bend_of_point = splat(0, 0, 0);
      if (i > 0) {
        const Passage& parent = passages[tree.layout(i).parent()];
        passage.bend_of_point = parent.bend_of_point + parent.turning.bend(limb.from_parent) * rate;
      }
      passage.bend_of_centre = passage.bend_of_point + passage.turning.bend(limb.to_centre) * rate;
      start.linear = start.linear - passage.bend_of_centre;
    }
    const Real3 momentum = start.linear * limb.mass;
    passage.momentum = {momentum, limb.to_momentum * start.angular + cross(limb.to_centre, momentum)};
  }
}

HWY_INLINE void pass_inward(const LimbTree& tree, Passage* passages, double recovery) {
  for (std::size_t i = tree.count - 1; i > 0; --i) {
    Limb& limb = tree.limbs[i];
    const Real6& momentum = passages[i].momentum;
    Real3 turn = whole(limb.freedom) * momentum.angular;
    for_each_limit(tree.layout(i), limb, [&](const Limit& limit, const Real3& axis) HWY_ATTR {
      const Real speed = closing_speed(room_of(limit), tree.context.substep, recovery);
      turn = turn + limit.response * (speed * limit.side - dot(axis, turn));
    });
    passages[i].turn = turn;
    const Real3 passed = momentum.linear - limb.mixed * turn;
    Real6& parent = passages[tree.layout(i).parent()].momentum;
    parent = plus(parent, {passed, momentum.angular - whole(limb.angular) * turn + cross(limb.from_parent, passed)});
  }
}

/// Gives the movers the nearest velocities that the joints allow. With `Turns`, the levers then go on by a sub-step.
template <LimbPass Pass, bool Turns = false>
void solve(const LimbTree& tree) {
  Unset<Passage[most_limbs]> room;
  Passage* passages = room.value;
  const JointContext& context = tree.context;
  take_momenta<Pass, Turns>(tree, passages);
  pass_inward(tree, passages, Pass == LimbPass::relax ? 0 : limit_recovery);

  Mask changed = no_lane();
  for (std::size_t i = 0; i < tree.count; ++i) {
    Limb& limb = tree.limbs[i];
    Passage& passage = passages[i];
    const Real6& momentum = passage.momentum;
    Real6& velocity = passage.velocity;
    if (i == 0) {
      const Real3 drift = whole(limb.angular) * momentum.linear;
      velocity.angular = whole(limb.freedom) * (momentum.angular - transposed_times(limb.mixed, drift));
      velocity.linear = drift - whole(limb.angular) * (limb.mixed * velocity.angular);
    } else {
      const JointLayout& layout = tree.layout(i);
      const Real6& parent = passages[layout.parent()].velocity;
      velocity.linear = parent.linear + cross(parent.angular, limb.from_parent);
      const Real3 if_rigid = transposed_times(limb.mixed, velocity.linear) + whole(limb.angular) * parent.angular;
      const Real3 spin = passage.turn - whole(limb.freedom) * if_rigid;
      velocity.angular = parent.angular + spin;
      if constexpr (Pass == LimbPass::push) {
        const Real3 moment = if_rigid + whole(limb.angular) * spin - momentum.angular;
        changed = either(changed, advance_limits(layout, limb, spin, moment, context.substep));
      }
      if constexpr (Turns) {
        const Turning& above = passages[layout.parent()].turning;
        limb.from_parent = above.turned(limb.from_parent);
        for (std::size_t k = 0; anchor_rows + k < layout.row_count; ++k) limb.axes[k] = above.turned(limb.axes[k]);
      }
    }
    Real3 linear = velocity.linear + cross(velocity.angular, limb.to_centre);
    if constexpr (Turns) {
      linear = linear + passage.bend_of_centre;
      passage.turning = Turning::of(velocity.angular, context.substep);
      limb.to_centre = passage.turning.turned(limb.to_centre);
    }
    if constexpr (Pass != LimbPass::push) limb.spin = velocity.angular;
    // Adding zero makes any -0 a 0: its sign may depend on the work that other lanes asked for.
    const Real6 held = plus({linear, transposed_times(limb.to_momentum, velocity.angular)}, no_motion());
    limb.applied =
        Pass == LimbPass::relax ? plus(limb.applied, minus(held, passage.start)) : minus(held, passage.start);
    const std::uint32_t* slots = tree.slots(i);
    scatter({held.linear, passage.inverse_mass},
            [&](std::size_t lane) -> PaddedVec3& { return context.velocities[slots[lane]].linear; });
    scatter({held.angular, splat(1)},
            [&](std::size_t lane) -> PaddedVec3& { return context.velocities[slots[lane]].angular; });
  }
  if (Turns || any(changed)) articulate(tree);
}

/// By way of half the angle, so that the series holds to half a turn.
HWY_INLINE RealQuat turn_of(const Real3& rotation) {
  const RealQuat half = turn_by(rotation * splat(0.5));
  const Real square = dot(half.v, half.v);
  const Real share = splat(1) / (splat(1) + square);
  return {half.v * (share + share), (splat(1) - square) * share};
}

HWY_INLINE Real3 no_longer_than(const Real3& v, double most) {
  return v * smaller(ratio_or_zero(splat(most), length(v)), splat(1));
}

/// Each limb is hung on its parent in turn. One that was put elsewhere is drawn back, and not flung.
void close(const LimbTree& tree) {
  const JointContext& context = tree.context;
  Unset<RealQuat[most_limbs]> turns;
  Unset<Real3[most_limbs]> shifts;
  turns.value[0] = turn_of(tree.limbs[0].move.angular);
  shifts.value[0] = splat(0, 0, 0);
  Real mass = tree.limbs[0].mass;
  Real3 moment = splat(0, 0, 0);
  for (std::size_t i = 1; i < tree.count; ++i) {
    Limb& limb = tree.limbs[i];
    const std::size_t parent = tree.layout(i).parent();
    const RealQuat& above = turns.value[parent];
    RealQuat& turn = turns.value[i] = turn_of(limb.move.angular);
    if (const std::size_t held = held_angles(tree.layout(i)); held > 0) {
      const Real3 axis = rotate(above, limb.parent_z);
      Real3 tilt = cross(rotate(turn, limb.own_z), axis);
      if (held > 2) tilt = tilt + axis * dot(axis, cross(rotate(turn, limb.own_x), rotate(above, limb.parent_x)));
      tilt = no_longer_than(tilt, max_push_spin * context.dt);
      limb.move.angular = limb.move.angular + tilt + cross(tilt, limb.move.angular) * splat(0.5);
      turn = turn_of(limb.move.angular);
    }
    const Real3 own = limb.move.linear - (rotate(turn, limb.start_to_centre) - limb.start_to_centre);
    const Real3 held = tree.limbs[parent].move.linear + (rotate(above, limb.start_anchor) - limb.start_anchor);
    shifts.value[i] =
        shifts.value[parent] + held - own - no_longer_than(limb.start_gap, context.max_push_speed * context.dt);
    mass = mass + limb.mass;
    moment = moment + shifts.value[i] * limb.mass;
  }
  const Real3 mean = moment * (splat(1) / mass);
  for (std::size_t i = 0; i < tree.count; ++i) {
    Real6& move = tree.limbs[i].move;
    move = plus({move.linear + (shifts.value[i] - mean), move.angular}, no_motion());
  }
}

void finish(const LimbTree& tree) {
  const JointContext& context = tree.context;
  for (std::size_t i = 0; i < tree.count; ++i) {
    Limb& limb = tree.limbs[i];
    const Real6 travel = gather_twist(context.travels, tree.slots(i));
    limb.move = {travel.linear, gather_matrix(context.factors, tree.slots(i)) * travel.angular};
    const Real6 total = plus(limb.total, limb.applied);
    const Real3 impulse = total.linear * limb.mass;
    limb.joint.sum = {impulse, limb.to_momentum * total.angular + cross(limb.to_centre, impulse)};
  }
  close(tree);
  const Real share = splat(1.0 / context.substeps);
  for (std::size_t i = tree.count - 1; i > 0; --i) {
    Limb& limb = tree.limbs[i];
    const JointLayout& layout = tree.layout(i);
    Limb& parent = tree.limbs[layout.parent()];
    const Real6 load = limb.joint.sum;
    parent.joint.sum = plus(parent.joint.sum, {load.linear, load.angular + cross(limb.from_parent, load.linear)});
    const Real sign = splat(layout.b_is_parent ? -1 : 1);
    limb.joint.sum = times(load, sign);
    limb.joint.holds = splat(1);
    if (layout.type == JointType::hinge)
      limb.joint.angle = limb.joint.angle + dot(limb.own_z, limb.move.angular - parent.move.angular) * sign;
    Real* impulse = limb.impulses;
    for (int axis = 0; axis < 3; ++axis) *impulse++ = coordinate(limb.joint.sum.linear, axis) * share;
    for (std::size_t k = 0; k < held_angles(layout); ++k) *impulse++ = dot(limb.axes[k], load.angular) * share;
    for_each_limit(layout, limb, [&](const Limit& limit, const Real3&) HWY_ATTR { *impulse++ = limit.impulse; });
  }
}

}  // namespace

void limbs_on_target(LimbPass pass, JointBatch& batch, const JointContext& context) {
  const LimbTree tree{batch, context, reinterpret_cast<Limb*>(batch.links), batch.shape().links.size()};
  switch (pass) {
    case LimbPass::prepare:
      return prepare(tree);
    case LimbPass::warm_start:
      return solve<LimbPass::warm_start>(tree);
    case LimbPass::push:
      return batch.care == Care::calm ? solve<LimbPass::push>(tree) : solve<LimbPass::push, true>(tree);
    case LimbPass::relax:
      return solve<LimbPass::relax>(tree);
    case LimbPass::finish:
      return finish(tree);
    case LimbPass::close:
      return close(tree);
  }
}

}  // namespace impinge::detail::batch_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace impinge::detail {
namespace batch_lanes {
HWY_EXPORT(limbs_on_target);

static void dispatch_limbs(LimbPass pass, JointBatch& batch, const JointContext& context) {
  HWY_DYNAMIC_DISPATCH(limbs_on_target)(pass, batch, context);
}
}  // namespace batch_lanes

void run_limb_batch(LimbPass pass, JointBatch& batch, const JointContext& context) {
  batch_lanes::dispatch_limbs(pass, batch, context);
}

}  // namespace impinge::detail
#endif
