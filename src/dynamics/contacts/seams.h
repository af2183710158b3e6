#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/continuous/paths.h"
#include "dynamics/solver/constraint.h"
#include "world/world_data.h"

namespace impinge::detail {

/// A lip lower than this share of the pair's margin is flush.
inline constexpr double flush_share = 0.02;

/// Keeps a contact from the solver for this step: its size becomes 0, and its impulses are forgotten.
void leave_out(WorldData& world, Constraint& contact);

/// Finds the contacts with an edge that lies flush in the ground that a body is on, where one tile of a floor meets the
/// next. The tile has that edge, but the floor has not. It holds only buffers.
class Seams {
 public:
  /// Leaves them out, or gives them the floor's normal.
  void smooth(WorldData& world, std::span<Constraint> constraints);

  /// The same where a tile is a dynamic body of its own, such as a pallet. It serves level ground outside large heaps.
  void smooth_loose_tiles(WorldData& world, std::span<Constraint> constraints, std::span<const Crowding> crowding,
                          const Vec3& gravity);

 private:
  void smooth_grounded(WorldData& world, std::span<Constraint> constraints);

  std::vector<std::uint64_t> grounded_;  // a body in the high half, and its constraint with the ground in the low
  std::vector<std::uint32_t> grounds_;   // by body: the one piece that it is on; none between steps
};

}  // namespace impinge::detail
