#include "clash/measure/mesh_study.h"

#include <algorithm>

#include "clash/measure/skin.h"
#include "impinge/shape/convex_hull.h"
#include "solid/cells/solid_of_mesh.h"

namespace impinge::detail {
namespace {

/// Adds the mesh's solids without their caps, and returns whether it had any.
bool add_uncapped(const MeshData& mesh, std::vector<Solid>& solids) {
  bool has_caps = false;
  for (const Mesh& part : mesh.parts()) has_caps |= add_uncapped(part.data(), solids);
  if (!mesh.parts().empty()) return has_caps;
  if (mesh.starts_from_cells() || mesh.boundary().triangles.size() == mesh.triangles().triangles.size()) {
    solids.push_back(mesh.solid());
    return false;
  }
  const auto is_given = [&](std::uint32_t triangle) { return triangle < mesh.triangles().triangles.size(); };
  const auto mended = std::make_shared<MendedMesh>(mend(mesh.triangles(), mesh.resolution()));
  std::erase_if(mended->shells, [&](const Shell& shell) {
    if (std::all_of(shell.triangles.begin(), shell.triangles.end(), is_given)) return false;
    std::copy_if(shell.triangles.begin(), shell.triangles.end(), std::back_inserter(mended->loose), is_given);
    return true;
  });
  solids.push_back(solid_of(mended, mesh.resolution()));
  return true;
}

}  // namespace

std::optional<Mesh> hull_mesh(std::vector<Vec3> points) {
  const Result<ConvexHull> hull = ConvexHull::create(std::move(points));
  const Result<Mesh> mesh = hull ? Mesh::create(hull->triangles()) : hull.error();
  return mesh && mesh->kind() != MeshKind::surface ? std::optional(*mesh) : std::nullopt;
}

const Mesh& MeshStudy::full() const {
  return full_.get([&] {
    const std::optional<Bore>& hollow = bore();
    if (!hollow) return mesh_;
    return is_convex(hollow->filled.data()) ? hull_mesh(mesh_.triangles().vertices).value_or(hollow->filled)
                                            : hollow->filled;
  });
}

const std::optional<Solid>& MeshStudy::uncapped() const {
  return uncapped_.get([&]() -> std::optional<Solid> {
    std::vector<Solid> solids;
    if (mesh_.kind() != MeshKind::mended || !add_uncapped(mesh_.data(), solids)) return std::nullopt;
    std::vector<const Solid*> parts;
    parts.reserve(solids.size());
    for (const Solid& solid : solids) parts.push_back(&solid);
    return Solid::united(parts);
  });
}

}  // namespace impinge::detail
