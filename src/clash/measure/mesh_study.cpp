#include "clash/measure/mesh_study.h"

#include <algorithm>

#include "impinge/shape/convex_hull.h"
#include "solid/cells/solid_of_mesh.h"

namespace impinge::detail {
namespace {

bool is_capped(const MeshData& mesh, const Shell& shell) {
  const std::size_t given = mesh.triangles().triangles.size();
  return std::any_of(shell.triangles.begin(), shell.triangles.end(), [&](std::uint32_t t) { return t >= given; });
}

bool has_own_caps(const MeshData& mesh) {
  return mesh.parts().empty() && !mesh.starts_from_cells() && mesh.kind() == MeshKind::mended &&
         mesh.boundary().triangles.size() > mesh.triangles().triangles.size();
}

void add_capped_boxes(const MeshData& mesh, std::vector<Aabb>& boxes) {
  for (const Mesh& part : mesh.parts()) add_capped_boxes(part.data(), boxes);
  if (!has_own_caps(mesh)) return;
  for (const Shell& shell : mesh.mended()->shells) {
    if (is_capped(mesh, shell)) boxes.push_back(shell.bounds);
  }
}

void add_uncapped(const MeshData& mesh, std::vector<Solid>& solids) {
  for (const Mesh& part : mesh.parts()) add_uncapped(part.data(), solids);
  if (!has_own_caps(mesh)) {
    if (mesh.parts().empty()) solids.push_back(mesh.solid());
    return;
  }
  const auto is_given = [&](std::uint32_t triangle) { return triangle < mesh.triangles().triangles.size(); };
  const auto mended = std::make_shared<MendedMesh>(*mesh.mended());
  std::erase_if(mended->shells, [&](const Shell& shell) {
    if (!is_capped(mesh, shell)) return false;
    std::copy_if(shell.triangles.begin(), shell.triangles.end(), std::back_inserter(mended->loose), is_given);
    return true;
  });
  solids.push_back(solid_of(mended, mesh.resolution()));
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
    // Rounded coordinates leave a straight duct a little short of its hull.
    const std::optional<Mesh> hull = hull_mesh(mesh_.triangles().vertices);
    return hull && hollow->filled.data().volume() >= 0.999 * hull->data().volume() ? *hull : hollow->filled;
  });
}

const std::vector<Aabb>& MeshStudy::capped_boxes() const {
  return capped_boxes_.get([&] {
    std::vector<Aabb> boxes;
    add_capped_boxes(mesh_.data(), boxes);
    return boxes;
  });
}

const Solid& MeshStudy::uncapped() const {
  if (capped_boxes().empty()) return mesh_.data().solid();
  return uncapped_.get([&] {
    std::vector<Solid> solids;
    add_uncapped(mesh_.data(), solids);
    std::vector<const Solid*> parts;
    parts.reserve(solids.size());
    for (const Solid& solid : solids) parts.push_back(&solid);
    return Solid::united(parts);
  });
}

}  // namespace impinge::detail
