#pragma once

#include "query/convex/convex_pair.h"

// The fifteen separating axes of two boxes. For an overlap, the least deep of them gives the pair's depth.

namespace impinge::narrow {

/// The normal of a face of one box, or the direction across an edge of each.
struct BoxAxis : Axis {
  static constexpr std::size_t none = 3;

  std::size_t of_a = none;  ///< A's own axis that is the normal, or along which its edge runs
  std::size_t of_b = none;
};

inline Vec3 toward_b(const ConvexPair& pair, const Vec3& axis) {
  return axis * std::copysign(1.0, dot(axis, pair.b_in_a.position));
}

/// The depths along each box's own axes.
struct FaceDepths {
  Vec3 of_a;
  Vec3 of_b;
  double least;
  double between_centres;  ///< the depth along the line between them, times their distance

  [[gnu::always_inline]] explicit FaceDepths(const ConvexPair& pair) {
    const Mat3& turn = pair.b_in_a.rotation;
    const Vec3& offset = pair.b_in_a.position;
    const Mat3 spread = abs(turn);
    const Vec3 offset_in_b = abs(transposed_times(turn, offset));
    between_centres = dot(pair.a.half - abs(offset), abs(offset)) + dot(pair.b.half, offset_in_b);
    of_a = pair.a.half + spread * pair.b.half - abs(offset);
    of_b = pair.b.half + transposed_times(spread, pair.a.half) - offset_in_b;
    least = lesser(least_of(of_a), least_of(of_b));
  }

  [[gnu::always_inline]] BoxAxis best(const ConvexPair& pair) const {
    if (least_of(of_a) - least <= 0) {
      const std::size_t axis = least_axis(of_a);
      return {{toward_b(pair, unit_axes[axis]), least}, axis, BoxAxis::none};
    }
    const std::size_t axis = least_axis(of_b);
    return {{toward_b(pair, column_of(pair.b_in_a.rotation, axis)), least}, BoxAxis::none, axis};
  }
};

/// The best axis across two edges, if it beats that of the faces. A face wins a tie, as its normal is the steadier.
std::optional<BoxAxis> better_edge_axis(const ConvexPair& pair, double face_depth);

}  // namespace impinge::narrow
