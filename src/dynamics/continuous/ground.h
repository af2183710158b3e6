#pragma once

#include "world/world_data.h"

namespace impinge::detail {

struct GroundTouch {
  Vec3 normal;                        ///< out of the static body; zero if none is near
  double sinking = -Aabb::unbounded;  ///< the depth, less any that the two had at the last update
};

/// Where `body` would have sunk most into a static one, were it at `pose`. It asks the pair filter.
GroundTouch deepest_ground_touch(const WorldData& world, std::uint32_t body, const Pose& pose);

}  // namespace impinge::detail
