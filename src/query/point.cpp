#include "impinge/query/ray.h"
#include "query/composite.h"
#include "shape/checks.h"

namespace impinge {

using namespace detail;

namespace detail::narrow {
namespace {

/// From inside a simple surface the nearest triangle is the way out, and no cells are needed.
Meeting meet_point(const Shape& shape, const Vec3& point) {
  const std::optional<Surface> surface = Surface::of(shape);
  if (!surface || (surface->has_volume() && !surface->is_simple())) return meet_shapes(shape, Sphere{}, {point});
  const auto nearest = surface->tree().closest_point(point);
  const bool inside = surface->contains(point);
  Meeting meeting;
  meeting.on_a = nearest->point;
  meeting.depth = inside ? nearest->distance : -nearest->distance;
  const bool gives_direction = nearest->distance > tolerance::rough_direction_roundings * rounding_of(0, point);
  meeting.normal = gives_direction ? (nearest->point - point) / meeting.depth : surface->normal(nearest->triangle);
  meeting.feature_a.triangle = surface->given_number(nearest->triangle);
  return meeting;
}

}  // namespace
}  // namespace detail::narrow

Result<PointOnShape> closest_point(const Vec3& point, const Shape& shape, const Pose& pose) {
  if (!is_usable(point)) return unusable("the point", point);
  if (!is_usable(shape)) return validate(shape).error();
  if (!is_usable(pose)) return validate(pose).error();
  const narrow::Frame frame = narrow::Frame::of(with_unit_rotation(pose));
  const narrow::Meeting meeting = narrow::meet_point(shape, frame.to_inner(point));
  return PointOnShape{frame.to_outer(meeting.on_a), frame.rotation * meeting.normal, 0 - meeting.depth,
                      meeting.feature_a};
}

}  // namespace impinge
