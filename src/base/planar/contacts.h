#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/planar/vec2.h"
#include "impinge/base/triangle_mesh.h"

namespace impinge::detail::planar {

/// Indices of points: an anticlockwise outline and then its holes, which stop at `ends`.
struct IndexedPolygon {
  std::vector<std::uint32_t> corners;
  std::vector<std::uint32_t> ends;
};

/// Redraws a polygon whose rings touch, at corners or along sides, as polygons whose rings do not touch each other.
/// Triangles of no area are appended to join the old sides to the new. The other arguments are those of `triangulate`,
/// and points within `slack` touch. The time is quadratic.
std::vector<IndexedPolygon> resolve_contacts(std::span<const Vec2> points, std::span<const std::uint32_t> ring_ends,
                                             double slack, std::vector<TriangleIndices>& triangles);

}  // namespace impinge::detail::planar
