#pragma once

#include "robot/parts.h"

namespace impinge::detail::robotics {

/// When a search among a cloud's balls has heard enough.
struct BallSearch {
  double cutoff = 0;                 ///< farther balls are left out
  double enough = -Aabb::unbounded;  ///< it ends at the first ball that is this near
  double floor = 0;
  double share = 1;  ///< it leaves out balls beyond this share of the way from `floor` to the best gap so far
};

/// The ball of `cloud` whose centre has the least signed distance from `solid`, which is convex or has a surface.
/// `cloud_in_solid` places the cloud in `solid.frame`. The answer is in that frame, with the solid as A. Its depth is
/// -infinity if there is no such ball.
narrow::Meeting nearest_ball(const Part& solid, const PointCloud& cloud, const Frame& cloud_in_solid,
                             const BallSearch& search);

}  // namespace impinge::detail::robotics
