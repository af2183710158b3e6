// Contacts with a point cloud. Each ball has a normal of its own, so a patch for each would give a solver thousands.

#include <tuple>

#include "query/part_manifolds.h"

namespace impinge::detail::narrow {

void find_cloud_manifolds(const Shape& a, const Shape& b, const Pose& b_in_a, double margin, ManifoldSink sink) {
  // The deepest contacts keep their normals. Later ones borrow one that is within 14 degrees, if there is any.
  constexpr std::size_t exact_normals = 16;
  constexpr double like_normal_cosine = 0.97;

  const bool a_is_plane = std::holds_alternative<HalfSpace>(a);
  const Aabb box_a = a_is_plane ? quick_bounds(b, {}) : quick_bounds(a, {});
  const Aabb box_b = std::holds_alternative<HalfSpace>(b) ? box_a : quick_bounds(b, {});
  const double size = std::min(max_coordinate(box_a.size()), max_coordinate(box_b.size()));
  const double reach = length(max(box_a.max, -box_a.min)) + length(max(box_b.max, -box_b.min));
  PatchSet patches(tolerance::nearby_points * size, rounding_of(reach, b_in_a.position));

  struct Touch {
    Vec3 normal;
    ManifoldPoint point;
  };
  ScratchList<Touch> touches(patches.memory());
  touches.reserve(128);
  find_part_manifolds(a, b, b_in_a, margin, [&](const Manifold& manifold) {
    for (std::uint32_t i = 0; i < manifold.count; ++i) touches.push_back({manifold.normal, manifold.points[i]});
  });
  const auto rank = [](const Touch& touch) {
    const ManifoldPoint& p = touch.point;
    return std::tuple(-p.depth, p.feature_a.triangle, p.feature_b.triangle, p.id);
  };
  std::ranges::sort(touches, {}, rank);

  ScratchList<Vec3> normals(patches.memory());
  for (const Touch& touch : touches) {
    auto nearest = std::ranges::max_element(normals, {}, [&](const Vec3& known) { return dot(known, touch.normal); });
    const bool joins = nearest != normals.end() &&
                       (is_level_with(*nearest, touch.normal) ||
                        (normals.size() >= exact_normals && dot(*nearest, touch.normal) >= like_normal_cosine));
    if (!joins) nearest = normals.insert(normals.end(), touch.normal);
    patches.add(*nearest, touch.point);
  }
  patches.emit(sink);
}

}  // namespace impinge::detail::narrow
