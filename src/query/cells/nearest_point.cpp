// A dual active-set method for the nearest point of a polyhedron (Goldfarb and Idnani, "A numerically stable dual
// method for solving strictly convex quadratic programs", 1983), in three dimensions.

#include "query/cells/nearest_point.h"

#include <vector>

namespace impinge::detail {
namespace {

constexpr int nearest_point_steps = 200;

/// The nearest point of the line where `first` and `second` meet that is in front of `others`.
std::optional<NearestPoint> nearest_on_line(const Plane& first, const Plane& second, std::span<const Plane> others,
                                            double slack) {
  const Vec3 along = cross(first.normal, second.normal);
  const double sine_squared = length_squared(along);
  if (sine_squared < parallel_sine_squared) return std::nullopt;
  // Walking within the first plane keeps the point on it however shallow the angle.
  const Vec3 foot = first.normal * first.offset;
  NearestPoint nearest{foot - cross(along, first.normal) * (second.height(foot) / sine_squared), {first, second}, 2};
  for (std::size_t i = 0; i < others.size(); ++i) {
    const double height = others[i].height(nearest.point);
    if (height >= -slack) continue;
    const double rate = dot(others[i].normal, along);
    if (rate * rate <= parallel_sine_squared * sine_squared) return std::nullopt;
    nearest.point -= along * (height / rate);
    nearest.holding[2] = others[i];
    nearest.held_by = 3;
    for (std::size_t earlier = 0; earlier < i; ++earlier) {
      if (others[earlier].height(nearest.point) < -slack) return std::nullopt;
    }
  }
  return nearest;
}

/// The nearest point of `plane` that is in front of `others`.
std::optional<NearestPoint> nearest_on_plane(const Plane& plane, std::span<const Plane> others, double slack) {
  std::optional nearest = NearestPoint{plane.normal * plane.offset, {plane}, 1};
  for (std::size_t i = 0; i < others.size() && nearest; ++i) {
    if (others[i].height(nearest->point) < -slack) nearest = nearest_on_line(plane, others[i], others.first(i), slack);
  }
  return nearest;
}

}  // namespace

std::optional<NearestPoint> nearest_in_front(std::span<const Plane> planes, double slack, double limit,
                                             const NearestPoint& start) {
  std::optional nearest = start;
  for (int step = 0; step < nearest_point_steps; ++step) {
    const Plane* worst = nullptr;
    double lowest = -slack;
    for (const Plane& plane : planes) {
      const double height = plane.height(nearest->point);
      if (height >= lowest) continue;
      lowest = height;
      worst = &plane;
    }
    if (worst == nullptr) break;
    const NearestPoint before = *nearest;
    nearest = nearest_on_plane(*worst, std::span(before.holding).first(before.held_by), slack);
    if (!nearest || length_squared(nearest->point) > limit * limit) return std::nullopt;
  }
  return nearest;
}

// The shortest w with w . (point - p) >= 1 for every p is normal to the widest gap, whose width is 1 / |w|.
double distance_to_hull(const Vec3& point, std::span<const Vec3> points) {
  std::vector<Plane> planes(points.size());
  double farthest = 0;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double apart = length(point - points[i]);
    if (apart == 0) return 0;
    farthest = std::max(farthest, apart);
    planes[i] = {(point - points[i]) * (1 / apart), 1 / apart};
  }
  const std::optional<NearestPoint> nearest =
      nearest_in_front(planes, tolerance::hull_distance / farthest, 10 / (tolerance::hull_distance * farthest));
  return nearest ? 1 / length(nearest->point) : 0;
}

}  // namespace impinge::detail
