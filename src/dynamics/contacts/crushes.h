#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/continuous/paths.h"
#include "dynamics/solver/tiers.h"

namespace impinge::detail {

/// A crush is a kinematic body that presses a row of dynamic ones against one that cannot give way. No impulses solve
/// that, so the kinematic body must wait, as a stalled motor does. It keeps its velocity. This holds only buffers.
class Crushes {
 public:
  /// Notes the velocities and impulses of the islands that kinematic bodies drive, before any changes.
  void begin(const WorldData& world, std::span<const std::uint32_t> awake, std::span<const Constraint> constraints,
             Tiers& tiers);

  /// After the solver, whose impulses by patch are `pushed`. If some body was crushed, this slows the kinematic ones
  /// down, puts back what `begin` noted, and returns true: the caller must then solve again and call `release`.
  bool stall(WorldData& world, const Paths& paths, std::span<const double> pushed);

  /// Gives the stalled bodies their velocities back, and leaves their paths short.
  void release(WorldData& world, Paths& paths);

 private:
  struct Speeds {
    std::uint32_t body = 0;
    Vec3 velocity, angular_velocity;
  };

  struct Link {
    Constraint contact;
    std::uint32_t island = 0;
    std::array<double, 4> normal_impulses{};
    Vec3 friction_impulse, rolling_impulse;
    double twist_impulse = 0;

    // From the solver's answer.
    Vec3 normal;
    double depth = 0, growth = 0, speed = 0, closing = 0, room = 0;
    bool is_deep = false;  ///< twice as much as it can bear
  };

  /// From a kinematic body up to some dynamic one.
  struct Row {
    Vec3 direction;
    double speed = 0;   ///< of the kinematic body; 0 if there is no such row
    double growth = 0;  ///< of the sum of the depths
    double gaps = 0;
    double room = Aabb::unbounded;  ///< how much deeper its tightest contact may get
    bool is_deep = false;
    double closing = 0;  ///< the sum of the speeds at which its contacts still close, at the end of the step
  };

  double free_share_of(const WorldData& world, std::uint32_t driver);

  std::vector<Speeds> members_, stalled_;
  std::vector<Link> links_;
  std::vector<const Link*> strained_;  // those that bear a load, in islands with one that is too deep
  std::vector<Row> rows_;              // by body index
  IndexSet islands_, drivers_;
};

}  // namespace impinge::detail
