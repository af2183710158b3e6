// A capsule against a box, with none of the general path's sorting and wrapping, which would take as long as the rest.

#include "query/convex/box_segment.h"
#include "query/convex/contact_points.h"

namespace impinge::detail::narrow {
namespace {

/// `middle` and `axis` are the capsule's, in the box's frame, as are the points that `emit` is given.
[[gnu::always_inline]] inline bool find_capsule_points(const Box& box, const Capsule& capsule, const Vec3& middle,
                                                       const Vec3& axis, double margin, auto emit) {
  const BoxAndSegment cores{box.half_extents, middle, axis * capsule.half_length};
  const double rounding = rounding_of(reach_of_box(cores.half) + capsule.half_length + capsule.radius, middle);
  margin += rounding;
  if (least_of(cores.face_depths()) + capsule.radius < -margin) return true;
  const Vec3 on_segment = cores.nearest_on_segment();
  const Vec3 on_box = nearest_in_box(cores.half, on_segment);
  const double squared = length_squared(on_segment - on_box);
  if (squared > (capsule.radius + margin) * (capsule.radius + margin)) return true;
  const double distance = std::sqrt(squared);
  if (distance <= tolerance::sharp_direction_roundings * rounding) return false;

  const Vec3 normal = (on_segment - on_box) * (distance * (1 / squared));
  const double depth = capsule.radius - distance;
  const Convex a = convex_of(box);
  const Convex b = convex_of(capsule);
  const Frame b_in_a{{{}, {}, axis}, middle};  // a capsule has no other axes to place
  const ConvexPair pair(a, b, b_in_a);
  if (!has_box_face(pair)) return false;
  ContactPoints points;
  add_box_face_points(pair, normal, margin, points);
  add_deepest_point(pair, {.on_a = on_box, .depth = depth}, points);
  emit(points, normal, rounding);
  return true;
}

}  // namespace

bool box_capsule_manifold(const Box& a, const Capsule& b, const Frame& b_in_a, double margin, ManifoldSink sink) {
  return find_capsule_points(a, b, b_in_a.position, b_in_a.rotation.z, margin,
                             [&](const ContactPoints& points, const Vec3& normal, double rounding) {
                               emit_points(points, normal, rounding, sink);
                             });
}

bool capsule_box_manifold(const Capsule& a, const Box& b, const Frame& b_in_a, double margin, ManifoldSink sink) {
  const Mat3& turn = b_in_a.rotation;
  return find_capsule_points(b, a, b_in_a.to_inner({}), {turn.x.z, turn.y.z, turn.z.z}, margin,
                             [&](ContactPoints& points, const Vec3& normal, double rounding) {
                               for (ManifoldPoint& point : points)
                                 point.on_a = b_in_a.to_outer(point.on_a - normal * point.depth);
                               emit_points(points, -(turn * normal), rounding, sink);
                             });
}

}  // namespace impinge::detail::narrow
