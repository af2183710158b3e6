// A camera's points lie thick on walls and tables, so thousands are about as near to a link as the nearest. Each search
// on the link's hull leaves a plane that supports it, and the last few planes rule out most points by a product each.

#include "robot/nearest_ball.h"

#include "shape/point_cloud_data.h"

namespace impinge::detail::robotics {
namespace {

/// The signed depth of a point of `solid.frame` in the solid's own surface, if the point is within `reach` of it.
narrow::Separation depth_in_surface(const Part& solid, const Surface& surface, const Vec3& point, double reach,
                                    bool may_be_inside) {
  const Frame own = relative(solid.frame, Frame::of(solid.pose));
  const Vec3 local = own.to_inner(point);
  const bool is_inside = may_be_inside && surface.contains(local);
  const auto nearest = surface.tree().closest_point(local, is_inside ? Aabb::unbounded : std::max(reach, 0.0));
  if (!nearest) return {.depth = -Aabb::unbounded};
  const Vec3 outward = normalized((local - nearest->point) * (is_inside ? -1 : 1), surface.normal(nearest->triangle));
  const double depth = is_inside ? nearest->distance : -nearest->distance;
  return {own.rotation * outward, own.to_outer(nearest->point), point, depth, depth};
}

}  // namespace

narrow::Meeting nearest_ball(const Part& solid, const PointCloud& cloud, const Frame& cloud_in_solid,
                             const BallSearch& search) {
  const std::optional<Surface> surface = Surface::of(solid.shape);
  const double radius = cloud.radius();
  const double rounding =
      narrow::rounding_of(solid.hull.reach + radius, cloud_in_solid.position) + 1e-9 * solid.hull.reach;
  std::array<Plane, 6> planes;
  std::size_t plane_count = 0;
  narrow::Meeting best{{.depth = -Aabb::unbounded}};
  double reach = search.cutoff + radius;  // of a centre, to be worth a look

  const auto look_at = [&](const Vec3& centre) {
    for (std::size_t i = 0; i < std::min(plane_count, planes.size()); ++i) {
      if (planes[i].height(centre) > reach + rounding) return;
    }
    const Frame place{{}, centre};
    const Vec3 hint = plane_count > 0 ? planes[(plane_count - 1) % planes.size()].normal : Vec3{};
    narrow::Separation found = narrow::separate(
        narrow::ConvexPair(solid.hull, convex_of_point({}), place),
        {.margin = std::max(reach, 0.0) + rounding, .stop_on_contact = surface.has_value(), .hint = hint});
    if (found.depth < Aabb::unbounded) {
      planes[plane_count++ % planes.size()] = {found.normal, dot(found.normal, centre) + found.depth};
      if (-found.depth > reach + rounding) return;
    }
    if (surface) found = depth_in_surface(solid, *surface, centre, reach, found.depth > -rounding);
    if (-found.depth > reach || found.depth + radius <= best.depth) return;
    best = {{found.normal, found.on_a, centre - found.normal * radius, found.depth + radius, found.lower + radius}};
    reach = radius - best.depth - (1 - search.share) * std::max(-best.depth - search.floor, 0.0);
  };
  const Pose box_pose = pose_of(cloud_in_solid.inverted());
  cloud.data().for_each_nearest(solid.box, nullptr, box_pose, search.cutoff, [&](std::uint32_t i) {
    look_at(cloud_in_solid.to_outer(cloud.points()[i]));
    return -best.depth <= search.enough ? -1 : std::max(reach - radius, 0.0);
  });
  best.rounding = narrow::rounding_of(solid.hull.reach + radius, cloud_in_solid.position);
  return best;
}

}  // namespace impinge::detail::robotics
