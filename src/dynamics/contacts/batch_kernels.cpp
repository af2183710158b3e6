// Sequential impulses with accumulated clamping (Catto, "Iterative Dynamics with Temporal Coherence", 2005).

#include "dynamics/contacts/batch.h"
#include "spatial/vector_targets.h"
#include "world/buffers/prefetch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/contacts/batch_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "dynamics/solver/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::batch_lanes::HWY_NAMESPACE {
namespace {

struct Row {
  Real3 a, b;
};

/// The velocities or the travels of one side's bodies.
struct Side {
  Padded linear, angular;
};

HWY_INLINE Side gather_side(const Twist* twists, const std::uint32_t* bodies) {
  return {gather([=](std::size_t lane) -> const PaddedVec3& { return twists[bodies[lane]].linear; }),
          gather([=](std::size_t lane) -> const PaddedVec3& { return twists[bodies[lane]].angular; })};
}

/// Bodies that contacts do not move are shared between threads, so their lanes go to `discarded`.
HWY_INLINE void scatter_side(const Side& side, Twist* twists, const std::uint32_t* bodies, Twist& discarded) {
  Twist* places[lane_count];
  for (std::size_t lane = 0; lane < lane_count; ++lane) {
    places[lane] = twists[bodies[lane]].angular.spare > 0 ? twists + bodies[lane] : &discarded;
  }
  scatter(side.linear, [&](std::size_t lane) -> PaddedVec3& { return places[lane]->linear; });
  scatter(side.angular, [&](std::size_t lane) -> PaddedVec3& { return places[lane]->angular; });
}

struct Pair {
  Side a, b;

  HWY_INLINE Real inverse_mass() const { return a.linear.spare + b.linear.spare; }

  /// How much an impulse along `two` changes the spin's part of the speed along `one`.
  HWY_INLINE Real coupling(const Row& one, const Row& two) const {
    return a.angular.spare * dot(one.a, two.a) + b.angular.spare * dot(one.b, two.b);
  }

  HWY_INLINE Real3 relative() const { return subtract(b.linear.xyz, a.linear.xyz); }
  HWY_INLINE Real spin_along(const Row& row) const { return dot(row.b, b.angular.xyz) - dot(row.a, a.angular.xyz); }

  HWY_INLINE void push(const Real3& impulse) {
    a.linear.xyz = subtract(a.linear.xyz, scale(impulse, a.linear.spare));
    b.linear.xyz = add(b.linear.xyz, scale(impulse, b.linear.spare));
  }
  HWY_INLINE void turn(const Row& row, Real impulse) {
    a.angular.xyz = subtract(a.angular.xyz, scale(row.a, impulse * a.angular.spare));
    b.angular.xyz = add(b.angular.xyz, scale(row.b, impulse * b.angular.spare));
  }
};

HWY_INLINE Pair gather_pair(const Twist* twists, const Batch& batch, Lanes at) {
  return {gather_side(twists, &batch.body_a[at.first]), gather_side(twists, &batch.body_b[at.first])};
}

HWY_INLINE Row load_row(const WideRow& row, Lanes at) { return {at.load(row.a), at.load(row.b)}; }

HWY_INLINE Row store_row(const Row& row, WideRow& to, Lanes at) {
  at.store(row.a, to.a);
  at.store(row.b, to.b);
  return row;
}

struct Factor {
  Real3 x, y, z;

  HWY_INLINE Real3 transposed_times(const Real3& v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
};

HWY_INLINE Factor gather_factor(const SpinFactor* factors, const std::uint32_t* bodies) {
  return {gather([=](std::size_t lane) -> const PaddedVec3& { return factors[bodies[lane]][0]; }).xyz,
          gather([=](std::size_t lane) -> const PaddedVec3& { return factors[bodies[lane]][1]; }).xyz,
          gather([=](std::size_t lane) -> const PaddedVec3& { return factors[bodies[lane]][2]; }).xyz};
}

HWY_INLINE Row offsets_to_row(WideRow& row, const Real3& direction, const Factor& a, const Factor& b, Lanes at) {
  const Row offsets = load_row(row, at);
  return store_row({a.transposed_times(cross(offsets.a, direction)), b.transposed_times(cross(offsets.b, direction))},
                   row, at);
}

HWY_INLINE void prepare(Batch& batch, Lanes at, const Pair& pair, const BatchContext& context) {
  const Factor a = gather_factor(context.factors, &batch.body_a[at.first]);
  const Factor b = gather_factor(context.factors, &batch.body_b[at.first]);
  const Real3 normal = at.load(batch.normal);
  for (WidePoint& point : batch.points) {
    const Row row = offsets_to_row(point.row, normal, a, b, at);
    at.store(ratio_or_zero(at.load(point.mass), pair.inverse_mass() + pair.coupling(row, row)), point.mass);
    at.store(at.load(point.start_gap), point.gap);
  }

  // One mobility for both directions: two would turn the friction away from the direction of slip.
  WideFriction& friction = *batch.friction;
  const Row u = offsets_to_row(friction.slide_rows[0], at.load(friction.tangents[0]), a, b, at);
  const Row v = offsets_to_row(friction.slide_rows[1], at.load(friction.tangents[1]), a, b, at);
  const Real mean = (pair.coupling(u, u) + pair.coupling(v, v)) * splat(0.5);
  const Real skew = pair.coupling(u, u) - mean;
  const Real mixed = pair.coupling(u, v);
  at.store(pair.inverse_mass() + mean + hn::Sqrt(skew * skew + mixed * mixed), friction.slide_mobility);

  if (batch.points.size() == 1) return;
  const Row twist = store_row({a.transposed_times(normal), b.transposed_times(normal)}, friction.twist_row, at);
  at.store(pair.coupling(twist, twist), friction.twist_mobility);
  const Real along_u = pair.coupling(twist, u);
  const Real along_v = pair.coupling(twist, v);
  at.store(hn::Sqrt(along_u * along_u + along_v * along_v), friction.cross_mobility);
}

HWY_INLINE void slide(const WideFriction& friction, Lanes at, Pair& pair, Real along_u, Real along_v) {
  pair.push(add(scale(at.load(friction.tangents[0]), along_u), scale(at.load(friction.tangents[1]), along_v)));
  pair.turn(load_row(friction.slide_rows[0], at), along_u);
  pair.turn(load_row(friction.slide_rows[1], at), along_v);
}

HWY_INLINE void warm_start(const Batch& batch, Lanes at, Pair& pair) {
  Real total = splat(0);
  for (const WidePoint& point : batch.points) {
    const Real impulse = at.load(point.impulse);
    pair.turn(load_row(point.row, at), impulse);
    total = total + impulse;
  }
  pair.push(scale(at.load(batch.normal), total));
  const WideFriction& friction = *batch.friction;
  slide(friction, at, pair, at.load(friction.slide_impulses[0]), at.load(friction.slide_impulses[1]));
  if (batch.points.size() > 1) pair.turn(load_row(friction.twist_row, at), at.load(friction.twist_impulse));
}

HWY_INLINE void measure_gaps(Batch& batch, Lanes at, const Pair& travel) {
  const Real shift = dot(at.load(batch.normal), travel.relative());
  for (WidePoint& point : batch.points) {
    at.store(at.load(point.start_gap) + shift + travel.spin_along(load_row(point.row, at)), point.gap);
  }
}

/// The speed at which a point may close, and the share of the rigid impulse that it gets.
struct Aim {
  Real closing, stiffness;
};

template <BatchPass Pass>
HWY_INLINE Aim aim_of(const Batch& batch, std::size_t point, Lanes at, const BatchContext& context) {
  const Real gap = at.load(batch.points[point].gap);
  // A point that is still apart may close its gap in this sub-step, and no more.
  const Real closing = positive_part(gap) * splat(context.inverse_substep);
  if constexpr (Pass == BatchPass::push) {
    const auto apart = gap > splat(0);
    const Real pushing = larger(gap * splat(context.softness.push_rate), splat(-context.max_push_speed));
    return {hn::IfThenElse(apart, closing, pushing),
            hn::IfThenElse(apart, splat(1), splat(context.softness.stiffness))};
  }
  return {closing, splat(1)};
}

/// One sweep over the points keeps a manifold at rest, but would set a box spinning that lands flat. So each lane goes
/// on until it has settled.
template <BatchPass Pass>
HWY_INLINE void solve_normals(Batch& batch, Lanes at, Pair& pair, const BatchContext& context) {
  constexpr int max_sweeps = 8;
  const Real3 normal = at.load(batch.normal);
  const Real linear_speed = dot(normal, pair.relative());
  Real total = splat(0);
  auto unsettled = hn::FirstN(Tag{}, lane_count);
  for (int sweep = 0; sweep < max_sweeps; ++sweep) {
    auto changed = hn::FirstN(Tag{}, 0);
    for (std::size_t k = 0; k < batch.points.size(); ++k) {
      WidePoint& point = batch.points[k];
      const Aim aim = aim_of<Pass>(batch, k, at, context);
      const Row row = load_row(point.row, at);
      const Real speed = (linear_speed + aim.closing + total * pair.inverse_mass()) + pair.spin_along(row);
      const Real before = at.load(point.impulse);
      const Real mass = at.load(point.mass);
      const Real after = hn::IfThenElse(unsettled, positive_part((before - mass * speed) * aim.stiffness), before);
      at.store(after, point.impulse);
      pair.turn(row, after - before);
      total = total + (after - before);
      changed = hn::Or(changed, hn::Abs(after - before) > mass * splat(context.settled_speed));
    }
    unsettled = changed;
    if (batch.points.size() == 1 || hn::AllFalse(Tag{}, unsettled)) break;
  }
  pair.push(scale(normal, total));
}

/// The twist counts as a third force, at the load's mean distance from the centre, and the three share one round limit.
/// So a body that spins is easy to push, as a real one is.
HWY_INLINE void solve_friction(Batch& batch, Lanes at, Pair& pair, const BatchContext& context) {
  Real load = splat(0);
  Real moment = splat(0);
  for (const WidePoint& point : batch.points) {
    const Real impulse = at.load(point.impulse);
    load = load + impulse;
    moment = moment + impulse * at.load(point.lever);
  }
  WideFriction& friction = *batch.friction;
  at.store(at.load(friction.pushed) + load, friction.pushed);
  const bool twists = batch.points.size() > 1;
  Real slip[3] = {splat(0), splat(0), splat(0)};
  Real before[3] = {splat(0), splat(0), splat(0)};
  for (std::size_t k = 0; k < 2; ++k) {
    slip[k] =
        dot(at.load(friction.tangents[k]), pair.relative()) + pair.spin_along(load_row(friction.slide_rows[k], at));
    if (batch.carry != nullptr)
      slip[k] = slip[k] - at.load(batch.carry->speeds[k]) - at.load(batch.carry->rates[k]) * splat(context.time);
    before[k] = at.load(friction.slide_impulses[k]);
  }
  Real mobility = at.load(friction.slide_mobility);
  Real lever = splat(0);
  if (twists) {
    lever = ratio_or_zero(moment, load);
    slip[2] = lever * pair.spin_along(load_row(friction.twist_row, at));
    before[2] = ratio_or_zero(at.load(friction.twist_impulse) * load, moment);
    // The mobility along this slip, or somewhat more.
    const Real twist_share =
        ratio_or_zero(slip[2] * slip[2], slip[0] * slip[0] + slip[1] * slip[1] + slip[2] * slip[2]);
    mobility = mobility + twist_share * (lever * lever * at.load(friction.twist_mobility) - mobility) +
               lever * at.load(friction.cross_mobility);
  }
  const Real mass = ratio_or_zero(splat(1), mobility);
  const Real wanted[3] = {before[0] - mass * slip[0], before[1] - mass * slip[1], before[2] - mass * slip[2]};
  const Real size = hn::Sqrt(wanted[0] * wanted[0] + wanted[1] * wanted[1] + wanted[2] * wanted[2]);
  const Real kept = smaller(ratio_or_zero(at.load(friction.coefficient) * load, size), splat(1));
  at.store(wanted[0] * kept, friction.slide_impulses[0]);
  at.store(wanted[1] * kept, friction.slide_impulses[1]);
  slide(friction, at, pair, wanted[0] * kept - before[0], wanted[1] * kept - before[1]);
  if (!twists) return;
  const Real twist = wanted[2] * kept * lever;
  pair.turn(load_row(friction.twist_row, at), twist - at.load(friction.twist_impulse));
  at.store(twist, friction.twist_impulse);
}

template <BatchPass Pass>
HWY_INLINE void prefetch_batch(const Batch& batch, const BatchContext& context) {
  prefetch(batch.points.front(), batch.points.size_bytes());
  if (Pass == BatchPass::relax || Pass == BatchPass::warm_start) {
    prefetch(*batch.friction, batch.points.size() > 1 ? sizeof(WideFriction) : offsetof(WideFriction, twist_row));
  }
  for (const auto* bodies : {&batch.body_a, &batch.body_b}) {
    for (const std::uint32_t body : *bodies) {
      prefetch(context.velocities[body]);
      if (Pass == BatchPass::relax) prefetch(context.travels[body]);
    }
  }
}

template <BatchPass Pass>
void run_pass(std::span<Batch> batches, const BatchContext& context) {
  Twist discarded;
  for (std::size_t i = 0; i < batches.size(); ++i) {
    if (i + 2 < batches.size()) prefetch_batch<Pass>(batches[i + 2], context);
    Batch& batch = batches[i];
    for (Lanes at{0}; at.first < batch_width; at.first += lane_count) {
      if constexpr (Pass == BatchPass::relax) measure_gaps(batch, at, gather_pair(context.travels, batch, at));
      Pair pair = gather_pair(context.velocities, batch, at);
      if constexpr (Pass == BatchPass::prepare) {
        prepare(batch, at, pair, context);
        continue;
      } else if constexpr (Pass == BatchPass::warm_start) {
        warm_start(batch, at, pair);
      } else {
        solve_normals<Pass>(batch, at, pair, context);
        if constexpr (Pass == BatchPass::relax) solve_friction(batch, at, pair, context);
      }
      scatter_side(pair.a, context.velocities, &batch.body_a[at.first], discarded);
      scatter_side(pair.b, context.velocities, &batch.body_b[at.first], discarded);
    }
  }
}

}  // namespace

void run_on_target(BatchPass pass, std::span<Batch> batches, const BatchContext& context) {
  switch (pass) {
    case BatchPass::prepare:
      return run_pass<BatchPass::prepare>(batches, context);
    case BatchPass::warm_start:
      return run_pass<BatchPass::warm_start>(batches, context);
    case BatchPass::push:
      return run_pass<BatchPass::push>(batches, context);
    case BatchPass::relax:
      return run_pass<BatchPass::relax>(batches, context);
  }
}

}  // namespace impinge::detail::batch_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace impinge::detail {
namespace batch_lanes {
HWY_EXPORT(run_on_target);

static void dispatch(BatchPass pass, std::span<Batch> batches, const BatchContext& context) {
  HWY_DYNAMIC_DISPATCH(run_on_target)(pass, batches, context);
}
}  // namespace batch_lanes

void run_batches(BatchPass pass, std::span<Batch> batches, const BatchContext& context) {
  batch_lanes::dispatch(pass, batches, context);
}

}  // namespace impinge::detail
#endif
