#pragma once

#include <span>
#include <vector>

#include "solid/cells/cell.h"

namespace impinge::detail {

/// The facets of `b - a`: moving `a` by `t` makes the two overlap exactly when `t` is behind them all. Each is placed
/// by the cells' own vertices, so one too many does no harm.
std::vector<Plane> minkowski_facets(const Cell& a, const Cell& b);

/// How far `move` is behind the nearest of `facets`, which is the depth of that pair of cells. It stops early, with
/// some value no more than `enough`, once the depth is known to be that small.
inline double depth_within(std::span<const Plane> facets, const Vec3& move, double enough = -Aabb::unbounded) {
  double depth = Aabb::unbounded;
  for (const Plane& facet : facets) {
    depth = std::min(depth, -facet.height(move));
    if (depth <= enough) break;
  }
  return depth;
}

/// Whether two cells come within `gap` of each other.
bool cells_touch(const Cell& a, const Cell& b, double gap);

/// The shortest move that brings `a` into contact with `b`; zero if they overlap.
Vec3 move_to_touch(const Cell& a, const Cell& b, double rounding);

/// A point that `b` shares with `a` moved by `move`, which must touch or nearly so.
Vec3 touching_point(const Cell& a, const Cell& b, const Vec3& move, double rounding);

}  // namespace impinge::detail
