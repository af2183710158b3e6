#include "query/outward_normals.h"

#include "base/tolerances.h"

namespace impinge::detail::narrow {

namespace {

/// Whether `point` is within `slack` of the segment, and past neither end.
bool is_beside(const Vec3& start, const Vec3& end, const Vec3& point, double slack) {
  const Vec3 edge = end - start;
  const double along = dot(point - start, edge);
  const double squared = length_squared(edge);
  return std::min(along, squared - along) >= 0 && length_squared(cross(point - start, edge)) < slack * slack * squared;
}

}  // namespace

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
  return is_beside(corners[after[top]], corners[after[top + 1]], point, slack) ||
         (inflated(bounds_of(corners), slack).contains(point) &&
          length_squared(nearest_on_triangle(corners, point) - point) <= slack * slack);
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
