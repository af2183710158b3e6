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

void Solver::solve(WorldData& world, std::span<const Constraint> constraints, Movers& movers,
                   const StepSettings& settings, double refinement, const Executor& executor) {
  for (std::size_t kind = 0; kind < constraint_kinds; ++kind) {
    const auto is_own = [&](const Constraint& constraint) { return constraint.kind == ConstraintKind(kind); };
    const auto count =
        static_cast<std::size_t>(std::ranges::partition_point(constraints, is_own) - constraints.begin());
    colourings_[kind].assign(world.body_slots(), movers.bodies(), constraints.first(count));
    constraints = constraints.subspan(count);
  }
  IMPINGE_ASSERT(constraints.empty());
  contacts_.load(world, colourings_[std::size_t(ConstraintKind::contact)], movers, settings, refinement, executor);
  for (std::uint32_t substep = 0; substep < settings.substeps; ++substep) {
    movers.accelerate(substep == 0, executor);
    if (substep == 0) run(BatchPass::warm_start, executor);
    run(BatchPass::push, executor);
    movers.travel(settings.dt / settings.substeps, executor);
    contacts_.set_time((substep + 0.5) * settings.dt / settings.substeps);
    run(BatchPass::relax, executor);
  }
  contacts_.store(world, pushed_, settings, executor);
}

void Solver::forget(const WorldData& world) {
  grow_to(pushed_, world.patches.slot_count());
  if (!world.awake.empty()) std::ranges::fill(pushed_, 0);
}

void Solver::run(BatchPass pass, const Executor& executor) {
  const std::size_t threads = executor.concurrency();
  for (std::size_t kind = 0; kind < constraint_kinds; ++kind) {
    for (const Colouring::Colour& colour : colourings_[kind].colours()) {
      const bool alone = colour.in_order || threads <= 1;
      const std::size_t chunk = alone ? colour.count : std::max(least_batches, colour.count / (2 * threads) + 1);
      for_each_range(executor, colour.count, chunk, [&](std::size_t first, std::size_t end) {
        switch (ConstraintKind(kind)) {
          case ConstraintKind::contact:
            return contacts_.run(pass, colour.first + first, end - first);
        }
      });
    }
  }
}

}  // namespace impinge::detail
