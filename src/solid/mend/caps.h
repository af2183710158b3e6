#pragma once

#include <cstdint>
#include <vector>

#include "impinge/base/triangle_mesh.h"

namespace impinge::detail {

/// An edge that the triangles run along once more from `from` to `to` than back.
struct OpenEdge {
  std::uint32_t from;
  std::uint32_t to;
};

/// Adds to `mesh` the triangles that close the rims which `open` form. Returns the area of those whose rims are not
/// flat.
double cap_rims(TriangleMesh& mesh, std::vector<OpenEdge> open, double seam);

}  // namespace impinge::detail
