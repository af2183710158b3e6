#pragma once

#include <cstdint>

#include "impinge/base/result.h"
#include "impinge/query/contact.h"
#include "impinge/shape/shape.h"

// When moving shapes first touch. A ray shape counts here as the segment that it covers.

namespace impinge {

/// A steady move and turn, over a time that runs from 0 to 1.
struct Motion {
  Pose start;        ///< at time 0
  Vec3 translation;  ///< of the pivot, in the world frame
  Vec3 rotation;     ///< the world axis times the angle in radians, which may be more than a turn
  Vec3 pivot;        ///< the point that it turns about, in the shape's own frame

  /// From `start` to `end` by the shorter turn, about the shape's origin.
  static Motion between(const Pose& start, const Pose& end);

  /// Where the shape stands at `time`.
  Pose at(double time) const;
};

/// How a cast ended.
enum class CastOutcome : std::uint8_t {
  miss,                ///< they do not touch within the motion
  hit,                 ///< they first touch at `time`
  starts_overlapping,  ///< they overlap before anything moves; `time` is 0
};

/// The answer of a cast.
struct CastHit {
  CastOutcome outcome = CastOutcome::miss;  ///< whether they touch

  /// The share of the motion that is free, from 0 to 1. It is never past the first touch.
  double time = 1;

  /// How the two stand at `time`, unless they miss. For a hit, what gap remains is a billionth of their size, or more
  /// if `converged` is false.
  Contact contact;

  /// False if the steps ran out: the motion is proven free up to `time`, and nothing is known beyond.
  bool converged = true;
};

/// Moves A by `translation`, in the world frame, while B stands still. Shapes that start out touching hit at time 0
/// only if they move into each other.
Result<CastHit> cast_shape(const Shape& a, const Pose& pose_a, const Vec3& translation, const Shape& b,
                           const Pose& pose_b);

/// The same, with both moving and turning.
Result<CastHit> time_of_impact(const Shape& a, const Motion& motion_a, const Shape& b, const Motion& motion_b);

}  // namespace impinge
