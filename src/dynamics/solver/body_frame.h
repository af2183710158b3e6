#pragma once

#include "world/lanes/wide.h"

namespace impinge::detail {

/// What setting up a constraint needs of each of its bodies.
struct BodyFrame {
  PaddedVec3 rotation{{}, 1};  ///< a quaternion
  PaddedVec3 local_centre;     ///< of mass, and its margin
  PaddedVec3 centre;           ///< the same in the world, and the root of its friction
  PaddedVec3 axis;             ///< its z, and the half length of a capsule

  /// Its z at the mean time of the sub-steps' starts, and the radius of a dynamic ball or capsule about its centre of
  /// mass. That is negative for any other body.
  PaddedVec3 midway_axis{{}, -1};
};

}  // namespace impinge::detail
