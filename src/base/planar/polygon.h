#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/planar/vec2.h"
#include "impinge/base/triangle_mesh.h"

namespace impinge::detail::planar {

/// Positive if the ring is anticlockwise.
double signed_area(std::span<const Vec2> ring);

/// Whether most of `inner` is inside `ring`.
bool encloses(std::span<const Vec2> ring, std::span<const Vec2> inner);

/// Appends anticlockwise triangles that fill a polygon. Its rings stand one after another in `points` and stop at
/// `ring_ends`: the outline, then the holes, each wound either way.
///
/// Every side of every ring becomes the side of one triangle, whatever the input, so a shell made of such faces is
/// closed. Rings that cross therefore give some backward triangles; their area is returned. Nothing is returned for
/// a polygon that is too intricate to fill within a few seconds.
std::optional<double> triangulate(std::span<const Vec2> points, std::span<const std::uint32_t> ring_ends,
                                  std::vector<TriangleIndices>& triangles);

}  // namespace impinge::detail::planar
