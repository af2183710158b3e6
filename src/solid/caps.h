#pragma once

#include <cstdint>
#include <vector>

#include "impinge/base/triangle_mesh.h"

namespace impinge {

/// An edge that the triangles run along once more from `from` to `to` than back.
struct OpenEdge {
  std::uint32_t from;
  std::uint32_t to;
};

struct Caps {
  std::vector<TriangleIndices> triangles;
  double bent_area = 0;  ///< of the caps whose rims are not flat
};

/// The triangles that close the rims which `open` form.
Caps cap_rims(const std::vector<Vec3>& vertices, std::vector<OpenEdge> open, double seam);

}  // namespace impinge
