// Projected Gauss-Seidel in sub-steps (Macklin and others, "Small Steps in Physics Simulation", 2019), with soft
// constraints and a relaxing pass (Catto, "Solver2D", 2024).

#include "dynamics/solver/solver.h"

#include <algorithm>

namespace impinge::detail {
namespace {

/// More than one, for a body that hits several others at once.
constexpr int bounce_passes = 4;

/// Fewer batches than this are not worth handing to another thread.
constexpr std::size_t least_batches = 12;

}  // namespace

void Solver::solve(WorldData& world, std::span<const Constraint> constraints, Movers& movers,
                   const StepSettings& settings, const Executor& executor) {
  for (std::size_t kind = 0; kind < constraint_kinds; ++kind) {
    const auto is_own = [&](const Constraint& constraint) { return constraint.kind == ConstraintKind(kind); };
    const auto count =
        static_cast<std::size_t>(std::ranges::partition_point(constraints, is_own) - constraints.begin());
    colourings_[kind].assign(world.body_slots(), movers.bodies(), constraints.first(count));
    constraints = constraints.subspan(count);
  }
  IMPINGE_ASSERT(constraints.empty());
  contacts_.load(world, colourings_[std::size_t(ConstraintKind::contact)], movers, settings, executor);
  for (std::uint32_t substep = 0; substep < settings.substeps; ++substep) {
    movers.accelerate(substep == 0, executor);
    if (substep == 0) run(BatchPass::warm_start, executor);
    run(BatchPass::push, executor);
    movers.travel(settings.dt / settings.substeps, executor);
    run(BatchPass::relax, executor);
  }
  // A bounce is over at once, so the next step must not start from its impulse.
  contacts_.store(world, settings, executor);
  for (int pass = 0; pass < bounce_passes && contacts_.may_bounce(); ++pass) run(BatchPass::bounce, executor);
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
