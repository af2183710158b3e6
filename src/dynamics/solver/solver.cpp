// Projected Gauss-Seidel in sub-steps (Macklin and others, "Small Steps in Physics Simulation", 2019), with soft
// constraints and a relaxing pass (Catto, "Solver2D", 2024).

#include "dynamics/solver/solver.h"

#include <algorithm>

#include "world/buffers/grow_to.h"

namespace impinge::detail {
namespace {

/// Fewer batches than this are not worth handing to another thread.
constexpr std::size_t least_batches = 12;

}  // namespace

void Solver::solve(WorldData& world, std::size_t tier, std::span<const Constraint> constraints, JointSolver& joints,
                   Movers& movers, const StepSettings& settings, const Executor& executor) {
  colouring_.assign(world.body_slots(), movers.bodies(), contacts_among(constraints));
  contacts_.begin(world, colouring_, movers, settings, 1U << tier);
  rollers_.load(world, colouring_, movers, settings);
  joints.load(world, tier, movers, settings, executor);
  // In each pass the joints come last, since a contact may give a little and they may not.
  for (std::uint32_t substep = 0; substep < settings.substeps; ++substep) {
    joints.set_substep(substep);
    movers.accelerate(substep == 0, executor);
    if (substep == 0) {
      for_each_colour(executor, [&](std::size_t first, std::size_t count) { contacts_.start(world, first, count); });
      footprints_.load(world, colouring_, contacts_, settings.dt);
      rollers_.warm_start();
    }
    if (colouring_.batch_count() > 0) joints.run(JointPass::warm_start, executor);
    for_each_colour(executor,
                    [&](std::size_t first, std::size_t count) { contacts_.run(BatchPass::push, first, count); });
    joints.run(JointPass::push, executor);
    movers.travel(settings.dt / settings.substeps, executor);
    contacts_.set_time((substep + 0.5) * settings.dt / settings.substeps);
    for_each_colour(executor, [&](std::size_t first, std::size_t count) {
      if (substep + 1 < settings.substeps) return contacts_.run(BatchPass::relax, first, count);
      contacts_.finish(world, pushed_, first, count);
    });
    footprints_.solve();
    rollers_.solve(contacts_);
    joints.run(JointPass::relax, executor);
  }
  footprints_.store(world, settings);
  rollers_.store(world, settings);
}

void Solver::forget(const WorldData& world) {
  grow_to(pushed_, world.patches.slot_count());
  if (!world.awake.empty()) std::ranges::fill(pushed_, 0);
}

void Solver::for_each_colour(const Executor& executor, FunctionRef<void(std::size_t, std::size_t)> visit) const {
  const std::size_t threads = executor.concurrency();
  // One thread need not stop between colours, since the first batch of each waits.
  if (threads <= 1 && colouring_.batch_count() > 0) return visit(0, colouring_.batch_count());
  for (const Colouring::Colour& colour : colouring_.colours()) {
    const std::size_t chunk =
        colour.in_order ? colour.count : std::max(least_batches, colour.count / (2 * threads) + 1);
    for_each_range(executor, colour.count, chunk,
                   [&](std::size_t first, std::size_t end) { visit(colour.first + first, end - first); });
  }
}

}  // namespace impinge::detail
