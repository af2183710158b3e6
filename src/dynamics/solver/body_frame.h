#pragma once

#include "impinge/base/quat.h"

namespace impinge::detail {

/// What setting up a constraint needs of each of its bodies, in groups of four numbers that load as one vector.
struct alignas(32) BodyFrame {
  Quat rotation;

  Vec3 local_centre;
  double margin = 0;

  Vec3 centre;
  double root_friction = 0;

  // Of a dynamic ball or capsule about its centre of mass.
  Vec3 axis;
  double half_length = 0;

  Vec3 midway_axis;    ///< at the mean time of the sub-steps' starts
  double radius = -1;  ///< negative for any other body
};

}  // namespace impinge::detail
