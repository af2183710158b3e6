#pragma once

#include <array>
#include <vector>

#include "impinge/base/pose.h"

namespace impinge::detail {

/// How coarsely a mesh's coordinates were stored, in metres.
struct StoredFloor {
  double largest = 0;
  Vec3 by_axis;  ///< along each axis of the mesh's frame, where that is finer; otherwise 0
};

/// The precision floor of a pair, which depends on direction: a file in map coordinates may know heights to a
/// micrometre and northings only to a metre. Directions are in A's frame.
class PairFloor {
 public:
  PairFloor(const StoredFloor& a, const StoredFloor& b, const Quat& b_in_a);

  double finest() const { return finest_; }
  double largest() const { return largest_; }

  /// The floor across a plane with this unit normal.
  double along(const Vec3& normal) const;

  /// Whether rounding alone can account for this move or gap.
  bool explains(const Vec3& move) const { return length(move) < along(normalized(move, {0, 0, 1})); }

  /// The moves by the floor along each coarse axis, either way. There are none if the floor is the same all round.
  std::vector<Vec3> rounding_moves() const;

 private:
  double finest_ = 0;
  double largest_ = 0;
  std::vector<std::array<Vec3, 3>> error_boxes_;  ///< the half sides of each mesh's, if it is no cube
};

}  // namespace impinge::detail
