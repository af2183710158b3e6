#include "solid/cells/exterior.h"

#include <algorithm>

#include "spatial/triangle_geometry.h"

namespace impinge::detail {

Exterior::Exterior(std::span<const Cell> cells, const Resolution& resolution)
    : cells_(cells), rounding_(resolution.rounding), trimmer_(resolution) {
  boxes_.reserve(cells.size());
  first_face_.reserve(cells.size());
  std::size_t faces = 0;
  for (const Cell& cell : cells) {
    boxes_.push_back(inflated(bounds_of(cell.vertices), resolution.seam));
    first_face_.push_back(faces);
    faces += cell.faces.size();
  }
  faces_.resize(faces);
  tree_ = BoxTree(boxes_);
}

std::span<const Exterior::Patch> Exterior::patches_of(std::uint32_t cell, std::size_t face) {
  Face& known = faces_[first_face_[cell] + face];
  if (known.first_patch == untrimmed) {
    if (neighbours_of_ != cell) {
      neighbours_of_ = cell;
      neighbours_.clear();
      tree_.for_each_overlap(boxes_[cell], [&](std::uint32_t other) {
        if (other != cell) neighbours_.push_back(&cells_[other]);
        return true;
      });
    }
    known.first_patch = static_cast<std::uint32_t>(patches_.size());
    for (const FaceTrimmer::Polygon& polygon : trimmer_.exposed(cells_[cell], face, neighbours_)) {
      patches_.push_back({&cells_[cell].faces[face], static_cast<std::uint32_t>(corners_.size()),
                          static_cast<std::uint32_t>(polygon.size())});
      corners_.insert(corners_.end(), polygon.begin(), polygon.end());
      ++known.patches;
    }
  }
  return std::span(patches_).subspan(known.first_patch, known.patches);
}

// A line from inside leaves through a face that it starts behind, so the others need never be trimmed.
double Exterior::distance_from(const Vec3& point, std::uint32_t home, double enough) {
  double least = Aabb::unbounded;
  const auto look_at = [&](std::uint32_t cell) {
    const std::vector<Plane>& faces = cells_[cell].faces;
    for (std::size_t f = 0; f < faces.size() && least > enough; ++f) {
      const double behind = -faces[f].height(point);
      if (behind < -rounding_ || behind >= least) continue;
      for (const Patch& patch : patches_of(cell, f)) least = std::min(least, length(nearest_on(patch, point) - point));
    }
    return least > enough ? least : -1;
  };
  if (look_at(home) >= 0) {
    tree_.for_each_nearest({point, point}, least,
                           [&](std::uint32_t cell) { return cell == home ? least : look_at(cell); });
  }
  return least < Aabb::unbounded ? least : 0;
}

void Exterior::gather_facing(const Vec3& point, double reach, std::vector<Patch>& patches) {
  tree_.for_each_overlap(inflated({point, point}, reach), [&](std::uint32_t cell) {
    const std::vector<Plane>& faces = cells_[cell].faces;
    for (std::size_t f = 0; f < faces.size(); ++f) {
      const double behind = -faces[f].height(point);
      if (behind < -rounding_ || behind > reach * dot(abs(faces[f].normal), {1, 1, 1})) continue;
      const std::span<const Patch> own = patches_of(cell, f);
      patches.insert(patches.end(), own.begin(), own.end());
    }
    return true;
  });
}

Vec3 Exterior::nearest_on(const Patch& patch, const Vec3& point) const {
  const Plane& plane = *patch.plane;
  const std::span<const Vec3> polygon = corners(patch);
  Vec3 nearest = point - plane.normal * plane.height(point);
  double least = Aabb::unbounded;
  const Vec3* previous = &polygon.back();
  for (const Vec3& corner : polygon) {
    if (dot(cross(corner - *previous, point - corner), plane.normal) <= 0) {
      const Vec3 on_edge = nearest_on_segment(*previous, corner, point);
      if (length_squared(on_edge - point) < least) nearest = on_edge;
      least = std::min(least, length_squared(on_edge - point));
    }
    previous = &corner;
  }
  return nearest;
}

}  // namespace impinge::detail
