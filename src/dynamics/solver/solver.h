#pragma once

#include <span>
#include <vector>

#include "dynamics/contacts/contact_solver.h"
#include "dynamics/contacts/footprints.h"
#include "dynamics/contacts/rolling_resistance.h"
#include "dynamics/joints/joint_solver.h"

namespace impinge::detail {

/// Solves the constraints of one step, of all kinds. It holds nothing from one step to the next but buffers.
class Solver {
 public:
  /// Solves one tier, whose `settings` these are. `constraints` are sorted by kind, and `joints` has arranged its own.
  /// It leaves the new velocities and travels in `movers`.
  void solve(WorldData& world, std::size_t tier, std::span<const Constraint> constraints, JointSolver& joints,
             Movers& movers, const StepSettings& settings, const Executor& executor);

  /// The normal impulse on each patch since `forget`.
  std::span<const double> pushed() const { return pushed_; }
  void forget(const WorldData& world);

 private:
  /// Calls `visit(first, count)` for runs of batches, one colour after another.
  void for_each_colour(const Executor& executor, FunctionRef<void(std::size_t, std::size_t)> visit) const;

  Colouring colouring_;
  ContactSolver contacts_;
  Footprints footprints_;
  RollingResistance rollers_;
  std::vector<double> pushed_;
};

}  // namespace impinge::detail
