#pragma once

#include "solid/mend/mending.h"

namespace impinge::detail {

/// Joins each shell that lies inside one of the opposite winding to it, as its cavity. Any other shell is solid,
/// however it is wound, and is turned outward. The shells come with signed volumes.
void nest_cavities(MendedMesh& mended, double seam);

}  // namespace impinge::detail
