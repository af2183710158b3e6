#include "impinge/base/triangle_mesh.h"

namespace impinge {

void TriangleMesh::append(const TriangleMesh& other) {
  if (&other == this) return append(TriangleMesh(other));
  const auto first = static_cast<std::uint32_t>(vertices.size());
  vertices.insert(vertices.end(), other.vertices.begin(), other.vertices.end());
  for (const TriangleIndices& t : other.triangles) triangles.push_back({first + t[0], first + t[1], first + t[2]});
}

}  // namespace impinge
