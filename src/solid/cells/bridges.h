#pragma once

#include "solid/cells/solid.h"

namespace impinge::detail {

/// `solid`, followed by one more block for each of its own, with a bridge for every wall between two cells: a cell that
/// lies astride the wall, and within the two. A surface that lies on such a wall overlaps neither cell, yet is inside
/// the solid.
Solid with_bridges(const Solid& solid);

}  // namespace impinge::detail
