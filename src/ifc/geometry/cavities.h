#pragma once

#include <vector>

#include "ifc/geometry/record.h"
#include "ifc/geometry/shape.h"

namespace impinge::detail::ifc::geometry {

/// One item of a representation.
struct Item {
  Record source;
  Shape shape;
};

/// The shapes of `items`. One that the file winds inward, and that lies wholly in one that it winds outward, is cut out
/// of that one instead: Archicad writes each shell of a hollow solid as an item of its own.
std::vector<Shape> with_cavities_cut(std::vector<Item> items);

}  // namespace impinge::detail::ifc::geometry
