#pragma once

#include <algorithm>
#include <map>
#include <utility>

#include "impinge/base/triangle_mesh.h"

namespace impinge::testing {

/// Whether each edge, told by its vertices' indices, is run along as often one way as the other.
inline bool is_watertight(const TriangleMesh& mesh) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> balance;
  for (const TriangleIndices& t : mesh.triangles) {
    for (std::size_t i = 0; i < 3; ++i) balance[std::minmax(t[i], t[(i + 1) % 3])] += t[i] < t[(i + 1) % 3] ? 1 : -1;
  }
  return std::all_of(balance.begin(), balance.end(), [](const auto& edge) { return edge.second == 0; });
}

inline double surface_area(const TriangleMesh& mesh) {
  double twice = 0;
  for (const TriangleIndices& t : mesh.triangles) {
    twice += length(cross(mesh.vertices[t[1]] - mesh.vertices[t[0]], mesh.vertices[t[2]] - mesh.vertices[t[0]]));
  }
  return twice / 2;
}

}  // namespace impinge::testing
