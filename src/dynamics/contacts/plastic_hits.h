#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/contacts/impulses.h"
#include "dynamics/solver/tiers.h"
#include "impinge/dynamics/step.h"

namespace impinge::detail {

/// Stops the hits with no restitution on a body that something else holds, one island at a time.
///
/// The solver would take several sub-steps to pass such a hit on, and warm-start each with an impulse that is no longer
/// needed. The striker would leave with a seventh of its speed, and a heavy one with more. It holds only buffers.
class PlasticHits {
 public:
  void make_room(const WorldData& world);

  /// Such an island is always worth solving.
  static bool is_small(const Tiers::Island& island);

  /// How many times as fast as the slowest bounce a hit must be to be worth solving its island. It may be infinite.
  static double least_speed_factor(const WorldData& world, const Constraint& hit, const Tiers::Island& island);

  /// From 0 to 1: how squarely a joint or another contact holds one of the two bodies against the hit. The solver's
  /// rebound grows with it. `normal` is the hit's, in the world frame.
  static double backing(const WorldData& world, const Constraint& hit, const Vec3& normal);

  void solve(WorldData& world, std::span<const Constraint> contacts, const Tiers::Island& island, Impulses& impulses,
             const StepSettings& settings);

 private:
  /// In each `Vec3`, x is along the normal, and y and z are along the tangents.
  struct Point {
    const Constraint* contact = nullptr;
    std::array<ImpulseRow, 3> rows;
    double friction = 0;
    Vec3 aim;  ///< the speeds to reach
    Vec3 impulse;
    Vec3 change;  ///< of the impulse, in the last pass
    Vec3 search;  ///< the conjugate direction
  };

  static void push(WorldData& world, Point& point, const Vec3& impulse, Impulses& impulses);
  static double relax(WorldData& world, Point& point, Impulses& impulses);

  std::vector<Point> points_;
};

}  // namespace impinge::detail
