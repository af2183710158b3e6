#pragma once

#include <cstdint>

#include "impinge/base/result.h"
#include "impinge/base/triangle_mesh.h"
#include "impinge/shape/shape.h"

namespace impinge {

/// How `triangles_of` treats what has no triangles of its own.
struct TriangleOptions {
  /// The sides of a full circle, from 4 to 1024, rounded up to a multiple of 4. The balls of a large point cloud get
  /// fewer, down to 4, so as to stay within a million triangles.
  std::uint32_t segments = 32;

  double plane_size =
      100;  ///< a half-space gives a square with sides this many metres long, about its nearest point to the origin
};

/// The surface of any shape in its own frame, for drawing or export. Triangles run anticlockwise as seen from outside,
/// and the vertices of a curved shape lie on it. A mesh gives its triangles as given, a height field its top, and a
/// compound those of all its parts. A ray, or a hull that is a segment or a point, gives its ends and no triangle.
/// Fails for a shape or an option that is not valid, or for more than 2^28 triangles.
Result<TriangleMesh> triangles_of(const Shape& shape, const TriangleOptions& options = {});

}  // namespace impinge
