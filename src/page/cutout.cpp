// Clips polygons to a union of boxes, by a BSP whose planes are the boxes' own faces (Fuchs, Kedem and Naylor, "On
// visible surface generation by a priori tree structures", 1980).

#include "page/cutout.h"

#include <array>
#include <optional>

#include "solid/cells/polygon.h"

namespace impinge::detail {
namespace {

// Too little to see, and more than the rounding of a cut, so that no face cuts the same piece twice.
constexpr double cut_margin = 1e-6;

/// A face of `box` that has parts of `bounds` on both sides.
std::optional<Plane> face_through(const Aabb& box, const Aabb& bounds) {
  constexpr std::array axes{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};
  for (std::size_t k = 0; k < 3; ++k) {
    for (const double at : {box.min[k], box.max[k]}) {
      if (bounds.min[k] + cut_margin < at && at < bounds.max[k] - cut_margin) return Plane{axes[k], at};
    }
  }
  return std::nullopt;
}

}  // namespace

bool Cutout::holds(const Aabb& box) const {
  return !tree_.for_each_overlap(box, [&](std::uint32_t i) { return !inflated(boxes_[i], cut_margin).contains(box); });
}

/// Returns whether that is the whole polygon, which then stays in one piece.
bool Cutout::add_inner_parts(std::span<const Vec3> polygon, TriangleMesh& parts) const {
  Aabb bounds;
  for (const Vec3& corner : polygon) bounds.add(corner);
  const auto first = static_cast<std::uint32_t>(parts.vertices.size());
  if (!holds(bounds)) {
    // The box nearest the middle cuts, which keeps the recursion shallow.
    std::optional<Plane> cut;
    double least = Aabb::unbounded;
    tree_.for_each_overlap(bounds, [&](std::uint32_t i) {
      const double away = length(boxes_[i].centre() - bounds.centre());
      if (away >= least || !overlaps(inflated(boxes_[i], -cut_margin), bounds)) return true;
      if (const std::optional<Plane> face = face_through(boxes_[i], bounds)) {
        cut = face;
        least = away;
      }
      return true;
    });
    if (!cut) return false;
    const std::size_t triangles = parts.triangles.size();
    bool whole = true;
    for (const Plane& side : {*cut, cut->flipped()}) {
      std::vector<Vec3> half;
      append_clipped(polygon, side, 0, half);
      // Rounding must not leave a corner beyond the face: that piece would be cut there again.
      for (Vec3& corner : half) corner -= side.normal * std::max(0.0, side.height(corner));
      whole = add_inner_parts(half, parts) && whole;
    }
    if (!whole) return false;
    parts.vertices.resize(first);
    parts.triangles.resize(triangles);
  }
  parts.vertices.insert(parts.vertices.end(), polygon.begin(), polygon.end());
  for (std::uint32_t i = 2; i < polygon.size(); ++i) parts.triangles.push_back({first, first + i - 1, first + i});
  return true;
}

TriangleMesh Cutout::part_of(const Element& element) const {
  TriangleMesh parts;
  if (tree_.for_each_overlap(transformed(element.mesh.bounds(), element.pose), [](std::uint32_t) { return false; })) {
    return parts;
  }
  const TriangleMesh& mesh = element.mesh.triangles();
  const auto placed = [&](std::uint32_t vertex) { return to_world(element.pose, mesh.vertices[vertex]); };
  for (const auto& [i, j, k] : mesh.triangles) add_inner_parts(std::array{placed(i), placed(j), placed(k)}, parts);
  return parts;
}

}  // namespace impinge::detail
