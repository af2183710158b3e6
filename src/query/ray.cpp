#include <new>
#include <tuple>

#include "impinge/query/pair.h"
#include "query/rays.h"
#include "shape/checks.h"
#include "shape/compound_data.h"
#include "shape/point_cloud_data.h"

namespace impinge {

using namespace detail;

namespace detail::narrow {
namespace {

RayHit hit_outside(const Frame& frame, RayHit hit) {
  if (hit.outcome == RayOutcome::miss) return hit;
  hit.point = frame.to_outer(hit.point);
  hit.normal = frame.rotation * hit.normal;
  return hit;
}

bool has_parts(const Shape& shape) {
  return std::holds_alternative<Compound>(shape) || std::holds_alternative<PointCloud>(shape);
}

/// `cast` gives a part's hits to its third argument. `visit` returns how far the ray reaches from then on.
template <typename Cast>
void for_each_part_hit(LocalRay ray, const Shape& shape, Cast cast, FunctionRef<double(const RayHit&)> visit) {
  const auto cast_at = [&](const Shape& part, const Frame& frame, std::uint32_t Feature::*field, std::uint32_t index) {
    cast(ray.within(frame), part, [&](RayHit hit) {
      hit.feature.*field = index;
      if (hit.outcome != RayOutcome::miss) ray.length = visit(hit_outside(frame, hit));
    });
    return ray.end_time();
  };
  if (const auto* cloud = std::get_if<PointCloud>(&shape)) {
    return cloud->data().for_each_on_ray(ray.origin, ray.step, ray.end_time(), [&](std::uint32_t point) {
      return cast_at(cloud->data().ball(), {{}, cloud->points()[point]}, &Feature::triangle, point);
    });
  }
  const CompoundData& compound = std::get_if<Compound>(&shape)->data();
  compound.tree.for_each_on_ray(ray.origin, ray.step, ray.end_time(), [&](std::uint32_t child) {
    return cast_at(compound.parts[child].shape, Frame::of(compound.parts[child].pose), &Feature::child, child);
  });
}

[[gnu::noinline]] RayHit first_part_hit(const LocalRay& ray, const Shape& shape) {
  RayHit first;
  const auto cast = [](const LocalRay& local, const Shape& part, auto give) { give(first_hit(local, part)); };
  for_each_part_hit(ray, shape, cast, [&](const RayHit& hit) {
    if (comes_before(hit, first)) first = hit;
    return first.distance;
  });
  return first;
}

[[gnu::always_inline]] inline RayHit first_hit_of_shape(const LocalRay& ray, const Shape& shape) {
  if (has_parts(shape)) return first_part_hit(ray, shape);
  const std::optional<Surface> surface = Surface::of(shape);
  return surface ? first_surface_hit(ray, *surface) : first_convex_hit(ray, shape);
}

RayHit any_hit(const LocalRay& ray, const Shape& shape) {
  if (has_parts(shape)) {
    RayHit any;
    const auto cast = [](const LocalRay& local, const Shape& part, auto give) { give(any_hit(local, part)); };
    for_each_part_hit(ray, shape, cast, [&](const RayHit& hit) {
      any = hit;
      return -1;
    });
    return any;
  }
  const std::optional<Surface> surface = Surface::of(shape);
  return surface ? any_surface_hit(ray, *surface) : first_convex_hit(ray, shape);
}

std::vector<RayHit> all_hits(const LocalRay& ray, const Shape& shape) {
  std::vector<RayHit> hits;
  if (has_parts(shape)) {
    const auto cast = [](const LocalRay& local, const Shape& part, auto give) {
      for (const RayHit& hit : all_hits(local, part)) give(hit);
    };
    for_each_part_hit(ray, shape, cast, [&](const RayHit& hit) {
      hits.push_back(hit);
      return ray.length;
    });
  } else if (const std::optional<Surface> surface = Surface::of(shape)) {
    return all_surface_hits(ray, *surface);
  } else if (const RayHit hit = first_convex_hit(ray, shape); hit.outcome != RayOutcome::miss) {
    hits.push_back(hit);
  }
  std::sort(hits.begin(), hits.end(), comes_before);
  return hits;
}

[[gnu::always_inline]] inline bool is_usable_target(const Ray& ray, const Shape& shape, const Pose& pose) {
  return is_usable(ray.origin) && is_direction(length_squared(ray.direction)) && ray.length >= 0 && is_usable(pose) &&
         is_usable(shape) && !std::holds_alternative<Ray>(shape);
}

Error refusal_of_target(const Ray& ray, const Shape& shape, const Pose& pose) {
  for (const Result<>& checked : {validate_ray(ray), validate(shape), validate(pose)}) {
    if (!checked) return checked.error();
  }
  return validate_pair(ray, shape).error();
}

template <RayHit (*Cast)(const LocalRay&, const Shape&)>
Result<RayHit> cast_one(const Ray& ray, const Shape& shape, const Pose& pose) {
  // One result on every path, so that the hit is built where the caller wants it.
  Result<RayHit> result = RayHit{};
  RayHit& hit = *result;
  if (!is_usable_target(ray, shape, pose)) [[unlikely]] {
    result = refusal_of_target(ray, shape, pose);
  } else if (pose.rotation == Quat{}) [[likely]] {
    // Scenery is seldom turned, and the walk through its tree could not begin until the turn was undone.
    new (&hit) RayHit(Cast(LocalRay::of({ray.origin - pose.position, ray.direction, ray.length}), shape));
    if (hit.outcome != RayOutcome::miss) hit.point += pose.position;
  } else {
    const Frame frame = Frame::of(with_unit_rotation(pose));
    hit = hit_outside(frame, Cast(LocalRay::of(ray).within(frame), shape));
  }
  return result;
}

}  // namespace

bool comes_before(const RayHit& a, const RayHit& b) {
  return std::tuple(a.distance, a.outcome != RayOutcome::starts_inside, a.feature.child, a.feature.triangle) <
         std::tuple(b.distance, b.outcome != RayOutcome::starts_inside, b.feature.child, b.feature.triangle);
}

RayHit first_hit(const LocalRay& ray, const Shape& shape) { return first_hit_of_shape(ray, shape); }

}  // namespace detail::narrow

Result<RayHit> cast_ray(const Ray& ray, const Shape& shape, const Pose& pose) {
  return narrow::cast_one<narrow::first_hit_of_shape>(ray, shape, pose);
}

Result<RayHit> cast_ray_any(const Ray& ray, const Shape& shape, const Pose& pose) {
  return narrow::cast_one<narrow::any_hit>(ray, shape, pose);
}

Result<std::vector<RayHit>> cast_ray_all(const Ray& ray, const Shape& shape, const Pose& pose) {
  if (!narrow::is_usable_target(ray, shape, pose)) return narrow::refusal_of_target(ray, shape, pose);
  const narrow::Frame frame = narrow::Frame::of(with_unit_rotation(pose));
  std::vector<RayHit> hits = narrow::all_hits(narrow::LocalRay::of(ray).within(frame), shape);
  for (RayHit& hit : hits) hit = narrow::hit_outside(frame, hit);
  return hits;
}

}  // namespace impinge
