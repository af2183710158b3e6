// Rays against a mesh or a height field.

#include "query/rays.h"

namespace impinge::detail::narrow {
namespace {

/// `found` is no later than the ray's end, but for rounding.
[[gnu::always_inline]] inline RayHit hit_on_triangle(const LocalRay& ray, const Surface& surface,
                                                     const TriangleHit& found) {
  const double distance = std::min(found.t * ray.speed, ray.length);
  const Vec3 normal = surface.normal(found.triangle);
  return {RayOutcome::hit,
          distance,
          ray.origin + ray.step * found.t,
          normal == Vec3{} ? -ray.direction() : normal * (found.front ? 1 : -1),
          {.triangle = surface.given_number(found.triangle)}};
}

/// A ray that starts on the surface is not inside: it enters at once, or leaves.
bool starts_in(const LocalRay& ray, const Surface& surface) {
  return surface.contains(ray.origin) && !surface.tree().closest_point(ray.origin, rounding_of(0, ray.origin));
}

/// Visits, in no order, each place where the ray enters the solid or crosses a sheet.
void for_each_entry(const LocalRay& ray, const Surface& surface, FunctionRef<void(const RayHit&)> visit) {
  // From a little way back, so as not to lose the surface that it starts on.
  const double back = surface.has_volume() ? rounding_of(0, ray.origin) / ray.speed : 0;
  const double max_t = ray.end_time() + back;
  surface.tree().for_each_hit(ray.origin - ray.step * back, ray.step, max_t, [&](TriangleHit found) {
    found.t = std::max(found.t - back, 0.0);
    const Vec3 point = ray.origin + ray.step * found.t;
    if (found.front ? !surface.is_covered(found.triangle, point) : !surface.has_solid_behind(found.triangle)) {
      visit(hit_on_triangle(ray, surface, found));
    }
    return true;
  });
}

[[gnu::noinline]] RayHit first_of_all_hits(const LocalRay& ray, const Surface& surface) {
  if (starts_in(ray, surface)) return start_inside(ray);
  RayHit first;
  for_each_entry(ray, surface, [&](const RayHit& hit) { first = comes_before(hit, first) ? hit : first; });
  return first;
}

}  // namespace

RayHit first_surface_hit(const LocalRay& ray, const Surface& surface) {
  const SurfaceTree& tree = surface.tree();
  const bool may_be_inside = surface.has_volume() && tree.bounds().contains(ray.origin);
  if (may_be_inside && !surface.is_simple()) return first_of_all_hits(ray, surface);
  // The side on which the ray first meets a simple surface, however far off, tells where it started.
  const double max_t = ray.end_time();
  const auto found = tree.closest_hit(ray.origin, ray.step, may_be_inside ? Aabb::unbounded : max_t);
  if (!found) return {};
  if (may_be_inside && !found->front) return first_of_all_hits(ray, surface);
  return found->t <= max_t ? hit_on_triangle(ray, surface, *found) : RayHit{};
}

RayHit any_surface_hit(const LocalRay& ray, const Surface& surface) {
  const std::optional<TriangleHit> found = surface.tree().any_hit(ray.origin, ray.step, ray.end_time());
  if (!found) return starts_in(ray, surface) ? start_inside(ray) : RayHit{};
  const bool is_entry = !surface.has_volume() || (found->front && surface.is_simple());
  return is_entry ? hit_on_triangle(ray, surface, *found) : first_surface_hit(ray, surface);
}

std::vector<RayHit> all_surface_hits(const LocalRay& ray, const Surface& surface) {
  std::vector<RayHit> hits;
  if (starts_in(ray, surface)) hits.push_back(start_inside(ray));
  for_each_entry(ray, surface, [&](const RayHit& hit) { hits.push_back(hit); });
  std::sort(hits.begin(), hits.end(), comes_before);
  // Through an edge or a corner, the ray hits every triangle there.
  const auto is_repeat = [&](const RayHit& a, const RayHit& b) {
    return b.distance - a.distance <= 16 * rounding_of(b.distance, ray.origin);
  };
  hits.erase(std::unique(hits.begin(), hits.end(), is_repeat), hits.end());
  return hits;
}

}  // namespace impinge::detail::narrow
