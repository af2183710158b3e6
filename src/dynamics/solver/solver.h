#pragma once

#include <array>
#include <span>
#include <vector>

#include "dynamics/contacts/contact_solver.h"

namespace impinge::detail {

/// Solves the constraints of one step, of all kinds. It holds nothing from one step to the next but buffers.
class Solver {
 public:
  /// `constraints` are sorted by kind. It leaves the new velocities and travels in `movers`. `settings` has
  /// `refinement` times the usual sub-steps.
  void solve(WorldData& world, std::span<const Constraint> constraints, Movers& movers, const StepSettings& settings,
             double refinement, const Executor& executor);

  /// The normal impulse on each patch since `forget`.
  std::span<const double> pushed() const { return pushed_; }
  void forget(const WorldData& world);

 private:
  void run(BatchPass pass, const Executor& executor);

  std::array<Colouring, constraint_kinds> colourings_;
  ContactSolver contacts_;
  std::vector<double> pushed_;
};

}  // namespace impinge::detail
