#pragma once

#include <vector>

#include "query/cells/solid_pair.h"

namespace impinge::detail {

/// A plane of moves, in front of which one pair of cells or triangles is clear.
struct MoveLimit {
  Plane plane;
  double give = 0;                 ///< how far behind it a move may be, if the solids fit too tightly to leave it
  const CellPair* pair = nullptr;  ///< null for a limit that only keeps the move near where it was found
};

struct ClearingMove {
  Vec3 move;
  const CellPair* touching = nullptr;  ///< what holds the move out most squarely; null if nothing new does
  double overlap = 0;                  ///< the most that it leaves, in a fit
};

/// A move near `found` that is checked against the meshes' own triangles. `found` leaves no two cells overlapping by
/// more than their floor, and is the shortest move within `limits` that does.
///
/// That is not yet an upper bound of the depth: an error along a face's normal grows along the move by one over the
/// face's slope, and a cell may lack the tip of a knife edge. The move returned leaves no overlap at all, except in a
/// fit, where faces that are parallel but for rounding hold it from both sides. There the pair's floor is allowed.
ClearingMove clearing_move(SolidPair& pair, const Vec3& found, std::vector<MoveLimit> limits);

}  // namespace impinge::detail
