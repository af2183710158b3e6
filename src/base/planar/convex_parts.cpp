// Removes each diagonal that no corner needs: Hertel and Mehlhorn, "Fast triangulation of simple polygons", 1983.

#include "base/planar/convex_parts.h"

#include <algorithm>
#include <utility>
#include <vector>

namespace impinge::detail::planar {
namespace {

/// A side's place in the ring around its polygon.
struct RingSide {
  std::uint32_t before;
  std::uint32_t after;
  bool is_taken = false;
};

bool is_convex_corner(const Vec2& from, const Vec2& corner, const Vec2& to, double slack) {
  const double bend = turn(from, corner, to);
  const double margin = slack * length(to - from);
  return bend > margin || (bend >= -margin && dot(corner - from, to - corner) > 0);
}

/// One side of each inner edge. The longest come first, since the short ones make the plainest walls.
std::vector<std::pair<double, std::uint32_t>> inner_sides(const Delaunay& plane) {
  std::vector<std::pair<double, std::uint32_t>> sides;
  sides.reserve(plane.sides() / 2);
  for (std::uint32_t side = 0; side < plane.sides(); ++side) {
    if (plane.is_boundary(side) || plane.twin(side) < side) continue;
    const Vec2 along = plane.end_point(side) - plane.start_point(side);
    sides.emplace_back(-dot(along, along), side);
  }
  std::sort(sides.begin(), sides.end());
  return sides;
}

}  // namespace

// Hertel and Mehlhorn's method: an inner edge goes if the corners at both its ends stay convex.
void for_each_convex_part(const Delaunay& plane, double slack,
                          FunctionRef<void(std::span<const std::uint32_t>)> visit) {
  std::vector<RingSide> rings(plane.sides());
  for (std::uint32_t side = 0; side < rings.size(); ++side) {
    rings[side] = {Delaunay::next(Delaunay::next(side)), Delaunay::next(side)};
  }
  const auto stays_convex = [&](std::uint32_t side, std::uint32_t twin) {
    return is_convex_corner(plane.start_point(rings[side].before), plane.start_point(side),
                            plane.end_point(rings[twin].after), slack);
  };
  const auto bypass = [&](std::uint32_t side, std::uint32_t twin) {
    rings[rings[side].before].after = rings[twin].after;
    rings[rings[twin].after].before = rings[side].before;
    rings[side].is_taken = true;
  };
  for (const auto& entry : inner_sides(plane)) {
    const std::uint32_t one = entry.second;
    const std::uint32_t other = plane.twin(one);
    if (!stays_convex(one, other) || !stays_convex(other, one)) continue;
    bypass(one, other);
    bypass(other, one);
  }

  std::vector<std::uint32_t> part;
  for (std::uint32_t first = 0; first < rings.size(); ++first) {
    part.clear();
    for (std::uint32_t side = first; !std::exchange(rings[side].is_taken, true); side = rings[side].after) {
      part.push_back(side);
    }
    if (!part.empty()) visit(part);
  }
}

}  // namespace impinge::detail::planar
