#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/solver/constraint.h"
#include "world/world_data.h"

namespace impinge::detail {

/// A lip lower than this share of the pair's margin is flush.
inline constexpr double flush_share = 0.02;

/// Keeps a contact from the solver for this step: its size becomes 0, and its impulses are forgotten.
void leave_out(WorldData& world, Constraint& contact);

/// A contact of a body with what may be its ground.
struct Ride {
  std::uint32_t rider = 0;
  std::uint32_t contact = 0;  ///< its place among the constraints
};

/// Finds the contacts with an edge that lies flush in the ground that their rider is on, where one tile of a floor
/// meets the next. The tile has that edge, but the floor has not. So they are left out, or get the floor's normal.
void smooth_rides(WorldData& world, std::span<Constraint> constraints, std::span<Ride> rides);

/// Does that for ground that is not dynamic, and within compounds. It holds only buffers.
class Seams {
 public:
  void smooth(WorldData& world, std::span<Constraint> constraints);

 private:
  std::vector<Ride> rides_;
  std::vector<std::uint32_t> grounds_;  // by body: the one piece that it is on; none between steps
};

}  // namespace impinge::detail
