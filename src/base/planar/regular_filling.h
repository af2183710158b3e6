#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/planar/vec2.h"
#include "impinge/base/triangle_mesh.h"

namespace impinge::detail::planar {

/// Tries a fixed pattern of triangles that suits most polygons in a model: a convex outline, or the end of a tube.
/// If every triangle is anticlockwise, and higher than `least_height`, they fill the polygon exactly and are appended.
/// The other arguments are those of `triangulate`.
bool fill_regularly(std::span<const Vec2> points, std::span<const std::uint32_t> ring_ends, double least_height,
                    std::vector<TriangleIndices>& triangles);

}  // namespace impinge::detail::planar
