#include "query/outward_normals.h"

#include "base/tolerances.h"

namespace impinge::detail::narrow {

bool rises_from(const TriangleCorners& corners, const Vec3& point, const Vec3& normal, double slack) {
  const auto rise = [&](const Vec3& corner) {
    const double height = dot(corner - point, normal) - slack;
    return height * std::abs(height) -
           tolerance::level_triangle * tolerance::level_triangle * length_squared(corner - point);
  };
  const Vec3 rises{rise(corners[0]), rise(corners[1]), rise(corners[2])};
  if (!(max_coordinate(rises) > 0)) return false;
  // Most often the point is on an edge that the two triangles share, across from the highest corner.
  constexpr std::array<std::size_t, 4> after{1, 2, 0, 1};
  const std::size_t top = greatest_axis(rises);
  const auto is_met = [&](const Vec3& nearest) { return length_squared(nearest - point) <= slack * slack; };
  return is_met(nearest_on_segment(corners[after[top]], corners[after[top + 1]], point)) ||
         (inflated(bounds_of(corners), slack).contains(point) && is_met(nearest_on_triangle(corners, point)));
}

double meeting_slack(const TriangleCorners& corners) {
  return tolerance::meeting_triangles * length(bounds_of(corners).size());
}

std::optional<bool> faces_out(const Surface& surface, std::uint32_t triangle, double facing) {
  if (facing < -tolerance::level_triangle && surface.has_solid_behind(triangle)) return false;
  if (std::abs(facing) >= 1 - tolerance::same_contact_normal) return true;
  return std::nullopt;
}

bool is_outward(const Surface& surface, std::uint32_t triangle, const Vec3& point, const Vec3& normal) {
  if (const std::optional<bool> known = faces_out(surface, triangle, dot(normal, surface.normal(triangle))))
    return *known;
  const SurfaceTree& tree = surface.tree();
  const double slack = meeting_slack(tree.corners(triangle));
  return tree.boxes().for_each_overlap(inflated({point, point}, slack), [&](std::uint32_t other) {
    return !rises_from(tree.corners(other), point, normal, slack);
  });
}

}  // namespace impinge::detail::narrow
