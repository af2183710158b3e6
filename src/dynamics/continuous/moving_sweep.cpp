// The sweep of two shapes that both move, as one of them seen from the other.

#include <algorithm>

#include "dynamics/continuous/sweep.h"
#include "query/pose_along.h"
#include "shape/thickness.h"

namespace impinge::detail {
namespace {

/// `visible_turn`, unless the rest takes the shape's axis round a centre of mass that is off it.
Vec3 turn_of_outline(const Shape& shape, const Motion& motion) {
  const Vec3 turn = visible_turn(shape, motion);
  const Vec3& pivot = motion.pivot;
  const bool is_on_axis = pivot.x == 0 && pivot.y == 0 && (pivot.z == 0 || !std::holds_alternative<Sphere>(shape));
  return is_on_axis ? turn : motion.rotation;
}

}  // namespace

double free_share(const MovingShape& mover, const MovingShape& obstacle, const Sight& sight) {
  const Motion& frame = obstacle.motion;
  const Vec3 frame_turn = turn_of_outline(obstacle.shape, frame);
  const Vec3 centre = to_world(mover.motion.start, mover.motion.pivot);
  const Vec3 offset = centre - to_world(frame.start, frame.pivot);
  const Vec3 shift = mover.motion.translation - frame.translation;
  const double lever = std::min(obstacle.radius, length(offset) + length(shift) + mover.radius);
  const double turn = length(frame_turn);
  const double travel =
      outline_travel(mover.shape, {mover.motion.start, shift, mover.motion.rotation, mover.motion.pivot},
                     mover.radius) +
      turn * lever;
  if (travel <= sight.margin + (sight.is_seen && !sight.slides ? harmless_depth(half_thickness_of(mover.shape)) : 0))
    return 1;
  const double nearest = shift == Vec3{} ? 0 : std::clamp(-dot(offset, shift) / length_squared(shift), 0.0, 1.0);
  if (length(offset + shift * nearest) > mover.radius + obstacle.radius) return 1;

  // Seen from an obstacle that turns, the path is a curve, which is followed in straight stretches. Two turns add up
  // only if they are about one axis, and otherwise stray by half their cross product.
  constexpr double turn_per_stretch = 0.1;
  constexpr double stray_share = 0.002;  // of the mover's radius
  const double stray = length(cross(frame_turn, mover.motion.rotation)) * mover.radius / 2 +
                       length(cross(frame_turn, frame.rotation)) * lever / 8;
  const double wanted =
      std::max(turn / turn_per_stretch, std::sqrt(stray / std::max(sight.margin / 2, stray_share * mover.radius)));
  const int stretches = static_cast<int>(std::min(63.0, wanted)) + 1;
  for (int i = 0; i < stretches; ++i) {
    const double from = static_cast<double>(i) / stretches;
    Motion stretch{i == 0 ? frame.start : frame.at(from), frame.translation / stretches, frame_turn / stretches,
                   frame.pivot};
    // The spin of a round obstacle about its axis takes the rest of its turn round with it.
    if (frame_turn != frame.rotation && turn > 0)
      stretch.rotation = rotate(narrow::turn_by(frame.rotation * (from + 0.5 / stretches)), stretch.rotation);
    const Vec3 first = centre + mover.motion.translation * from;
    const Vec3 end = to_world(stretch.start, to_local(stretch.at(1), first + mover.motion.translation / stretches));
    const Motion seen{mover.motion.at(from), end - first, mover.motion.rotation / stretches - stretch.rotation,
                      mover.motion.pivot};
    // Each stretch may go deeper than the last, so only the first gets the depth that a seen contact is allowed.
    Sight on_stretch = sight;
    on_stretch.is_seen &= i == 0;
    const double share = free_share(mover.shape, seen, obstacle.shape, stretch.start, on_stretch, 1);
    if (share < 1) return (i + share) / stretches;
  }
  return 1;
}

}  // namespace impinge::detail
