#include <numeric>

#include "base/tolerances.h"
#include "shape/hull_data.h"

namespace impinge::detail {
namespace {

using ListPerVertex = std::vector<std::vector<std::uint32_t>>;

bool has_index(const std::vector<std::uint32_t>& list, std::uint32_t index) {
  return std::find(list.begin(), list.end(), index) != list.end();
}

IndexLists neighbours_in(const TriangleMesh& mesh) {
  ListPerVertex lists(mesh.vertices.size());
  for (const TriangleIndices& t : mesh.triangles) {
    for (std::size_t i = 0; i < 3; ++i) lists[t[i]].insert(lists[t[i]].end(), {t[(i + 1) % 3], t[(i + 2) % 3]});
  }
  if (mesh.vertices.size() == 2) lists = {{1}, {0}};
  IndexLists neighbours;
  for (std::vector<std::uint32_t>& list : lists) {
    std::sort(list.begin(), list.end());
    list.erase(std::unique(list.begin(), list.end()), list.end());
    neighbours.push_back(list);
  }
  return neighbours;
}

std::vector<std::uint32_t> thinned_outline(const std::vector<std::uint32_t>& outline) {
  if (outline.size() <= HullFaces::max_corners) return outline;
  std::vector<std::uint32_t> kept(HullFaces::max_corners);
  for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = outline[i * outline.size() / kept.size()];
  return kept;
}

/// Grows each face from its largest triangle, whose plane is the best known.
class FaceGrower {
 public:
  explicit FaceGrower(const HullSurface& surface) : mesh_(surface.mesh), faces_at_(mesh_.vertices.size()) {
    faces_.neighbours = neighbours_in(mesh_);
    slack_ = surface.widths.z > 0 ? tolerance::hull_face * surface.widths.z : Aabb::unbounded;
  }

  HullFaces grow() && {
    std::vector<Vec3> areas;
    for (const TriangleIndices& t : mesh_.triangles) {
      areas.push_back(cross(mesh_.vertices[t[1]] - mesh_.vertices[t[0]], mesh_.vertices[t[2]] - mesh_.vertices[t[0]]));
    }
    std::vector<std::size_t> order(areas.size());
    std::iota(order.begin(), order.end(), 0);
    std::stable_sort(order.begin(), order.end(),
                     [&](std::size_t a, std::size_t b) { return length_squared(areas[a]) > length_squared(areas[b]); });
    for (const std::size_t i : order) {
      // A flat hull has two faces, whatever the rounding of its slivers says.
      if (slack_ == Aabb::unbounded && faces_.normals.size() == 2) break;
      if (length_squared(areas[i]) > 0 && !is_covered(mesh_.triangles[i], areas[i])) {
        add_face(mesh_.triangles[i], normalized(areas[i]));
      }
    }
    for (const std::vector<std::uint32_t>& list : faces_at_) faces_.faces_at.push_back(list);
    return std::move(faces_);
  }

 private:
  bool is_covered(const TriangleIndices& t, const Vec3& area) const {
    return std::any_of(faces_at_[t[0]].begin(), faces_at_[t[0]].end(), [&](std::uint32_t face) {
      const bool same_side = slack_ < Aabb::unbounded || dot(faces_.normals[face], area) > 0;
      return same_side && has_index(faces_at_[t[1]], face) && has_index(faces_at_[t[2]], face);
    });
  }

  void add_face(const TriangleIndices& seed, const Vec3& normal) {
    const auto face = static_cast<std::uint32_t>(faces_.normals.size());
    std::vector<std::uint32_t> members(seed.begin(), seed.end());
    for (const std::uint32_t member : members) faces_at_[member].push_back(face);
    for (std::size_t i = 0; i < members.size(); ++i) {
      for (const std::uint32_t next : faces_.neighbours[members[i]]) {
        const bool is_member = !faces_at_[next].empty() && faces_at_[next].back() == face;
        if (is_member || std::abs(dot(normal, mesh_.vertices[next] - mesh_.vertices[seed[0]])) > slack_) continue;
        faces_at_[next].push_back(face);
        members.push_back(next);
      }
    }
    faces_.normals.push_back(normal);
    faces_.corners.push_back(thinned_outline(outline_of(mesh_.vertices, std::move(members), normal)));
  }

  const TriangleMesh& mesh_;
  ListPerVertex faces_at_;
  HullFaces faces_;
  double slack_ = 0;
};

}  // namespace

HullFaces hull_faces(const HullSurface& surface) { return FaceGrower(surface).grow(); }

}  // namespace impinge::detail
