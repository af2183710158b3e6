#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/solver/constraint.h"
#include "world/world_data.h"

namespace impinge::detail {

/// Finds the contacts with an edge that lies flush in the ground that a body is on, where one tile of a floor meets the
/// next. The tile has that edge, but the floor has not. It holds only buffers.
class Seams {
 public:
  /// Sets their size to 0, and forgets their impulses.
  void smooth(WorldData& world, std::span<Constraint> constraints);

 private:
  std::vector<std::uint64_t> grounded_;  // a body in the high half, and its constraint with the ground in the low
};

}  // namespace impinge::detail
