#pragma once

#include <algorithm>

#include "base/sin_cos.h"
#include "impinge/character/character.h"

namespace impinge::detail::character {

inline constexpr Vec3 up{0, 0, 1};

inline Vec3 level_part(const Vec3& v) { return {v.x, v.y, 0}; }

/// A character's build: its sizes and limits as the mover needs them. The mover works in a frame of its own, in which z
/// is up, and a place is that of the feet.
struct Build {
  explicit Build(const CharacterSettings& settings)
      : radius(settings.radius), height(settings.height), step_height(settings.step_height) {
    // A ramp that was built at the very limit is off it by the rounding of single precision.
    const SinCos slope = sin_cos(settings.max_slope + 1e-5);
    least_up = slope.cos;
    steepest = slope.sin / slope.cos;
  }

  bool is_walkable(const Vec3& normal) const { return normal.z >= least_up; }
  Aabb box_at(const Vec3& feet) const { return {feet - Vec3{radius, radius, 0}, feet + Vec3{radius, radius, height}}; }

  double radius;
  double height;
  double step_height;
  double least_up = 0;  ///< the z of the steepest walkable normal
  double steepest = 0;  ///< its rise over its run

  /// The gap that the capsule keeps. In it a normal is well defined, and a neighbouring tile's edge is never nearer.
  double skin = radius / 128;

  /// How far a move may dip into the skin and not count as a hit. This is what lets it glide over seams.
  double graze = skin / 1024;

  /// The longest part of a walk that is taken at once, and the narrowest tread that counts as one.
  double stride = radius / 2;
};

}  // namespace impinge::detail::character
