#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "impinge/base/vec3.h"

namespace impinge {

/// Three indices into a list of vertices, anticlockwise as seen from outside.
using TriangleIndices = std::array<std::uint32_t, 3>;

/// Plain triangles, with nothing checked or derived. `Mesh` makes a shape of them.
struct TriangleMesh {
  std::vector<Vec3> vertices;              ///< in metres
  std::vector<TriangleIndices> triangles;  ///< each by the places of its corners in `vertices`

  /// Adds the triangles of `other`, sharing no vertex with those already here.
  void append(const TriangleMesh& other);

  /// Equal in every field.
  friend bool operator==(const TriangleMesh&, const TriangleMesh&) = default;
};

}  // namespace impinge
