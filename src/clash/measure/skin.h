#pragma once

#include "query/cells/overlap_region.h"

// A skin is the thin overlap of a tight fit, such as a pipe a hair too large for its sleeve. No short move frees the
// pair, so its depth is large, yet neither is driven into the other.
namespace impinge::detail {

/// Whether the overlap anywhere spans a sheet of either solid from face to face. Only sheets up to `limit` thick are
/// looked for, since a thicker one would make the overlap that thick too.
bool takes_whole_thickness(const SolidPair& pair, const OverlapRegion& region, double limit);

/// How deep a convex cell of one solid is in a convex cell of the other, at most. In a tight fit that is only the lap
/// at a wall, or across a corner; a thin rod in a slab is as deep as it was driven, whatever holes the slab has.
double deepest_penetration(SolidPair& pair);

bool is_convex(const MeshData& mesh);

}  // namespace impinge::detail
