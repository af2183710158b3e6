// The run is the least eigenvector of the area-weighted covariance of the normals, found by power iteration.
#include "clash/measure/run_axes.h"

#include "solid/cells/polygon.h"
#include "solid/mend/winding.h"

namespace impinge::detail {
namespace {

/// The eigenvector of the largest eigenvalue. Squaring 24 times parts eigenvalues that differ by a millionth.
Vec3 dominant_direction(Mat3 symmetric) {
  for (int i = 0; i < 24; ++i) {
    symmetric = symmetric * (1 / (symmetric.x.x + symmetric.y.y + symmetric.z.z));
    symmetric = symmetric * symmetric;
  }
  std::size_t longest = 0;
  for (std::size_t k = 1; k < 3; ++k) longest = length(symmetric[k]) > length(symmetric[longest]) ? k : longest;
  return normalized(symmetric[longest], {1, 0, 0});
}

}  // namespace

RunAxes run_axes(const TriangleMesh& mesh) {
  Mat3 unfaced = Mat3::diagonal({});
  Vec3 largest_face;
  for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    const Vec3 face = area_vector(corners_of(mesh, t));
    const Vec3 normal = normalized(face, {});
    unfaced = unfaced + (Mat3{} - Mat3{normal * normal.x, normal * normal.y, normal * normal.z}) * length(face);
    if (length(face) > length(largest_face)) largest_face = face;
  }
  const Vec3 run = length(largest_face) > 0 ? dominant_direction(unfaced) : Vec3{1, 0, 0};
  const Vec3 across = normalized(cross(run, largest_face), perpendicular(run));
  RunAxes result{{run, across, cross(run, across)}};
  for (const TriangleIndices& triangle : mesh.triangles) {
    for (const std::uint32_t corner : triangle) result.box.add(result.in_axes(mesh.vertices[corner]));
  }
  return result;
}

}  // namespace impinge::detail
