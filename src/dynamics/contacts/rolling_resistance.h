#pragma once

#include <vector>

#include "dynamics/contacts/contact_solver.h"

namespace impinge::detail {

/// A torque against the relative spin at a contact, of at most a length times its load. It holds only buffers.
class RollingResistance {
 public:
  /// Takes the contacts of `colouring` that have any.
  void load(const WorldData& world, const Colouring& colouring, Movers& movers, const StepSettings& settings);
  void warm_start();

  /// After a pass has set the loads.
  void solve(const ContactSolver& contacts);

  void store(WorldData& world, const StepSettings& settings) const;

 private:
  struct Roller {
    std::uint32_t patch = 0;
    std::size_t batch = 0, lane = 0;
    std::uint32_t a = 0, b = 0;  ///< slots
    double lever = 0;
    double mass = 0;  ///< the least about any axis, so that the torque stays against the spin
    Vec3 impulse;     ///< on B, in one sub-step
  };

  void apply(const Roller& roller, const Vec3& impulse);

  std::vector<Roller> rollers_;
  BatchContext bodies_;
};

}  // namespace impinge::detail
