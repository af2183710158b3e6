#include "dynamics/contact_passes.h"

#include <atomic>
#include <numbers>

#include "dynamics/grow_to.h"
#include "impinge/dynamics/solver.h"

namespace impinge {
namespace {

/// Fewer batches than this are not worth handing to another thread.
constexpr std::size_t least_batches = 32;

// A contact's spring, in cycles per sub-step. One that only one body feels can be stiffer and stay stable.
constexpr double two_sided_frequency = 0.25;
constexpr double one_sided_frequency = 0.5;
constexpr double damping_ratio = 10;

Softness softness_of(double frequency, double substep) {
  const double angle = 2 * std::numbers::pi * frequency;
  const double firmness = angle * (2 * damping_ratio + angle);
  return {angle / (2 * damping_ratio + angle) / substep, firmness / (1 + firmness)};
}

/// Friction acts where the load was in the last step; a new patch goes by which points are nearest.
Vec3 friction_centre(const ContactPatch& patch, const std::array<Vec3, 4>& offsets, double margin) {
  if (patch.count == 1) return offsets[0];
  double deepest = patch.points[0].depth;
  double load = 0;
  for (std::uint32_t k = 0; k < patch.count; ++k) {
    deepest = std::max(deepest, patch.points[k].depth);
    load += patch.points[k].normal_impulse;
  }
  Vec3 sum;
  double total = 0;
  for (std::uint32_t k = 0; k < patch.count; ++k) {
    const PatchPoint& point = patch.points[k];
    const double weight = load > 0 ? point.normal_impulse : deepest - point.depth <= margin / 4 ? 1 : 0;
    sum += offsets[k] * weight;
    total += weight;
  }
  return sum / total;
}

/// `carried` turns a stored impulse into one for a sub-step.
void fill_lane(Batch& batch, std::size_t lane, const ContactPatch& patch, const BodyFrame& a, const BodyFrame& b,
               double carried, double margin) {
  const Vec3 normal = a.rotation * patch.normal;
  const Vec3 b_to_a = a.centre - b.centre;
  std::array<Vec3, 4> offsets;
  for (std::uint32_t k = 0; k < patch.count; ++k) {
    const PatchPoint& point = patch.points[k];
    offsets[k] = a.rotation * (point.local_a - a.local_centre) - normal * (point.depth / 2);
  }
  const Vec3 centre = friction_centre(patch, offsets, margin);

  for (std::uint32_t k = 0; k < batch.point_count; ++k) {
    const bool used = k < patch.count;
    WidePoint& point = batch.points[k];
    point.row.a.set(lane, offsets[k]);
    point.row.b.set(lane, offsets[k] + b_to_a);
    point.mass[lane] = used ? 1 : 0;
    point.start_gap[lane] = used ? -patch.points[k].depth : 0;
    point.impulse[lane] = used ? patch.points[k].normal_impulse * carried : 0;
    point.lever[lane] = patch.count > 1 ? length(offsets[k] - centre) : 0;
  }

  const std::array<Vec3, 2> tangents = contact_tangents(normal);
  for (std::size_t k = 0; k < 2; ++k) {
    batch.tangents[k].set(lane, tangents[k]);
    batch.slide_rows[k].a.set(lane, centre);
    batch.slide_rows[k].b.set(lane, centre + b_to_a);
    batch.slide_impulses[k][lane] = dot(patch.friction_impulse, tangents[k]) * carried;
  }
  batch.normal.set(lane, normal);
  batch.twist_impulse[lane] = patch.count > 1 ? patch.twist_impulse * carried : 0;
  batch.friction[lane] = a.root_friction * b.root_friction;
  batch.restitution[lane] = std::max(a.restitution, b.restitution);
}

/// A lane between two still bodies has no mass, and so does nothing.
void clear_lane(Batch& batch, std::size_t lane) {
  batch.body_a[lane] = batch.body_b[lane] = Movers::still_slot;
  fill_lane(batch, lane, {.normal = {0, 0, 1}, .count = 1}, {}, {}, 0, 0);
}

void store_lane(const Batch& batch, std::size_t lane, ContactPatch& patch, double substeps) {
  const auto kept = [&](double impulse) { return std::abs(impulse * substeps) <= 1e100 ? impulse * substeps : 0; };
  for (std::uint32_t k = 0; k < patch.count; ++k) patch.points[k].normal_impulse = kept(batch.points[k].impulse[lane]);
  patch.friction_impulse = batch.tangents[0].get(lane) * kept(batch.slide_impulses[0][lane]) +
                           batch.tangents[1].get(lane) * kept(batch.slide_impulses[1][lane]);
  patch.twist_impulse = kept(batch.twist_impulse[lane]);
}

bool closes_to_bounce(const Batch& batch, double bounce_speed) {
  for (std::size_t lane = 0; lane < batch_width; ++lane) {
    for (std::uint32_t k = 0; k < batch.point_count && batch.restitution[lane] > 0; ++k) {
      if (batch.points[k].mass[lane] > 0 && batch.points[k].start_speed[lane] < -bounce_speed) return true;
    }
  }
  return false;
}

}  // namespace

void ContactPasses::fill_batch(std::size_t index, const WorldData& world, const Movers& movers, double carried) {
  Batch& batch = batches_[index];
  batch.one_sided = world.proxies[links_[colouring_.link_at(index, 0)].a].rank != PairRank::dynamic;
  batch.point_count = 0;
  for (std::size_t lane = 0; lane < batch_width; ++lane) {
    const std::uint32_t link = colouring_.link_at(index, lane);
    if (link != Colouring::no_link)
      batch.point_count = std::max(batch.point_count, world.patches[links_[link].patch].count);
  }
  for (std::size_t lane = 0; lane < batch_width; ++lane) {
    if (colouring_.link_at(index, lane) == Colouring::no_link) {
      clear_lane(batch, lane);
      continue;
    }
    const Link& link = links_[colouring_.link_at(index, lane)];
    const std::uint32_t a = batch.body_a[lane] = movers.slot_of(world, link.a);
    const std::uint32_t b = batch.body_b[lane] = movers.slot_of(world, link.b);
    const auto fill = [&](const BodyFrame& frame_a) {
      fill_lane(batch, lane, world.patches[link.patch], frame_a, movers.frame(b), carried, world.kept_gap());
    };
    if (a == Movers::still_slot) {
      fill(BodyFrame(world.bodies[link.a]));
    } else {
      fill(movers.frame(a));
    }
  }
}

void ContactPasses::load(const WorldData& world, std::span<const Link> links, Movers& movers,
                         const StepSettings& settings, const Executor& executor) {
  const double substep = settings.dt / settings.substeps;
  context_ = movers.batch_context();
  context_.inverse_substep = 1 / substep;
  context_.max_push_speed = settings.max_push_speed;
  context_.bounce_speed = settings.bounce_speed;
  context_.two_sided = softness_of(two_sided_frequency, substep);
  context_.one_sided = softness_of(one_sided_frequency, substep);

  links_ = links;
  colouring_.assign(world, movers.bodies(), links);
  grow_to(batches_, colouring_.batch_count());
  const double carried = world.impulse_duration > 0 ? substep / world.impulse_duration : 0;
  std::atomic<bool> bounces = false;
  for_each_range(executor, colouring_.batch_count(), least_batches, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      fill_batch(i, world, movers, carried);
      run_batches(BatchPass::prepare, {&batches_[i], 1}, context_);
      if (closes_to_bounce(batches_[i], settings.bounce_speed)) bounces.store(true, std::memory_order_relaxed);
    }
  });
  may_bounce_ = bounces;
}

void ContactPasses::run(BatchPass pass, const Executor& executor) {
  const std::size_t threads = executor.concurrency();
  for (const Colouring::Colour& colour : colouring_.colours()) {
    const bool alone = colour.in_order || threads <= 1;
    const std::size_t chunk = alone ? colour.count : std::max(least_batches, colour.count / (2 * threads) + 1);
    for_each_range(executor, colour.count, chunk, [&](std::size_t first, std::size_t end) {
      run_batches(pass, {&batches_[colour.first + first], end - first}, context_);
    });
  }
}

void ContactPasses::store(WorldData& world, const StepSettings& settings, const Executor& executor) const {
  world.impulse_duration = settings.dt;
  for_each_range(executor, colouring_.batch_count(), 2 * least_batches, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      for (std::size_t lane = 0; lane < batch_width; ++lane) {
        const std::uint32_t link = colouring_.link_at(i, lane);
        if (link != Colouring::no_link)
          store_lane(batches_[i], lane, world.patches[links_[link].patch], settings.substeps);
      }
    }
  });
}

}  // namespace impinge
