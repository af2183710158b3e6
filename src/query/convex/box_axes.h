#pragma once

#include "query/convex/convex_pair.h"
#include "spatial/two_lanes.h"

// The fifteen separating axes of two boxes. For an overlap, the least deep of them gives the pair's depth.

namespace impinge::detail::narrow {

/// What the axes need of a `ConvexPair`, which takes longer to make than most boxes take to part.
struct BoxPair {
  const Vec3& half_a;
  const Vec3& half_b;
  const Frame& b_in_a;
  double rounding = rounding_of(reach_of_box(half_a) + reach_of_box(half_b), b_in_a.position);
};

/// The normal of a face of one box, or the direction across an edge of each.
struct BoxAxis : Axis {
  static constexpr std::size_t none = 3;

  std::size_t of_a = none;  ///< A's own axis that is the normal, or along which its edge runs
  std::size_t of_b = none;
};

inline Vec3 toward_b(const BoxPair& pair, const Vec3& axis) {
  return axis * std::copysign(1.0, dot(axis, pair.b_in_a.position));
}

/// The depths along each box's own axes.
struct FaceDepths {
  TwoVectors depths;  ///< A's in the first lane, B's in the second
  Two least_of_each;
  double least;
  double between_centres;  ///< the depth along the line between them, times their distance

  [[gnu::always_inline]] explicit FaceDepths(const BoxPair& pair) {
    const Mat3& turn = pair.b_in_a.rotation;
    const Vec3& offset = pair.b_in_a.position;
    const TwoVectors half = TwoVectors::of(pair.half_a, pair.half_b);
    const TwoVectors other{swapped(half.x), swapped(half.y), swapped(half.z)};
    const TwoVectors apart = TwoVectors::of(offset, transposed_times(turn, offset)).sizes();
    const Mat3 back = transposed(turn);
    depths = {half.x + TwoVectors::of(back.x, turn.x).sizes().inner(other) - apart.x,
              half.y + TwoVectors::of(back.y, turn.y).sizes().inner(other) - apart.y,
              half.z + TwoVectors::of(back.z, turn.z).sizes().inner(other) - apart.z};
    least_of_each = lesser(lesser(depths.x, depths.y), depths.z);
    least = lesser(least_of_each[0], least_of_each[1]);
    const Two reach = half.inner(apart);
    between_centres = reach[0] - length_squared(offset) + reach[1];
  }

  [[gnu::always_inline]] BoxAxis best(const BoxPair& pair) const {
    if (least_of_each[0] <= least_of_each[1]) {
      const std::size_t axis = least_axis(depths.lane(0));
      return {{unit_axes[axis] * std::copysign(1.0, coordinate_of(pair.b_in_a.position, axis)), least},
              axis,
              BoxAxis::none};
    }
    const std::size_t axis = least_axis(depths.lane(1));
    return {{toward_b(pair, column_of(pair.b_in_a.rotation, axis)), least}, BoxAxis::none, axis};
  }
};

/// The best axis across two edges, if it beats that of the faces. A face wins a tie, as its normal is the steadier.
std::optional<BoxAxis> better_edge_axis(const BoxPair& pair, double face_depth);

}  // namespace impinge::detail::narrow
