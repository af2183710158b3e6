#include "base/passage.h"
#include "query/rays.h"
#include "spatial/triangle_ray.h"

namespace impinge::detail::narrow {
namespace {

// The direction of every `Ray` here has unit length.

RayHit hit_along(const Ray& ray, double distance, const Vec3& normal) {
  if (distance > ray.length) return {};
  return {RayOutcome::hit, distance, ray.origin + ray.direction * distance, normal};
}

Passage passage_of_slab(const Ray& ray, const Vec3& axis, double half) {
  return passage_behind(std::array{Plane{axis, half}, Plane{-axis, half}}, ray.origin, ray.direction);
}

/// Through the points whose product with `scale` is no longer than 1. Measuring from the line's nearest point keeps the
/// digits that the usual discriminant loses from far away.
Passage passage_of_round(const Vec3& origin, const Vec3& direction, const Vec3& scale) {
  const Vec3 start = multiply(origin, scale);
  const Vec3 step = multiply(direction, scale);
  const double speed_squared = length_squared(step);
  if (speed_squared == 0) return length_squared(start) <= 1 ? Passage{} : Passage::none();
  const double middle = -dot(start, step) / speed_squared;
  const Vec3 nearest = start + step * middle;
  const double room = 1 - length_squared(nearest);
  if (room < 0) return Passage::none();
  const double half = std::sqrt(room / speed_squared);
  return {middle - half, middle + half, normalized(multiply(nearest - step * half, scale))};
}

Passage passage_of_cylinder(const Ray& ray, double radius, double half_length) {
  Passage passage = passage_of_slab(ray, {0, 0, 1}, half_length);
  passage.intersect(passage_of_round(ray.origin, ray.direction, {1 / radius, 1 / radius, 0}));
  return passage;
}

/// Empty for a shape with no closed form here.
std::optional<Passage> passage_of(const Ray& ray, const Convex& shape) {
  constexpr double least_radius = tolerance::least_ray_radius;
  const Vec3& half = shape.half;
  const auto ball = [&](const Vec3& centre) {
    return passage_of_round(ray.origin - centre, ray.direction, Vec3{1, 1, 1} / shape.radius);
  };
  if (shape.kind == Convex::Kind::box) {
    Passage passage;
    for (const Vec3& axis : unit_axes) {
      passage.intersect(passage_of_slab(ray, axis, dot(axis, half)));
    }
    return passage;
  }
  if (shape.kind == Convex::Kind::point && shape.radius > least_radius) return ball({});
  if (shape.kind == Convex::Kind::segment && shape.radius > least_radius) {
    Passage passage = ball(half);
    passage.unite(ball(-half));
    passage.unite(passage_of_cylinder(ray, shape.radius, half.z));
    return passage;
  }
  if (shape.kind == Convex::Kind::cylinder && half.x > least_radius) return passage_of_cylinder(ray, half.x, half.z);
  if (shape.kind == Convex::Kind::ellipsoid && min_coordinate(half) > least_radius) {
    return passage_of_round(ray.origin, ray.direction, {1 / half.x, 1 / half.y, 1 / half.z});
  }
  return std::nullopt;
}

RayHit hit_of_passage(const Ray& ray, const Passage& passage, double rounding) {
  if (passage.is_empty() || passage.exit <= rounding) return {};
  return passage.entry < -rounding ? start_inside({ray.origin, ray.direction})
                                   : hit_along(ray, std::max(passage.entry, 0.0), passage.entry_normal);
}

/// Steps to the plane that touches the shape at its nearest point, again and again. That is Newton's method on a convex
/// distance, so it never passes the hit, and on a polytope it ends there exactly.
RayHit hit_by_stepping(const Ray& ray, const Convex& shape) {
  constexpr int max_steps = 100;
  const Convex tip = convex_of_point({});
  RayHit hit = hit_along(ray, 0, -ray.direction);
  for (int step = 0; step < max_steps; ++step) {
    const Frame frame{{}, hit.point};
    const ConvexPair pair(shape, tip, frame);
    const Separation nearest = separate(pair, {.hint = hit.normal});
    const double slack = pair.rounding + rounding_of(0, ray.origin);
    const double approach = -dot(nearest.normal, ray.direction);
    if (step == 0 && nearest.depth > slack) return start_inside({ray.origin, ray.direction});
    if (nearest.depth >= -slack) {
      if (step == 0) return approach > 0 ? hit_along(ray, 0, nearest.normal) : RayHit{};
      break;
    }
    if (approach <= 0) return {};
    hit = hit_along(ray, hit.distance - nearest.depth / approach, nearest.normal);
    // A nearly parallel plane can throw the tip so far past the shape that it drowns in rounding.
    if (hit.outcome == RayOutcome::miss || dot(hit.point, ray.direction) > 2 * shape.reach + slack) return {};
  }
  return hit;
}

}  // namespace

RayHit first_convex_hit(const LocalRay& given, const Shape& shape) {
  const Ray ray{given.origin, given.direction(), given.length};
  if (const auto* half_space = std::get_if<HalfSpace>(&shape)) {
    return hit_of_passage(ray, passage_behind(std::array{plane_of(*half_space)}, ray.origin, ray.direction),
                          rounding_of(0, ray.origin));
  }
  if (const auto* triangle = std::get_if<Triangle>(&shape)) {
    const TriangleCorners& t = triangle->points;
    const std::optional<RayCrossing> crossing = TriangleRay(ray.origin, ray.direction).crossing(t);
    if (!crossing || crossing->t < 0) return {};
    const Vec3 normal = normalized(cross(t[1] - t[0], t[2] - t[0]), -ray.direction);
    return hit_along(ray, crossing->t, dot(normal, ray.direction) < 0 ? normal : -normal);
  }
  const Convex convex = convex_of(shape);
  const std::optional<Passage> passage = passage_of(ray, convex);
  return passage ? hit_of_passage(ray, *passage, rounding_of(0, ray.origin)) : hit_by_stepping(ray, convex);
}

}  // namespace impinge::detail::narrow
