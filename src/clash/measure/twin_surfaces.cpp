#include "clash/measure/twin_surfaces.h"

#include <algorithm>

#include "solid/cells/polygon.h"

namespace impinge::detail {
namespace {

bool lies_on(const TriangleMesh& mesh, const Pose& mesh_in_other, const TriangleTree& other, double share,
             double margin) {
  const auto is_on = [&](const Vec3& point) { return other.closest_point(to_world(mesh_in_other, point), margin); };
  double area = 0;
  double covered = 0;
  for (std::uint32_t t = 0; t < mesh.triangles.size(); ++t) {
    const TriangleCorners corners = corners_of(mesh, t);
    const double own = length(area_vector(corners));
    area += own;
    if (is_on(mean_of(corners)) && std::all_of(corners.begin(), corners.end(), is_on)) covered += own;
  }
  return area > 0 && covered >= share * area;
}

}  // namespace

bool are_twin_surfaces(const MeshData& a, const MeshData& b, const Pose& b_in_a, double share, double margin) {
  return a.kind() == MeshKind::surface && b.kind() == MeshKind::surface &&
         lies_on(b.triangles(), b_in_a, a.tree(), share, margin) &&
         lies_on(a.triangles(), inverse(b_in_a), b.tree(), share, margin);
}

}  // namespace impinge::detail
