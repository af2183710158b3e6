// The walls of a bore are the faces that look at other faces of the same mesh. Mending closes them into a solid.
#include "clash/measure/bore.h"

#include "impinge/solid/booleans.h"
#include "solid/cells/polygon.h"
#include "solid/mesh_data.h"

namespace impinge::detail {
namespace {

/// A bore spans at least this share of its element's diagonal, which a bolt hole or a web opening does not.
constexpr double least_span = 0.5;

bool is_one_cell(const Solid& solid) { return solid.members().size() == 1 && solid.block(0).cells().cells.size() == 1; }

TriangleMesh inward_faces(const MeshData& mesh) {
  const TriangleMesh& boundary = mesh.boundary();
  const TriangleTree& tree = mesh.tree();
  const std::size_t given = mesh.triangles().triangles.size();
  TriangleMesh faces{boundary.vertices, {}};
  for (std::uint32_t t = 0; t < given; ++t) {
    const Vec3 normal = tree.normal(t);
    if (normal == Vec3{}) continue;
    const Vec3 origin = mean_of(tree.corners(t)) + normal * (2 * mesh.resolution().seam);
    const std::optional<TriangleHit> hit = tree.closest_hit(origin, normal);
    if (hit && hit->front) faces.triangles.push_back(boundary.triangles[t]);
  }
  return faces;
}

}  // namespace

std::optional<Bore> find_bore(const Mesh& mesh) {
  const MeshData& data = mesh.data();
  if (mesh.kind() == MeshKind::surface || is_one_cell(data.solid())) return std::nullopt;
  const TriangleMesh walls = inward_faces(data);
  if (walls.triangles.empty()) return std::nullopt;

  const MendedMesh closed = mend(walls, data.resolution());
  TriangleMesh hollow{closed.mesh.vertices, {}};
  double wall_area = 0;
  double end_area = 0;
  for (const Shell& shell : closed.shells) {
    if (length(shell.bounds.size()) < least_span * length(mesh.bounds().size())) continue;
    for (const std::uint32_t t : shell.triangles) {
      hollow.triangles.push_back(closed.mesh.triangles[t]);
      (t < walls.triangles.size() ? wall_area : end_area) += length(area_vector(corners_of(closed.mesh, t)));
    }
  }
  const Result<Mesh> solid = Mesh::create(std::move(hollow), mesh.options());
  if (!solid) return std::nullopt;
  return Bore{*unite(std::array{mesh, *solid}), end_area / wall_area};
}

}  // namespace impinge::detail
