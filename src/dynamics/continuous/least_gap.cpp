#include "dynamics/continuous/least_gap.h"

#include "spatial/triangle_geometry.h"

namespace impinge::detail {
namespace {

/// In the world frame, as the motion begins.
struct CapsuleAround {
  Vec3 from, to;
  double radius = 0;
  double swing = 0;  ///< how far the turn can move either end
};

CapsuleAround capsule_around(const Shape& shape, const Motion& motion, double radius) {
  const auto* capsule = std::get_if<Capsule>(&shape);
  if (capsule == nullptr || motion.pivot != Vec3{}) {
    const Vec3 pivot = to_world(motion.start, motion.pivot);
    return {pivot, pivot, radius};
  }
  const Vec3 half = rotate(motion.start.rotation, {0, 0, capsule->half_length});
  return {motion.start.position - half, motion.start.position + half, capsule->radius,
          length(cross(motion.rotation, half))};
}

}  // namespace

double least_gap(const Shape& a, const Motion& of_a, double radius_a, const Shape& b, const Motion& of_b,
                 double radius_b) {
  const CapsuleAround one = capsule_around(a, of_a, radius_a);
  const CapsuleAround two = capsule_around(b, of_b, radius_b);
  Vec3 on_one = nearest_on_segment(one.from, one.to, (two.from + two.to) / 2);
  Vec3 on_two = nearest_on_segment(two.from, two.to, on_one);
  on_one = nearest_on_segment(one.from, one.to, on_two);
  on_two = nearest_on_segment(two.from, two.to, on_one);
  const Vec3 axis = normalized(on_two - on_one);
  const double gap = std::min(dot(axis, two.from - on_one), dot(axis, two.to - on_one)) -
                     std::max(dot(axis, one.from - on_one), dot(axis, one.to - on_one));
  return gap - one.radius - two.radius - one.swing - two.swing +
         std::min(dot(axis, of_b.translation - of_a.translation), 0.0);
}

}  // namespace impinge::detail
