#pragma once

#include "impinge/base/aabb.h"

// Lower bounds on the distance between boxes, for the guided walks of a BVH.

namespace impinge::detail {

/// The distance between two boxes in one frame; 0 if they overlap.
inline double gap_between(const Aabb& a, const Aabb& b) { return length(max(max(a.min - b.max, b.min - a.max), {})); }

/// Two frames, each as seen from the other.
class BoxFrames {
 public:
  explicit BoxFrames(const Pose& b_in_a)
      : rotation_(to_matrix(b_in_a.rotation)), spread_(abs(rotation_)), position_(b_in_a.position) {}

  Vec3 point_in_b(const Vec3& of_a) const { return transposed_times(rotation_, of_a - position_); }

  /// Never more than the distance between a box in A's frame and one in B's.
  double gap(const Aabb& a, const Aabb& b) const {
    const Vec3 half_a = a.size() * 0.5;
    const Vec3 half_b = b.size() * 0.5;
    const Vec3 between = rotation_ * b.centre() + position_ - a.centre();
    const Vec3 along_a = abs(between) - half_a - spread_ * half_b;
    const Vec3 seen_by_b = transposed_times(rotation_, between);
    const Vec3 along_b = abs(seen_by_b) - half_b - transposed_times(spread_, half_a);
    const double squared = std::max(length_squared(max(along_a, {})), length_squared(max(along_b, {})));
    const double reach = max_coordinate(abs(a.centre()) + half_a + abs(position_) + abs(b.centre()) + half_b);
    const double apart = length(between);
    const double along_line = apart > 0 ? apart - (dot(abs(between), half_a) + dot(abs(seen_by_b), half_b)) / apart : 0;
    return std::max(std::sqrt(squared), along_line) - reach * 0x1p-44;
  }

 private:
  Mat3 rotation_;
  Mat3 spread_;
  Vec3 position_;
};

/// The box that `scale` takes to `box`, rounded outward.
inline Aabb unscaled_box(const Aabb& box, const Vec3& scale) {
  if (box.is_empty()) return box;
  const auto undo = [&](const Vec3& point) { return Vec3{point.x / scale.x, point.y / scale.y, point.z / scale.z}; };
  const Vec3 low = min(undo(box.min), undo(box.max));
  const Vec3 high = max(undo(box.min), undo(box.max));
  return {low - abs(low) * 0x1p-50, high + abs(high) * 0x1p-50};
}

}  // namespace impinge::detail
