#pragma once

#include <vector>

#include "query/cells/solid_pair.h"
#include "solid/mesh_data.h"

namespace impinge::detail {

/// What two solids share, in A's frame.
struct OverlapRegion {
  std::vector<const CellPair*> pairs;  ///< the cells that overlap
  std::vector<Cell> cells;             ///< those with volume share none, and come first, largest first
  std::size_t solid_cells = 0;         ///< how many have volume; the rest are pieces of surface
  double volume = 0;
  Vec3 point;                                ///< inside it
  double thickness_limit = Aabb::unbounded;  ///< no ball with a larger diameter fits in it
  Resolution resolution;

  std::span<const Cell> with_volume() const { return std::span(cells).first(solid_cells); }
};

/// It has no cells if the solids do not overlap.
OverlapRegion overlap_region(SolidPair& pair);

/// A thickness as small as `doubt_below` is returned only after a thorough search.
SolidSize size_of(const OverlapRegion& region, double doubt_below = 0);

}  // namespace impinge::detail
