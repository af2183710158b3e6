#include "shape/surface_tree.h"

#include "spatial/box_gaps.h"

namespace impinge::detail {

Aabb Stretch::undo(const Aabb& box) const { return unscaled_box(box, scale); }

void SurfaceBoxes::for_each_nearest(const Aabb& box, double max_distance, BoundedVisitor visit) const {
  if (stretch_ == nullptr) return given_.for_each_nearest(box, max_distance, visit);
  given_.for_each_nearest_by([&](const Aabb& own) { return gap_between(stretch_->apply(own), box); }, max_distance,
                             visit);
}

void SurfaceBoxes::for_each_nearest_pair(const SurfaceBoxes& b, const Pose& b_in_a, double max_distance,
                                         BoundedPairVisitor visit) const {
  if (stretch_ == nullptr && b.stretch_ == nullptr) {
    return given_.for_each_nearest_pair(b.given_, b_in_a, max_distance, visit);
  }
  const BoxFrames frames(b_in_a);
  const auto gap = [&](const Aabb& of_a, const Aabb& of_b) { return frames.gap(scaled_box(of_a), b.scaled_box(of_b)); };
  const auto is_larger = [&](const Aabb& of_a, const Aabb& of_b) {
    return length_squared(scaled_box(of_a).size()) >= length_squared(b.scaled_box(of_b).size());
  };
  given_.for_each_nearest_pair_by(b.given_, {gap, is_larger}, max_distance, visit);
}

void SurfaceBoxes::for_each_on_sweep(const Aabb& box, const Vec3& direction, double max_t, BoundedVisitor visit) const {
  if (stretch_ == nullptr) return given_.for_each_on_sweep(box, direction, max_t, visit);
  given_.for_each_on_sweep(stretch_->undo(box), stretch_->undo(direction), max_t, visit);
}

std::optional<TrianglePoint> SurfaceTree::closest_point(const Vec3& point, double max_distance) const {
  if (stretch_ == nullptr) return given_->closest_point(point, max_distance);
  std::optional<TrianglePoint> best;
  boxes().for_each_nearest({point, point}, max_distance, [&](std::uint32_t triangle) {
    const Vec3 nearest = nearest_on_triangle(corners(triangle), point);
    const double distance = length(nearest - point);
    if (distance <= max_distance && (!best || distance < max_distance || triangle < best->triangle)) {
      best = {triangle, nearest, distance};
      max_distance = distance;
    }
    return max_distance;
  });
  return best;
}

void SurfaceTree::for_each_near_pair(const SurfaceTree& b, const Pose& b_in_a, double max_distance,
                                     BoundedPairVisitor visit) const {
  if (is_scaled() || b.is_scaled()) return boxes().for_each_nearest_pair(b.boxes(), b_in_a, max_distance, visit);
  given_->packs().for_each_nearest_pair(b.given_->packs(), b_in_a, max_distance, visit);
}

namespace {

/// The closest pair of triangles within `max_distance`, or the first that is found within `enough`.
std::optional<SurfaceGap> scaled_gap(const SurfaceTree& a, const SurfaceTree& b, const Pose& b_in_a,
                                     double max_distance, double enough) {
  const Mat3 rotation = to_matrix(b_in_a.rotation);
  std::optional<SurfaceGap> best;
  a.for_each_near_pair(b, b_in_a, max_distance, [&](std::uint32_t of_a, std::uint32_t of_b) {
    TriangleCorners placed = b.corners(of_b);
    for (Vec3& corner : placed) corner = rotation * corner + b_in_a.position;
    const TriangleCorners own = a.corners(of_a);
    if (best) {
      // Most later pairs are farther apart even along the best line so far.
      const Vec3 line = best->point_b - best->point_a;
      const auto along = [&](const TriangleCorners& t) {
        return Vec3{dot(t[0] - own[0], line), dot(t[1] - own[0], line), dot(t[2] - own[0], line)};
      };
      if (min_coordinate(along(placed)) - max_coordinate(along(own)) > length_squared(line)) return max_distance;
    }
    const auto nearest = nearest_between_triangles(own, placed, max_distance);
    if (!nearest) return max_distance;
    const double distance = std::sqrt(nearest->distance_squared);
    if (!best || distance < best->distance) best = {distance, nearest->on_a, nearest->on_b, of_a, of_b};
    return max_distance = distance > enough ? best->distance : -1.0;
  });
  return best;
}

}  // namespace

bool surfaces_touch(const SurfaceTree& a, const SurfaceTree& b, const Pose& b_in_a, double margin) {
  if (a.is_scaled() || b.is_scaled()) return scaled_gap(a, b, b_in_a, margin, Aabb::unbounded).has_value();
  return surfaces_touch(a.given(), b.given(), b_in_a, margin);
}

std::optional<SurfaceGap> surface_gap(const SurfaceTree& a, const SurfaceTree& b, const Pose& b_in_a,
                                      double max_distance) {
  if (a.is_scaled() || b.is_scaled()) return scaled_gap(a, b, b_in_a, max_distance, 0);
  return surface_gap(a.given(), b.given(), b_in_a, max_distance);
}

}  // namespace impinge::detail
