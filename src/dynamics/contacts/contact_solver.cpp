#include "dynamics/contacts/contact_solver.h"

#include <numbers>
#include <utility>

#include "dynamics/contacts/rolling.h"
#include "dynamics/continuous/sweep.h"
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

/// With one division and no branch (Duff and others, "Building an Orthonormal Basis, Revisited", 2017).
std::array<Vec3, 2> tangents_of(const Vec3& normal) {
  const double side = std::copysign(1.0, normal.z);
  const double scale = -1 / (side + normal.z);
  const double mixed = normal.x * normal.y * scale;
  return {Vec3{1 + side * normal.x * normal.x * scale, side * mixed, -side * normal.x},
          Vec3{mixed, side + normal.y * normal.y * scale, -normal.y}};
}

/// Where a point lies from the centres of mass of the two bodies.
struct Offsets {
  Vec3 a, b;
};

[[gnu::always_inline]] inline Offsets offsets_of(const PatchPoint& point, const Vec3& normal, const BodyFrame& a,
                                                 const BodyFrame& b) {
  const Vec3 from_a = a.rotation * (point.local_a - a.local_centre) - normal * (point.depth / 2);
  const Vec3 from_b = from_a + (a.centre - b.centre);
  if (a.rolling_shape == nullptr && b.rolling_shape == nullptr) return {from_a, from_b};
  Vec3 shift_a;
  Vec3 shift_b;
  const bool rolls_a = a.rolling_shape != nullptr && find_rolling_shift(a, point.feature_a, from_a, normal, shift_a);
  const bool rolls_b = b.rolling_shape != nullptr && find_rolling_shift(b, point.feature_b, from_b, -normal, shift_b);
  return {from_a + (rolls_a ? shift_a : shift_b), from_b + (rolls_b ? shift_b : shift_a)};
}

/// `carried` turns a stored impulse into one for a sub-step.
void fill_lane(Batch& batch, std::size_t lane, const ContactPatch& patch, const BodyFrame& a, const BodyFrame& b,
               double carried, double margin) {
  const Vec3 normal = a.rotation * patch.normal;
  double deepest = patch.points[0].depth;
  double load = 0;
  for (const PatchPoint& point : points_of(patch)) {
    deepest = std::max(deepest, point.depth);
    load += point.normal_impulse;
  }

  // Friction acts where the load was in the last step; a new patch goes by which points are nearest.
  Offsets centre;
  double total = 0;
  for (std::size_t k = 0; k < patch.count; ++k) {
    const PatchPoint& given = patch.points[k];
    const Offsets offsets = offsets_of(given, normal, a, b);
    WidePoint& point = batch.points[k];
    point.row.a.set(lane, offsets.a);
    point.row.b.set(lane, offsets.b);
    point.mass[lane] = 1;
    point.start_gap[lane] = -given.depth;
    point.impulse[lane] = given.normal_impulse * carried;
    const bool is_weighed = load > 0 && patch.count > 1;
    const double weight = is_weighed ? given.normal_impulse : deepest - given.depth <= margin / 4 ? 1 : 0;
    centre = {centre.a + offsets.a * weight, centre.b + offsets.b * weight};
    total += weight;
  }
  for (WidePoint& point : batch.points.subspan(patch.count)) {
    point.row.a.set(lane, {});
    point.row.b.set(lane, {});
    point.mass[lane] = point.start_gap[lane] = point.impulse[lane] = 0;
  }

  WideFriction& friction = *batch.friction;
  friction.slide_rows[0].a.set(lane, centre.a * (1 / total));
  friction.slide_rows[0].b.set(lane, centre.b * (1 / total));
  const std::array<Vec3, 2> tangents = tangents_of(normal);
  for (std::size_t k = 0; k < 2; ++k) {
    friction.tangents[k].set(lane, tangents[k]);
    friction.slide_impulses[k][lane] = dot(patch.friction_impulse, tangents[k]) * carried;
  }
  batch.normal.set(lane, normal);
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

void ContactSolver::fill_batch(std::size_t index, const WorldData& world, const Movers& movers, double carried,
                               StillFrame& still) {
  Batch& batch = batches_[index];
  batch.points = std::span(points_).subspan(first_points_[index], first_points_[index + 1] - first_points_[index]);
  batch.friction = &frictions_[index];
  batch.carry = nullptr;
  batch.is_sided = false;
  batch.waits = colouring_->colours()[0].in_order && index < colouring_->colours()[0].count;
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
      if (std::exchange(still.body, contact.a) != contact.a) still.frame = BodyFrame(world, contact.a);
      fill(still.frame);
      if (!movers.frame(b).is_flat) continue;
      const double gap = resting_gap(world.colliders[contact.b].shape, world.masses[contact.b].radius,
                                     world.colliders[contact.a].shape, margin);
      for (WidePoint& point : batch.points) point.start_gap[lane] -= gap * point.mass[lane];
    } else {
      batch.is_sided = true;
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
    StillFrame still;
    for (std::size_t i = first; i < end; ++i) {
      prefetch_patches(world, i + 2);
      if (i + 1 < end) {
        for (const Constraint& contact : colouring_->batch(i + 1)) movers.prefetch_frames(world, contact.a, contact.b);
        prefetch(frictions_[i + 1]);
        prefetch(points_[first_points_[i + 1]], (first_points_[i + 2] - first_points_[i + 1]) * sizeof(WidePoint));
      }
      fill_batch(i, world, movers, carried, still);
      // One behind, since a vector cannot be loaded from narrow stores that are still under way.
      if (i > first) run_batches(BatchPass::prepare, {&batches_[i - 1], 1}, context_);
    }
    run_batches(BatchPass::prepare, {&batches_[end - 1], 1}, context_);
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
