#include "clash/measure/mesh_study.h"

#include <algorithm>
#include <tuple>

#include "impinge/shape/convex_hull.h"
#include "solid/cells/polygon.h"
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

/// The convex outline of the mesh across its run, in the run's axes, by Andrew's monotone chain.
std::vector<Vec3> outline_across(const Mesh& mesh, const RunAxes& run) {
  std::vector<Vec3> points;
  points.reserve(mesh.triangles().vertices.size());
  for (const Vec3& vertex : mesh.triangles().vertices)
    points.push_back({0, dot(vertex, run.axes.y), dot(vertex, run.axes.z)});
  std::sort(points.begin(), points.end(),
            [](const Vec3& a, const Vec3& b) { return std::tie(a.y, a.z) < std::tie(b.y, b.z); });
  std::vector<Vec3> outline;
  for (int half = 0; half < 2; ++half, outline.pop_back(), std::reverse(points.begin(), points.end())) {
    const std::size_t start = outline.size();
    for (const Vec3& point : points) {
      while (outline.size() >= start + 2 &&
             cross(outline.back() - outline[outline.size() - 2], point - outline.back()).x <= 0)
        outline.pop_back();
      outline.push_back(point);
    }
  }
  // The two ends give each corner twice, a rounding error apart.
  const auto is_repeat = [&](const Vec3& a, const Vec3& b) { return length(a - b) <= mesh.data().resolution().seam; };
  outline.erase(std::unique(outline.begin(), outline.end(), is_repeat), outline.end());
  if (outline.size() > 1 && is_repeat(outline.front(), outline.back())) outline.pop_back();
  return outline;
}

/// The convex prism whose sides the mesh covers all round, as a straight duct, pipe or hollow section does.
std::optional<Mesh> prism_lined_by(const Mesh& mesh, const RunAxes& run) {
  // Rounded coordinates leave a straight duct a little short of its prism.
  constexpr double shortfall = 1e-3;
  std::vector<Vec3> outline = outline_across(mesh, run);
  if (outline.size() < 3 || mesh.kind() == MeshKind::surface) return std::nullopt;
  double sides = 0;
  for (std::size_t i = 0; i < outline.size(); ++i)
    sides += length(outline[i] - outline[(i + 1) % outline.size()]) * run.box.size().x;
  double lined = 0;
  for (std::uint32_t t = 0; t < mesh.triangles().triangles.size(); ++t) {
    const TriangleCorners corners = corners_of(mesh.triangles(), t);
    const Vec3 face = run.in_axes(area_vector(corners));
    if (std::abs(face.x) >= shortfall * length(face)) continue;
    const Range reach =
        heights_above(outline, Plane::through(run.in_axes(corners[0]), normalized(Vec3{0, face.y, face.z})));
    if (std::min(reach.high, -reach.low) <= shortfall * run.section() / 4) lined += length(face);
  }
  if (std::abs(lined - sides) > shortfall * sides) return std::nullopt;
  for (Vec3& corner : outline) corner = run.axes * Vec3{run.box.max.x, corner.y, corner.z};
  return Mesh(std::make_shared<const MeshData>(
      Solid::of_cells({prism_cell(outline, run.axes.x, run.axes.x * run.box.size().x)}), MeshKind::closed,
      mesh.options(), mesh.data().resolution()));
}

}  // namespace

std::optional<Mesh> hull_mesh(std::vector<Vec3> points) {
  const Result<ConvexHull> hull = ConvexHull::create(std::move(points));
  const Result<Mesh> mesh = hull ? Mesh::create(hull->triangles()) : hull.error();
  return mesh && mesh->kind() != MeshKind::surface ? std::optional(*mesh) : std::nullopt;
}

const std::optional<Mesh>& MeshStudy::full_prism() const {
  return full_prism_.get([&] { return prism_lined_by(mesh_, axes()); });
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
