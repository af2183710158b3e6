#pragma once

#include <array>
#include <span>

#include "dynamics/contacts/contact_solver.h"

namespace impinge::detail {

/// Solves the constraints of one step, of all kinds. It holds nothing from one step to the next but buffers.
class Solver {
 public:
  /// `constraints` are sorted by kind. It leaves the new velocities and travels in `movers`.
  void solve(WorldData& world, std::span<const Constraint> constraints, Movers& movers, const StepSettings& settings,
             const Executor& executor);

 private:
  void run(BatchPass pass, const Executor& executor);

  std::array<Colouring, constraint_kinds> colourings_;
  ContactSolver contacts_;
};

}  // namespace impinge::detail
