#include "dynamics/contacts/contact_solver.h"

#include <numbers>

#include "dynamics/contacts/rolling.h"
#include "dynamics/continuous/sweep.h"
#include "impinge/dynamics/solver.h"
#include "world/buffers/grow_to.h"

namespace impinge::detail {
namespace {

/// Loading and storing are in one loop over all colours.
constexpr std::size_t batches_per_task = 64;

static_assert(no_patch == Constraint::none);

// A contact's spring, in cycles per sub-step. Two passes can hold a tall pile no stiffer than a spring of 0.225 would;
// past that their lag feeds its sway instead of damping it.
constexpr double spring_frequency = 0.2;
constexpr double damping_ratio = 10;

/// A manifold has settled once a sweep changes its points' travel in a sub-step by less than this share of the margin.
constexpr double settled_share = 0.002;

Softness softness_for(double substep) {
  const double angle = 2 * std::numbers::pi * spring_frequency;
  const double firmness = angle * (2 * damping_ratio + angle);
  return {angle / (2 * damping_ratio + angle) / substep, firmness / (1 + firmness)};
}

/// Where a point lies from the centres of mass of the two bodies.
struct Offsets {
  Vec3 a, b;
};

Offsets offsets_of(const PatchPoint& point, const Vec3& normal, const BodyFrame& a, const BodyFrame& b) {
  const Vec3 from_a = a.rotation * (point.local_a - a.local_centre) - normal * (point.depth / 2);
  const Vec3 from_b = from_a + (a.centre - b.centre);
  std::optional<Vec3> shift_a;
  std::optional<Vec3> shift_b;
  if (a.rolling_shape != nullptr) shift_a = rolling_shift(a, point.feature_a, from_a, normal);
  if (b.rolling_shape != nullptr) shift_b = rolling_shift(b, point.feature_b, from_b, -normal);
  return {from_a + shift_a.value_or(shift_b.value_or(Vec3{})), from_b + shift_b.value_or(shift_a.value_or(Vec3{}))};
}

/// Friction acts where the load was in the last step; a new patch goes by which points are nearest.
Offsets friction_centre(const ContactPatch& patch, const std::array<Offsets, 4>& offsets, double margin) {
  if (patch.count == 1) return offsets[0];
  double deepest = patch.points[0].depth;
  double load = 0;
  for (std::uint32_t k = 0; k < patch.count; ++k) {
    deepest = std::max(deepest, patch.points[k].depth);
    load += patch.points[k].normal_impulse;
  }
  Offsets sum;
  double total = 0;
  for (std::uint32_t k = 0; k < patch.count; ++k) {
    const PatchPoint& point = patch.points[k];
    const double weight = load > 0 ? point.normal_impulse : deepest - point.depth <= margin / 4 ? 1 : 0;
    sum = {sum.a + offsets[k].a * weight, sum.b + offsets[k].b * weight};
    total += weight;
  }
  return {sum.a / total, sum.b / total};
}

/// `carried` turns a stored impulse into one for a sub-step.
void fill_lane(Batch& batch, std::size_t lane, const ContactPatch& patch, const BodyFrame& a, const BodyFrame& b,
               double carried, double margin) {
  const Vec3 normal = a.rotation * patch.normal;
  std::array<Offsets, 4> offsets;
  for (std::uint32_t k = 0; k < patch.count; ++k) offsets[k] = offsets_of(patch.points[k], normal, a, b);
  const Offsets centre = friction_centre(patch, offsets, margin);

  for (std::size_t k = 0; k < batch.points.size(); ++k) {
    const bool used = k < patch.count;
    WidePoint& point = batch.points[k];
    point.row.a.set(lane, offsets[k].a);
    point.row.b.set(lane, offsets[k].b);
    point.mass[lane] = used ? 1 : 0;
    point.start_gap[lane] = used ? -patch.points[k].depth : 0;
    point.impulse[lane] = used ? patch.points[k].normal_impulse * carried : 0;
    point.lever[lane] = patch.count > 1 ? length(offsets[k].a - centre.a) : 0;
  }

  WideFriction& friction = *batch.friction;
  const std::array<Vec3, 2> tangents = contact_tangents(normal);
  for (std::size_t k = 0; k < 2; ++k) {
    friction.tangents[k].set(lane, tangents[k]);
    friction.slide_rows[k].a.set(lane, centre.a);
    friction.slide_rows[k].b.set(lane, centre.b);
    friction.slide_impulses[k][lane] = dot(patch.friction_impulse, tangents[k]) * carried;
  }
  batch.normal.set(lane, normal);
  friction.pushed[lane] = 0;
  friction.coefficient[lane] = a.root_friction * b.root_friction;
  if (batch.points.size() > 1) friction.twist_impulse[lane] = patch.count > 1 ? patch.twist_impulse * carried : 0;
}

/// A lane between two still bodies has no mass, and so does nothing.
void clear_lane(Batch& batch, std::size_t lane) {
  batch.body_a[lane] = batch.body_b[lane] = Movers::still_slot;
  fill_lane(batch, lane, {.normal = {0, 0, 1}, .count = 1}, {}, {}, 0, 0);
}

void store_lane(const Batch& batch, std::size_t lane, ContactPatch& patch, double substeps) {
  const auto kept = [&](double impulse) { return std::abs(impulse * substeps) <= 1e100 ? impulse * substeps : 0; };
  for (std::uint32_t k = 0; k < patch.count; ++k) patch.points[k].normal_impulse = kept(batch.points[k].impulse[lane]);
  const WideFriction& friction = *batch.friction;
  patch.friction_impulse = friction.tangents[0].get(lane) * kept(friction.slide_impulses[0][lane]) +
                           friction.tangents[1].get(lane) * kept(friction.slide_impulses[1][lane]);
  patch.twist_impulse = patch.count > 1 ? kept(friction.twist_impulse[lane]) : 0;
}

}  // namespace

void ContactSolver::lay_out_batches() {
  const std::size_t count = colouring_->batch_count();
  grow_to(batches_, count);
  grow_to(frictions_, count);
  grow_to(carries_, count);
  grow_to(first_points_, count + 1);
  for (std::size_t i = 0; i < count; ++i) {
    std::uint8_t most = 0;
    for (const Constraint& contact : colouring_->batch(i)) most = std::max(most, contact.size);
    first_points_[i + 1] = first_points_[i] + most;
  }
  grow_to(points_, first_points_[count]);
}

void ContactSolver::prefetch_patches(const WorldData& world, std::size_t batch) const {
  if (batch >= colouring_->batch_count()) return;
  for (const Constraint& contact : colouring_->batch(batch)) world.patches.prefetch_patch(contact.source, contact.size);
}

void ContactSolver::fill_batch(std::size_t index, const WorldData& world, const Movers& movers, double carried) {
  Batch& batch = batches_[index];
  batch.points = std::span(points_).subspan(first_points_[index], first_points_[index + 1] - first_points_[index]);
  batch.friction = &frictions_[index];
  batch.carry = nullptr;
  for (std::size_t lane = 0; lane < batch_width; ++lane) {
    const Constraint& contact = colouring_->batch(index)[lane];
    if (contact.source == no_patch) {
      clear_lane(batch, lane);
      continue;
    }
    const std::uint32_t a = batch.body_a[lane] = movers.slot_of(world, contact.a);
    const std::uint32_t b = batch.body_b[lane] = movers.slot_of(world, contact.b);
    const double margin = world.kept_gap(movers.frame(b).scale);
    const auto fill = [&](const BodyFrame& frame_a) {
      fill_lane(batch, lane, world.patches[contact.source], frame_a, movers.frame(b), carried, margin);
      if (!contact.has_surface) return;
      const PairSurface& surface = world.scratch.surfaces[contact.source];
      batch.friction->coefficient[lane] = surface.friction;
      if (batch.carry == nullptr) *(batch.carry = &carries_[index]) = {};
      for (std::size_t k = 0; k < 2; ++k)
        batch.carry->speeds[k][lane] = dot(surface.velocity, batch.friction->tangents[k].get(lane));
    };
    if (a == Movers::still_slot) {
      fill(BodyFrame(world, contact.a));
      const double gap = resting_gap(world.colliders[contact.b].shape, world.masses[contact.b].radius,
                                     world.colliders[contact.a].shape, margin);
      for (WidePoint& point : batch.points) point.start_gap[lane] -= gap * point.mass[lane];
    } else {
      fill(movers.frame(a));
      if (contact.two_sided) continue;
      const Movement& ground = world.movements[contact.a];
      const Vec3 rate = cross(ground.angular_velocity, world.movements[contact.b].velocity - ground.velocity);
      if (batch.carry == nullptr) *(batch.carry = &carries_[index]) = {};
      for (std::size_t k = 0; k < 2; ++k)
        batch.carry->rates[k][lane] = dot(rate, batch.friction->tangents[k].get(lane));
    }
  }
}

void ContactSolver::load(const WorldData& world, const Colouring& colouring, Movers& movers,
                         const StepSettings& settings, double refinement, const Executor& executor) {
  const double substep = settings.dt / settings.substeps;
  context_ = movers.batch_context();
  context_.inverse_substep = 1 / substep;
  context_.max_push_speed = settings.max_push_speed;
  context_.settled_speed = settled_share * world.kept_gap() / (substep * refinement * refinement);
  context_.softness = softness_for(substep);

  colouring_ = &colouring;
  lay_out_batches();
  const double carried = world.impulse_duration > 0 ? substep / world.impulse_duration : 0;
  for_each_range(executor, colouring_->batch_count(), batches_per_task, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      prefetch_patches(world, i + 2);
      if (i + 1 < end) {
        for (const Constraint& contact : colouring_->batch(i + 1)) movers.prefetch_frames(world, contact.a, contact.b);
        prefetch(frictions_[i + 1]);
        prefetch(points_[first_points_[i + 1]], (first_points_[i + 2] - first_points_[i + 1]) * sizeof(WidePoint));
      }
      fill_batch(i, world, movers, carried);
      run_batches(BatchPass::prepare, {&batches_[i], 1}, context_);
    }
  });
}

double ContactSolver::load_on(std::size_t batch, std::size_t lane) const {
  double load = 0;
  for (const WidePoint& point : batches_[batch].points) load += point.impulse[lane];
  return load;
}

void ContactSolver::store(WorldData& world, std::span<double> pushed, const StepSettings& settings,
                          const Executor& executor) const {
  for_each_range(executor, colouring_->batch_count(), batches_per_task, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      prefetch_patches(world, i + 4);
      for (std::size_t lane = 0; lane < batch_width; ++lane) {
        const std::uint32_t patch = colouring_->batch(i)[lane].source;
        if (patch == no_patch) continue;
        store_lane(batches_[i], lane, world.patches[patch], settings.substeps);
        pushed[patch] = batches_[i].friction->pushed[lane];
      }
    }
  });
}

}  // namespace impinge::detail
