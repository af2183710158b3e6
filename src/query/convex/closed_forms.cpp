#include "query/convex/box_segment.h"
#include "spatial/triangle_geometry.h"

namespace impinge::detail::narrow {
namespace {

Separation exactly(const Vec3& normal, const Vec3& on_a, const Vec3& on_b, double depth) {
  return {normal, on_a, on_b, depth, depth};
}

/// Empty if the two are so close that rounding would show in the direction between them.
std::optional<Separation> between_closest(const ConvexPair& pair, const Vec3& on_a, const Vec3& on_b) {
  const double distance = length(on_b - on_a);
  if (distance <= tolerance::sharp_direction_roundings * pair.rounding) return std::nullopt;
  return exactly((on_b - on_a) / distance, on_a, on_b, -distance);
}

Separation box_and_point(const Vec3& half, const Vec3& point) {
  Vec3 on_box = nearest_in_box(half, point);
  if (const double distance = length(point - on_box); distance > 0) {
    return exactly((point - on_box) / distance, on_box, point, -distance);
  }
  const Vec3 room = half - abs(point);
  const std::size_t axis = least_axis(room);
  Vec3 normal;
  normal[axis] = point[axis] < 0 ? -1 : 1;
  on_box[axis] = normal[axis] * half[axis];
  return exactly(normal, on_box, point, room[axis]);
}

/// The nearest point is r²p / (r² - least² + u), for the one u >= 0 that puts it on the surface. Newton's method on the
/// reciprocal of that condition rises to u without overshooting.
std::optional<Separation> ellipsoid_and_point(const ConvexPair& pair, const Vec3& point) {
  constexpr int max_steps = 100;
  const Vec3& radii = pair.a.half;
  const double least = min_coordinate(radii);
  if (least < tolerance::flat_ellipsoid * pair.a.size) return std::nullopt;
  const Vec3 excess = multiply(radii - Vec3{least, least, least}, radii + Vec3{least, least, least});
  const Vec3 pull = multiply(radii, point);
  const auto divided = [&](const Vec3& v, double u) {
    const auto one = [u](double value, double by) { return value == 0 ? 0 : value / (by + u); };
    return Vec3{one(v.x, excess.x), one(v.y, excess.y), one(v.z, excess.z)};
  };

  double u = std::max(0.0, max_coordinate(abs(pull) - excess));
  Vec3 on_ball = divided(pull, u);
  if (u == 0 && length_squared(on_ball) <= 1) {
    // From this near the centre, the nearest points lie off the point's own plane.
    on_ball[excess.x == 0 ? 0 : excess.y == 0 ? 1 : 2] = std::sqrt(1 - length_squared(on_ball));
  }
  for (int step = 0; length_squared(on_ball) > 1 + tolerance::pair_rounding / 8; ++step) {
    if (step == max_steps) return std::nullopt;
    const double squared = length_squared(on_ball);
    const double next = u + (std::sqrt(squared) - 1) * squared / dot(on_ball, divided(on_ball, u));
    if (!(next > u)) break;
    u = next;
    on_ball = divided(pull, u);
  }
  if (!(std::abs(length_squared(on_ball) - 1) < tolerance::pair_rounding)) return std::nullopt;
  const Vec3 normal = normalized(Vec3{on_ball.x / radii.x, on_ball.y / radii.y, on_ball.z / radii.z});
  const Vec3 on_core = multiply(radii, on_ball) - normal * pair.a.radius;
  return exactly(normal, on_core, point, dot(on_core - point, normal));
}

std::optional<Separation> shape_and_point(const ConvexPair& pair, const Vec3& point) {
  const Convex& a = pair.a;
  switch (a.kind) {
    case Convex::Kind::point:
      return exactly(normalized(point - a.centre), a.centre, point, -length(point - a.centre));
    case Convex::Kind::segment:
      return between_closest(pair, nearest_on_segment(a.centre - a.half, a.centre + a.half, point), point);
    case Convex::Kind::box:
      return box_and_point(a.half, point);
    case Convex::Kind::ellipsoid:
      return ellipsoid_and_point(pair, point);
    default:
      return parallel_round_shapes(pair);
  }
}

std::optional<Separation> shape_and_segment(const ConvexPair& pair, const Vec3& middle, const Vec3& along) {
  const Convex& a = pair.a;
  if (a.kind == Convex::Kind::segment) {
    const NearestPoints nearest =
        nearest_between_segments(a.centre - a.half, a.centre + a.half, middle - along, middle + along);
    return between_closest(pair, nearest.on_a, nearest.on_b);
  }
  if (a.kind != Convex::Kind::box) return parallel_round_shapes(pair);
  const Vec3 on_segment = BoxAndSegment{a.half, middle, along}.nearest_on_segment();
  return between_closest(pair, nearest_in_box(a.half, on_segment), on_segment);
}

}  // namespace

std::optional<Separation> closed_form(const ConvexPair& pair) {
  if (pair.b.kind == Convex::Kind::point) return shape_and_point(pair, pair.b_in_a.to_outer(pair.b.centre));
  if (pair.b.kind == Convex::Kind::segment) {
    return shape_and_segment(pair, pair.b_in_a.to_outer(pair.b.centre), pair.b_in_a.rotation * pair.b.half);
  }
  return parallel_round_shapes(pair);
}

}  // namespace impinge::detail::narrow
