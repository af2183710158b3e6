#pragma once

#include "base/scratch.h"
#include "impinge/base/plane.h"
#include "impinge/query/cast.h"

namespace impinge::detail {

/// A cast among many obstacles of a shape that may start at rest on some. A body at rest is sunk in a little, so by
/// itself it would overlap its floor, and meet the side of each next tile. It is therefore lifted clear of all that it
/// rests on, and only what stops it from there counts. It borrows its arguments, which are valid.
class RestingCast {
 public:
  /// An overlap deeper than `resting_depth`, or than a twentieth of the shape's width, is no rest.
  RestingCast(const Shape& shape, const Pose& pose, const Vec3& translation, double resting_depth);

  /// First give `note_neighbour` every obstacle within `reach`, in any order, and then call `lift`.
  double reach() const { return clearance_; }
  void note_neighbour(const Shape& other, const Pose& other_pose);
  void lift();
  double lift_length() const { return length(lift_); }

  Result<CastHit> against(const Shape& other, const Pose& other_pose) const;

 private:
  const Shape& shape_;
  const Pose& pose_;
  const Vec3& translation_;
  double resting_depth_ = 0;
  double clearance_ = 0;
  Vec3 lift_;
  StackScratch<4096> memory_;
  ScratchList<Plane> rests_{&memory_};  ///< a lift in front of one ends that overlap
};

}  // namespace impinge::detail
