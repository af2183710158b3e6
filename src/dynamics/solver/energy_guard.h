#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/continuous/paths.h"
#include "dynamics/solver/tiers.h"

namespace impinge::detail {

/// Sees to it that no island ends a step with more kinetic energy than it had, plus the work of the forces on it.
///
/// The solver holds each lever still for a step, and a body that waits at an obstacle has still felt a whole step of
/// gravity. Both can add energy when a body turns or falls far for its size. It holds only buffers.
class EnergyGuard {
 public:
  /// Before any velocity changes. It leaves alone the islands that are driven or powered.
  void begin(const WorldData& world, std::span<const std::uint32_t> awake, Tiers& tiers, const StepSettings& settings);

  /// Before the bodies move: cuts the paths of small bodies that would climb higher than their energy can take them.
  void shorten(const WorldData& world, Paths& paths);

  /// After the bodies have moved. An island that leans on nothing keeps its momentum.
  void finish(WorldData& world);

 private:
  struct Member {
    std::uint32_t body = 0;
    std::uint32_t island = 0;
    Vec3 force, torque;
    double energy = 0;  ///< kinetic, at the start
    double unpaid = 0;  ///< the work of its rise, beyond that
  };

  struct Account {
    double allowed = 0;
    double slack = 0;  ///< for joints, unless a body had to wait and so felt more of its weight than it should
    double work = 0;
    double energy = 0;
    double mass = 0;
    Vec3 momentum;
    bool is_grounded = false;
    bool is_coarse = false;  ///< some body of it is
    bool has_joints = false;

    double excess() const;
  };

  void excuse_lift(const WorldData& world, Member& member);

  std::vector<Member> members_;
  std::vector<Account> accounts_;  // by the body that names the island
};

}  // namespace impinge::detail
