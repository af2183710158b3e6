#pragma once

#include "solid/cells/solid.h"

namespace impinge {

/// `solid`, followed by one more block for each of its own, with a cell astride every wall between two cells. A surface
/// that lies on such a wall overlaps neither cell, yet is inside the solid.
Solid with_bridges(const Solid& solid);

}  // namespace impinge
