#pragma once

#include <span>
#include <vector>

#include "solid/cells/cell.h"

namespace impinge::detail {

/// A round or rectangular prism.
struct Hole {
  Vec3 centre;
  Mat3 axes;  ///< along its width, its height and its depth
  Vec3 size;
  bool is_round = false;

  Range extent(const Vec3& direction) const;

  /// With `margin` more all round, and `beyond` more at each end. Either may be negative.
  Hole grown(double margin, double beyond = 0) const;

  /// The same, but reaching over `span` along its axis.
  Hole over(const Range& span) const;

  Cell cell() const;
};

/// How the holes through one face stand.
struct HoleFrame {
  Mat3 axes;              ///< z is the face's normal, and x the width unless another direction saves area
  bool is_level = false;  ///< x is always the width
};

/// The rectangular one with the frame's own axes.
Hole box_around(std::span<const Vec3> points, const Mat3& axes);

/// Round if the points are so, as seen along the normal; otherwise the smallest rectangle.
Hole hole_around(std::span<const Vec3> points, const HoleFrame& frame);

/// The smallest rectangle.
Hole hole_around(std::span<const Hole> holes, const HoleFrame& frame);

/// Whether they run the same way, follow each other along it, and come within `gap` sideways. It may be negative.
bool are_within(const Hole& a, const Hole& b, double gap);

}  // namespace impinge::detail
