#include "meshing/faces.h"

#include "meshing/failure.h"

namespace impinge::detail::meshing {

void add_flat_face(const FaceLoops& loops, TriangleMesh& mesh) {
  limit_triangles(static_cast<double>(mesh.triangles.size() + loops.corners.size()));
  if (!triangulate_face(loops, mesh)) refuse("a face is too intricate to fill");
}

double signed_volume(const TriangleMesh& mesh, std::size_t first) {
  if (first >= mesh.triangles.size()) return 0;
  const Vec3 origin = mesh.vertices[mesh.triangles[first][0]];
  double sum = 0;
  for (std::size_t i = first; i < mesh.triangles.size(); ++i) {
    const TriangleIndices& t = mesh.triangles[i];
    sum += dot(mesh.vertices[t[0]] - origin, cross(mesh.vertices[t[1]] - origin, mesh.vertices[t[2]] - origin));
  }
  return sum / 6;
}

void reverse_triangles(TriangleMesh& mesh, std::size_t first) {
  for (std::size_t i = first; i < mesh.triangles.size(); ++i) std::swap(mesh.triangles[i][1], mesh.triangles[i][2]);
}

}  // namespace impinge::detail::meshing
