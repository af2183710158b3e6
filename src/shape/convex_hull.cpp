#include "impinge/shape/convex_hull.h"

#include "shape/checks.h"
#include "shape/hull_data.h"
#include "spatial/convex_probe.h"

namespace impinge {

using namespace detail;

namespace {

void fit_ball(HullData& hull) {
  const std::vector<Vec3>& corners = hull.surface.mesh.vertices;
  for (const Vec3& corner : corners) hull.radius = std::max(hull.radius, length(corner - hull.bounds.centre()));
  if (hull.radius < hull.reach) hull.middle = hull.bounds.centre();
  hull.radius = std::min(hull.radius, hull.reach);
  if (corners.size() > ConvexProbe::most_corners || hull.radius == 0) return;
  for (const Vec3& corner : corners) {
    const auto [x, y, z] = (corner - hull.middle) / hull.radius;
    hull.in_ball.push_back({static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)});
  }
}

}  // namespace

Result<ConvexHull> ConvexHull::create(std::vector<Vec3> points) {
  if (points.empty()) return Error{"a hull needs at least one point"};
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (!is_usable(points[i])) return unusable("point " + std::to_string(i) + " of the hull", points[i]);
  }
  Result<HullSurface> surface = hull_surface(points);
  if (!surface) return surface.error();

  auto data = std::make_shared<HullData>();
  data->points = std::move(points);
  data->surface = *std::move(surface);
  const std::vector<Vec3>& corners = data->surface.mesh.vertices;
  data->faces = hull_faces(data->surface);
  data->support = SupportMap(corners);
  for (const Vec3& corner : corners) {
    data->centre += corner / static_cast<double>(corners.size());
    data->reach = std::max(data->reach, length(corner));
    data->bounds.add(corner);
  }
  fit_ball(*data);
  return ConvexHull(std::move(data));
}

const std::vector<Vec3>& ConvexHull::points() const { return data_->points; }

TriangleMesh ConvexHull::triangles() const { return data_->surface.mesh; }

}  // namespace impinge
