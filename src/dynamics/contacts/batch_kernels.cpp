// Sequential impulses with accumulated clamping (Catto, "Iterative Dynamics with Temporal Coherence", 2005).

#include <utility>

#include "dynamics/contacts/batch.h"
#include "spatial/prefetch.h"
#include "spatial/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "dynamics/contacts/batch_kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "dynamics/contacts/lane_pair-inl.h"

HWY_BEFORE_NAMESPACE();
namespace impinge::detail::batch_lanes::HWY_NAMESPACE {
namespace {

HWY_INLINE void measure_gaps(Batch& batch, Lanes at, const auto& travel) {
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

/// One vector of manifolds on its way through a pass. Each stage of it is a long chain of steps that wait for one
/// another, so a pass takes several through each stage in turn, and the processor overlaps them.
template <bool IsSided>
struct Job {
  Pair<IsSided> pair;
  Real linear_speed, normal_mobility, total;
  hn::Mask<Tag> unsettled, changed;
  Real slips[3], mobility, twist_before, lever, limit, wanted[3];  // of friction
  Batch* batch;
  Lanes at;
};

inline constexpr std::size_t most_jobs = 4;
static_assert(most_jobs >= batch_width);

template <BatchPass Pass>
HWY_INLINE void solve_point(auto& job, std::size_t k, const BatchContext& context) {
  const Lanes at = job.at;
  WidePoint& point = job.batch->points[k];
  const Aim aim = aim_of<Pass>(*job.batch, k, at, context);
  const Row row = load_row(point.row, at);
  const Real speed = (job.linear_speed + aim.closing + job.total * job.normal_mobility) + job.pair.spin_along(row);
  const Real before = at.load(point.impulse);
  const Real mass = at.load(point.mass);
  const Real after = hn::IfThenElse(job.unsettled, positive_part((before - mass * speed) * aim.stiffness), before);
  job.pair.turn(row, after - before);
  job.total = job.total + (after - before);
  job.changed = hn::Or(job.changed, hn::Abs(after - before) > mass * splat(context.settled_speed));
  at.store(after, point.impulse);
}

/// One sweep over the points keeps a manifold at rest, but would set a box spinning that lands flat. So each lane goes
/// on until it has settled.
template <BatchPass Pass, bool IsSided>
HWY_INLINE void solve_normals(std::span<Job<IsSided>> jobs, std::size_t most_points, const BatchContext& context) {
  constexpr int max_sweeps = 8;
  Job<IsSided>* open[most_jobs];
  std::size_t count = 0;
  for (Job<IsSided>& job : jobs) open[count++] = &job;
  for (int sweep = 0; sweep < max_sweeps && count > 0; ++sweep) {
    for (std::size_t k = 0; k < most_points; ++k) {
      for (Job<IsSided>* job : std::span(open, count)) {
        if (k < job->batch->points.size()) solve_point<Pass>(*job, k, context);
      }
    }
    if (most_points == 1) break;
    for (Job<IsSided>* job : std::span(open, std::exchange(count, 0))) {
      job->unsettled = std::exchange(job->changed, hn::FirstN(Tag{}, 0));
      open[count] = job;
      count += static_cast<std::size_t>(job->batch->points.size() > 1) & !hn::AllFalse(Tag{}, job->unsettled);
    }
  }
}

// The twist counts as a third force, at the load's mean distance from the centre, and the three share one round limit.
// So a body that spins is easy to push, as a real one is.

HWY_INLINE void weigh_load(auto& job) {
  const Lanes at = job.at;
  job.pair.push(*job.batch, at, scale(at.load(job.batch->normal), job.total));
  Real load = splat(0);
  for (const WidePoint& point : job.batch->points) load = load + at.load(point.impulse);
  WideFriction& friction = *job.batch->friction;
  at.store(at.load(friction.pushed) + load, friction.pushed);
  job.limit = at.load(friction.coefficient) * load;
  job.lever = job.twist_before = splat(0);
  if (job.batch->points.size() == 1) return;
  Real moment = splat(0);
  for (const WidePoint& point : job.batch->points) moment = moment + at.load(point.impulse) * at.load(point.lever);
  job.lever = ratio_or_zero(moment, load);
  job.twist_before = ratio_or_zero(at.load(friction.twist_impulse) * load, moment);
}

HWY_INLINE void aim_friction(auto& job, const BatchContext& context) {
  const Lanes at = job.at;
  const Batch& batch = *job.batch;
  const WideFriction& friction = *batch.friction;
  const auto& pair = job.pair;
  const auto slip_along = [&](std::size_t k) __attribute__((always_inline)) HWY_ATTR {
    const Real slip =
        dot(at.load(friction.tangents[k]), pair.relative()) + pair.spin_along(load_row(friction.slide_rows[k], at));
    if (batch.carry == nullptr) return slip;
    return slip - at.load(batch.carry->speeds[k]) - at.load(batch.carry->rates[k]) * splat(context.time);
  };
  const Real u = slip_along(0);
  const Real v = slip_along(1);
  Real twist = splat(0);
  Real mobility = at.load(friction.slide_mobility);
  if (batch.points.size() > 1) {
    twist = job.lever * pair.spin_along(load_row(friction.twist_row, at));
    // The mobility along this slip, or somewhat more.
    const Real twist_share = ratio_or_zero(twist * twist, u * u + v * v + twist * twist);
    mobility = mobility + twist_share * (job.lever * job.lever * at.load(friction.twist_mobility) - mobility) +
               job.lever * at.load(friction.cross_mobility);
  }
  job.slips[0] = u;
  job.slips[1] = v;
  job.slips[2] = twist;
  job.mobility = mobility;
}

HWY_INLINE void limit_friction(auto& job) {
  const WideFriction& friction = *job.batch->friction;
  const Real mass = ratio_or_zero(splat(1), job.mobility);
  const Real u = job.at.load(friction.slide_impulses[0]) - mass * job.slips[0];
  const Real v = job.at.load(friction.slide_impulses[1]) - mass * job.slips[1];
  const Real twist = job.twist_before - mass * job.slips[2];
  const Real kept = smaller(ratio_or_zero(job.limit, hn::Sqrt(u * u + v * v + twist * twist)), splat(1));
  job.wanted[0] = u * kept;
  job.wanted[1] = v * kept;
  job.wanted[2] = twist * kept * job.lever;
}

HWY_INLINE void apply_friction(auto& job) {
  auto& pair = job.pair;
  const Lanes at = job.at;
  WideFriction& friction = *job.batch->friction;
  slide(*job.batch, at, pair, job.wanted[0] - at.load(friction.slide_impulses[0]),
        job.wanted[1] - at.load(friction.slide_impulses[1]));
  at.store(job.wanted[0], friction.slide_impulses[0]);
  at.store(job.wanted[1], friction.slide_impulses[1]);
  if (job.batch->points.size() == 1) return;
  pair.turn(load_row(friction.twist_row, at), job.wanted[2] - at.load(friction.twist_impulse));
  at.store(job.wanted[2], friction.twist_impulse);
}

template <BatchPass Pass>
HWY_INLINE void prefetch_batch(const Batch& batch) {
  for (const WidePoint& point : batch.points) prefetch(point);
  if (Pass != BatchPass::relax) return;
  prefetch_head<offsetof(WideFriction, twist_row)>(*batch.friction);
  if (batch.points.size() > 1)
    prefetch_head<sizeof(WideFriction) - offsetof(WideFriction, twist_row)>(batch.friction->twist_row);
}

/// Solves batches from `first` on, as many as can go together, and returns the next.
template <BatchPass Pass, bool IsSided>
HWY_NOINLINE std::size_t solve_together(std::span<Batch> batches, std::size_t first, const BatchContext& context) {
  Unset<Job<IsSided>[most_jobs]> places;
  Job<IsSided>* room = places.value;
  std::size_t count = 0;
  std::size_t most_points = 0;
  std::size_t next = first;
  do {
    Batch& batch = batches[next++];
    most_points = std::max(most_points, batch.points.size());
    for (Lanes at{0}; at.first < batch_width; at.first += lane_count) {
      if constexpr (Pass == BatchPass::relax) {
        Unset<Pair<IsSided>> travel;
        travel.value.gather(context.travels, batch, at);
        measure_gaps(batch, at, travel.value);
      }
      Job<IsSided>& job = room[count++];
      job.batch = &batch;
      job.at = at;
      job.pair.gather(context.velocities, batch, at);
      job.linear_speed = dot(at.load(batch.normal), job.pair.relative());
      job.normal_mobility = job.pair.normal_mobility(batch, at);
      job.total = splat(0);
      job.unsettled = hn::FirstN(Tag{}, lane_count);
      job.changed = hn::FirstN(Tag{}, 0);
    }
  } while (count < most_jobs && next < batches.size() && batches[next].is_sided == IsSided && !batches[next].waits);

  const std::span jobs(room, count);
  solve_normals<Pass>(jobs, most_points, context);
  if constexpr (Pass == BatchPass::relax) {
    for (Job<IsSided>& job : jobs) weigh_load(job);
    for (Job<IsSided>& job : jobs) aim_friction(job, context);
    for (Job<IsSided>& job : jobs) limit_friction(job);
  }
  Twist discarded;
  for (std::size_t i = 0; i < count; ++i) {
    if (next + i < batches.size()) prefetch_batch<Pass>(batches[next + i]);
    Job<IsSided>& job = room[i];
    if constexpr (Pass == BatchPass::relax) {
      apply_friction(job);
    } else {
      job.pair.push(*job.batch, job.at, scale(job.at.load(job.batch->normal), job.total));
    }
    job.pair.scatter(context.velocities, *job.batch, job.at, discarded);
  }
  return next;
}

template <BatchPass Pass>
HWY_NOINLINE void run_pass(std::span<Batch> batches, const BatchContext& context) {
  for (std::size_t i = 0; i < batches.size();) {
    i = batches[i].is_sided ? solve_together<Pass, true>(batches, i, context)
                            : solve_together<Pass, false>(batches, i, context);
  }
}

}  // namespace

void run_on_target(BatchPass pass, std::span<Batch> batches, const BatchContext& context) {
  if (pass == BatchPass::push) return run_pass<BatchPass::push>(batches, context);
  run_pass<BatchPass::relax>(batches, context);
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
