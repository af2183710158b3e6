#pragma once

#include "solid/cells/cell_cutter.h"
#include "support/random.h"

namespace impinge::testing {

using namespace detail;

inline Cell random_cell(Random& random, bool flat) {
  std::vector<Plane> planes(static_cast<std::size_t>(random.integer(0, 12)));
  for (Plane& plane : planes) plane = {random.direction(), random.uniform(0.2, 1)};
  const Cell blank = flat ? polygon_cell(std::array<Vec3, 3>{{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}}, {0, 0, 1})
                          : box_cell({{-1, -1, -1}, {1, 1, 1}});
  const Mat3 rotation = to_matrix(random.rotation());
  return moved(CellCutter(1e-12, 0).intersect(blank, planes), rotation, random.point(0.5));
}

}  // namespace impinge::testing
