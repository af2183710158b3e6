#include <tuple>

#include "impinge/query/pair.h"
#include "query/composite.h"
#include "query/contact_of.h"
#include "query/rays.h"
#include "shape/compound_data.h"

namespace impinge {
namespace narrow {
namespace {

RayHit hit_on_triangle(const Ray& ray, const Surface& surface, const TriangleHit& found) {
  const Vec3 normal = surface.normal(found.triangle);
  RayHit hit = hit_along(ray, found.t, normal == Vec3{} ? -ray.direction : found.front ? normal : -normal);
  if (hit.outcome == RayOutcome::hit) hit.feature.triangle = surface.given_number(found.triangle, Feature::none);
  return hit;
}

/// A ray that starts on the surface is not inside: it enters at once, or leaves.
bool starts_in(const Ray& ray, const Surface& surface) {
  return surface.contains(ray.origin) && !surface.tree().closest_point(ray.origin, rounding_of(0, ray.origin));
}

/// Visits, in no order, each place where the ray enters the solid or crosses a sheet.
void for_each_entry(const Ray& ray, const Surface& surface, FunctionRef<void(const RayHit&)> visit) {
  // From a little way back, so as not to lose the surface that it starts on.
  const double back = surface.has_volume() ? rounding_of(0, ray.origin) : 0;
  const Vec3 start = ray.origin - ray.direction * back;
  surface.tree().for_each_hit(start, ray.direction, ray.length + back, [&](TriangleHit found) {
    found.t = std::clamp(found.t - back, 0.0, ray.length);
    const Vec3 point = ray.origin + ray.direction * found.t;
    if (found.front ? !surface.is_covered(found.triangle, point) : !surface.has_solid_behind(found.triangle)) {
      visit(hit_on_triangle(ray, surface, found));
    }
    return true;
  });
}

bool comes_before(const RayHit& a, const RayHit& b) {
  return std::tuple(a.distance, a.outcome != RayOutcome::starts_inside, a.feature.child, a.feature.triangle) <
         std::tuple(b.distance, b.outcome != RayOutcome::starts_inside, b.feature.child, b.feature.triangle);
}

RayHit first_surface_hit(const Ray& ray, const Surface& surface) {
  const TriangleTree& tree = surface.tree();
  const bool may_be_inside = surface.has_volume() && tree.bounds().contains(ray.origin);
  if (!may_be_inside || surface.is_simple()) {
    // The side on which the ray first meets a simple surface, however far off, tells where it started.
    const auto found = tree.closest_hit(ray.origin, ray.direction, may_be_inside ? Aabb::unbounded : ray.length);
    if (!found) return {};
    if (!may_be_inside || found->front) return hit_on_triangle(ray, surface, *found);
  }
  if (starts_in(ray, surface)) return start_inside(ray);
  RayHit first;
  for_each_entry(ray, surface, [&](const RayHit& hit) { first = comes_before(hit, first) ? hit : first; });
  return first;
}

RayHit hit_outside(const Frame& frame, RayHit hit) {
  if (hit.outcome == RayOutcome::miss) return hit;
  hit.point = frame.to_outer(hit.point);
  hit.normal = frame.rotation * hit.normal;
  return hit;
}

/// `cast` gives a part's hits to its third argument. `visit` returns how far the ray reaches from then on.
template <typename Cast>
void for_each_part_hit(const Ray& ray, const Compound& compound, Cast cast, FunctionRef<double(const RayHit&)> visit) {
  double reach = ray.length;
  compound.data().tree.for_each_on_ray(ray.origin, ray.direction, ray.length, [&](std::uint32_t child) {
    const CompoundPart& part = compound.parts()[child];
    const Frame frame = Frame::of(part.pose);
    cast(ray_within(frame, {ray.origin, ray.direction, reach}), part.shape, [&](RayHit hit) {
      hit.feature.child = child;
      if (hit.outcome != RayOutcome::miss) reach = visit(hit_outside(frame, hit));
    });
    return reach;
  });
}

RayHit any_hit(const Ray& ray, const Shape& shape) {
  if (const auto* compound = std::get_if<Compound>(&shape)) {
    RayHit any;
    const auto cast = [](const Ray& local, const Shape& part, auto give) { give(any_hit(local, part)); };
    for_each_part_hit(ray, *compound, cast, [&](const RayHit& hit) {
      any = hit;
      return -1;
    });
    return any;
  }
  const std::optional<Surface> surface = Surface::of(shape);
  if (!surface) return first_convex_hit(ray, shape);
  const std::optional<TriangleHit> found = surface->tree().any_hit(ray.origin, ray.direction, ray.length);
  if (!found) return starts_in(ray, *surface) ? start_inside(ray) : RayHit{};
  const bool is_entry = !surface->has_volume() || (found->front && surface->is_simple());
  return is_entry ? hit_on_triangle(ray, *surface, *found) : first_surface_hit(ray, *surface);
}

std::vector<RayHit> all_hits(const Ray& ray, const Shape& shape) {
  std::vector<RayHit> hits;
  if (const auto* compound = std::get_if<Compound>(&shape)) {
    const auto cast = [](const Ray& local, const Shape& part, auto give) {
      for (const RayHit& hit : all_hits(local, part)) give(hit);
    };
    for_each_part_hit(ray, *compound, cast, [&](const RayHit& hit) {
      hits.push_back(hit);
      return ray.length;
    });
  } else if (const std::optional<Surface> surface = Surface::of(shape)) {
    if (starts_in(ray, *surface)) hits.push_back(start_inside(ray));
    for_each_entry(ray, *surface, [&](const RayHit& hit) { hits.push_back(hit); });
  } else if (const RayHit hit = first_convex_hit(ray, shape); hit.outcome != RayOutcome::miss) {
    hits.push_back(hit);
  }
  std::sort(hits.begin(), hits.end(), comes_before);
  // Through an edge or a corner, the ray hits every triangle there.
  const auto is_repeat = [&](const RayHit& a, const RayHit& b) {
    return a.feature.child == b.feature.child && b.distance - a.distance <= 16 * rounding_of(b.distance, ray.origin);
  };
  hits.erase(std::unique(hits.begin(), hits.end(), is_repeat), hits.end());
  return hits;
}

bool is_usable_target(const Ray& ray, const Shape& shape, const Pose& pose) {
  return is_usable(ray.origin) && is_direction(length_squared(ray.direction)) && ray.length >= 0 && is_usable(pose) &&
         is_usable(shape) && !std::holds_alternative<Ray>(shape);
}

Error refusal_of_target(const Ray& ray, const Shape& shape, const Pose& pose) {
  for (const Result<>& checked : {validate_ray(ray), validate(shape), validate(pose)}) {
    if (!checked) return checked.error();
  }
  return validate_pair(ray, shape).error();
}

template <typename Cast>
Result<RayHit> cast_one(const Ray& ray, const Shape& shape, const Pose& pose, Cast cast) {
  if (!is_usable_target(ray, shape, pose)) return refusal_of_target(ray, shape, pose);
  const Frame frame = Frame::of(with_unit_rotation(pose));
  return hit_outside(frame, cast(ray_within(frame, ray), shape));
}

/// From inside a simple surface the nearest triangle is the way out, and no cells are needed.
Meeting meet_point(const Shape& shape, const Vec3& point) {
  const std::optional<Surface> surface = Surface::of(shape);
  if (!surface || (surface->has_volume() && !surface->is_simple())) return meet_shapes(shape, Sphere{}, {point});
  const auto nearest = surface->tree().closest_point(point);
  const bool inside = surface->contains(point);
  Meeting meeting;
  meeting.on_a = nearest->point;
  meeting.depth = inside ? nearest->distance : -nearest->distance;
  meeting.normal = nearest->distance > 0x1p20 * rounding_of(0, point) ? (nearest->point - point) / meeting.depth
                                                                      : surface->normal(nearest->triangle);
  meeting.feature_a.triangle = surface->given_number(nearest->triangle, Feature::none);
  return meeting;
}

}  // namespace

RayHit first_hit(const Ray& ray, const Shape& shape) {
  if (const auto* compound = std::get_if<Compound>(&shape)) {
    RayHit first;
    const auto cast = [](const Ray& local, const Shape& part, auto give) { give(first_hit(local, part)); };
    for_each_part_hit(ray, *compound, cast, [&](const RayHit& hit) {
      if (comes_before(hit, first)) first = hit;
      return first.distance;
    });
    return first;
  }
  const std::optional<Surface> surface = Surface::of(shape);
  return surface ? first_surface_hit(ray, *surface) : first_convex_hit(ray, shape);
}

}  // namespace narrow

Result<RayHit> cast_ray(const Ray& ray, const Shape& shape, const Pose& pose) {
  return narrow::cast_one(ray, shape, pose, narrow::first_hit);
}

Result<RayHit> cast_ray_any(const Ray& ray, const Shape& shape, const Pose& pose) {
  return narrow::cast_one(ray, shape, pose, narrow::any_hit);
}

Result<std::vector<RayHit>> cast_ray_all(const Ray& ray, const Shape& shape, const Pose& pose) {
  if (!narrow::is_usable_target(ray, shape, pose)) return narrow::refusal_of_target(ray, shape, pose);
  const narrow::Frame frame = narrow::Frame::of(with_unit_rotation(pose));
  std::vector<RayHit> hits = narrow::all_hits(ray_within(frame, ray), shape);
  for (RayHit& hit : hits) hit = narrow::hit_outside(frame, hit);
  return hits;
}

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
