#include "dynamics/batch.h"
#include "spatial/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/batch_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "dynamics/batch_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::batch_lanes::HWY_NAMESPACE {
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
  for (std::uint32_t k = 0; k < batch.point_count; ++k) {
    WidePoint& point = batch.points[k];
    const Row row = offsets_to_row(point.row, normal, a, b, at);
    at.store(ratio_or_zero(at.load(point.mass), pair.inverse_mass() + pair.coupling(row, row)), point.mass);
    at.store(dot(normal, pair.relative()) + pair.spin_along(row), point.start_speed);
    at.store(at.load(point.start_gap), point.gap);
    at.store(splat(0), point.pushed);
  }

  // One mass for both directions, the least there is: two would turn the friction away from the direction of slip.
  const Row u = offsets_to_row(batch.slide_rows[0], at.load(batch.tangents[0]), a, b, at);
  const Row v = offsets_to_row(batch.slide_rows[1], at.load(batch.tangents[1]), a, b, at);
  const Real mean = (pair.coupling(u, u) + pair.coupling(v, v)) * splat(0.5);
  const Real skew = pair.coupling(u, u) - mean;
  const Real mixed = pair.coupling(u, v);
  const Real largest = pair.inverse_mass() + mean + hn::Sqrt(skew * skew + mixed * mixed);
  at.store(ratio_or_zero(splat(1), largest), batch.slide_mass);

  const Row twist = store_row({a.transposed_times(normal), b.transposed_times(normal)}, batch.twist_row, at);
  at.store(ratio_or_zero(splat(1), pair.coupling(twist, twist)), batch.twist_mass);
}

HWY_INLINE void slide(const Batch& batch, Lanes at, Pair& pair, Real along_u, Real along_v) {
  pair.push(add(scale(at.load(batch.tangents[0]), along_u), scale(at.load(batch.tangents[1]), along_v)));
  pair.turn(load_row(batch.slide_rows[0], at), along_u);
  pair.turn(load_row(batch.slide_rows[1], at), along_v);
}

HWY_INLINE void warm_start(const Batch& batch, Lanes at, Pair& pair) {
  Real total = splat(0);
  for (std::uint32_t k = 0; k < batch.point_count; ++k) {
    const Real impulse = at.load(batch.points[k].impulse);
    pair.turn(load_row(batch.points[k].row, at), impulse);
    total = total + impulse;
  }
  pair.push(scale(at.load(batch.normal), total));
  slide(batch, at, pair, at.load(batch.slide_impulses[0]), at.load(batch.slide_impulses[1]));
  pair.turn(load_row(batch.twist_row, at), at.load(batch.twist_impulse));
}

HWY_INLINE void measure_gaps(Batch& batch, Lanes at, const Pair& travel) {
  const Real shift = dot(at.load(batch.normal), travel.relative());
  for (std::uint32_t k = 0; k < batch.point_count; ++k) {
    WidePoint& point = batch.points[k];
    at.store(at.load(point.start_gap) + shift + travel.spin_along(load_row(point.row, at)), point.gap);
  }
}

template <BatchPass Pass>
HWY_INLINE void solve_normals(Batch& batch, Lanes at, Pair& pair, const BatchContext& context) {
  const Softness& softness = batch.one_sided ? context.one_sided : context.two_sided;
  const Real3 normal = at.load(batch.normal);
  const Real linear_speed = dot(normal, pair.relative());
  Real total = splat(0);
  for (std::uint32_t k = 0; k < batch.point_count; ++k) {
    WidePoint& point = batch.points[k];
    const Real gap = at.load(point.gap);
    // A point that is still apart may close its gap in this sub-step, and no more.
    Real allowed = positive_part(gap) * splat(context.inverse_substep);
    Real stiffness = splat(1);
    if constexpr (Pass == BatchPass::push) {
      const auto apart = gap > splat(0);
      allowed = hn::IfThenElse(apart, allowed, larger(gap * splat(softness.push_rate), splat(-context.max_push_speed)));
      stiffness = hn::IfThenElse(apart, stiffness, splat(softness.stiffness));
    } else if constexpr (Pass == BatchPass::bounce) {
      const Real start_speed = at.load(point.start_speed);
      const auto hit = hn::And(start_speed<splat(-context.bounce_speed), at.load(point.pushed)> splat(0));
      allowed = hn::IfThenElse(hit, start_speed * at.load(batch.restitution), allowed);
    }
    const Row row = load_row(point.row, at);
    const Real speed = (linear_speed + allowed + total * pair.inverse_mass()) + pair.spin_along(row);
    const Real before = at.load(point.impulse);
    const Real after = positive_part((before - at.load(point.mass) * speed) * stiffness);
    at.store(after, point.impulse);
    if constexpr (Pass != BatchPass::bounce) at.store(at.load(point.pushed) + after, point.pushed);
    pair.turn(row, after - before);
    total = total + (after - before);
  }
  pair.push(scale(normal, total));
}

HWY_INLINE void solve_friction(Batch& batch, Lanes at, Pair& pair) {
  Real load = splat(0);
  Real moment = splat(0);
  for (std::uint32_t k = 0; k < batch.point_count; ++k) {
    const Real impulse = at.load(batch.points[k].impulse);
    load = load + impulse;
    moment = moment + impulse * at.load(batch.points[k].lever);
  }
  const Real friction = at.load(batch.friction);

  if (batch.point_count > 1) {
    const Row row = load_row(batch.twist_row, at);
    const Real limit = friction * moment;
    const Real before = at.load(batch.twist_impulse);
    const Real wanted = before - at.load(batch.twist_mass) * pair.spin_along(row);
    const Real after = larger(smaller(wanted, limit), hn::Neg(limit));
    at.store(after, batch.twist_impulse);
    pair.turn(row, after - before);
  }

  Real before[2];
  Real wanted[2];
  for (std::size_t k = 0; k < 2; ++k) {
    const Real slip =
        dot(at.load(batch.tangents[k]), pair.relative()) + pair.spin_along(load_row(batch.slide_rows[k], at));
    before[k] = at.load(batch.slide_impulses[k]);
    wanted[k] = before[k] - at.load(batch.slide_mass) * slip;
  }
  const Real size = hn::Sqrt(wanted[0] * wanted[0] + wanted[1] * wanted[1]);
  const Real kept = smaller(ratio_or_zero(friction * load, size), splat(1));
  at.store(wanted[0] * kept, batch.slide_impulses[0]);
  at.store(wanted[1] * kept, batch.slide_impulses[1]);
  slide(batch, at, pair, wanted[0] * kept - before[0], wanted[1] * kept - before[1]);
}

template <BatchPass Pass>
void run_pass(std::span<Batch> batches, const BatchContext& context) {
  Twist discarded;
  for (Batch& batch : batches) {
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
        if constexpr (Pass != BatchPass::bounce) solve_friction(batch, at, pair);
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
    case BatchPass::bounce:
      return run_pass<BatchPass::bounce>(batches, context);
  }
}

}  // namespace impinge::batch_lanes::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace impinge {
namespace batch_lanes {
HWY_EXPORT(run_on_target);

static void dispatch(BatchPass pass, std::span<Batch> batches, const BatchContext& context) {
  HWY_DYNAMIC_DISPATCH(run_on_target)(pass, batches, context);
}
}  // namespace batch_lanes

void run_batches(BatchPass pass, std::span<Batch> batches, const BatchContext& context) {
  batch_lanes::dispatch(pass, batches, context);
}

}  // namespace impinge
#endif
