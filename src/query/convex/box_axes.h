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

BoxAxis best_face_axis(const ConvexPair& pair);

/// The best of all, given that of the faces.
BoxAxis best_box_axis(const ConvexPair& pair, const BoxAxis& face);

}  // namespace impinge::narrow
