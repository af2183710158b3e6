#include "query/outward_normals.h"

#include "base/tolerances.h"

namespace impinge::detail::narrow {

bool rises_from(const TriangleCorners& corners, const Vec3& point, const Vec3& normal, double slack) {
  const auto rises = [&](const Vec3& corner) {
    const double height = dot(corner - point, normal) - slack;
    const double level = tolerance::level_triangle * tolerance::level_triangle * length_squared(corner - point);
    return static_cast<int>(height * std::abs(height) > level);
  };
  if ((rises(corners[0]) | rises(corners[1]) | rises(corners[2])) == 0) return false;
  // Most often the point is on an edge that the two triangles share.
  double least = Aabb::unbounded;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 edge = corners[i == 2 ? 0 : i + 1] - corners[i];
    const double share = dot(point - corners[i], edge) / (length_squared(edge) + 1e-300);
    least = std::min(least, length_squared(corners[i] + edge * std::min(std::max(share, 0.0), 1.0) - point));
  }
  return least <= slack * slack || (inflated(bounds_of(corners), slack).contains(point) &&
                                    length(nearest_on_triangle(corners, point) - point) <= slack);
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
