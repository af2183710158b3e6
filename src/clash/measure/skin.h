#pragma once

#include "query/cells/overlap_region.h"

namespace impinge {

/// Whether the overlap anywhere spans a sheet of either solid from face to face. Only sheets up to `limit` thick are
/// looked for, since a thicker one would make the overlap that thick too.
bool takes_whole_thickness(const SolidPair& pair, const OverlapRegion& region, double limit);

}  // namespace impinge
