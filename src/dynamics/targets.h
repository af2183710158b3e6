#pragma once

#include "world/world_data.h"

// Kinematic bodies that go to a `BodyDef::target`.

namespace impinge::detail {

/// Before a step: gives each the velocities that take it there in `dt`.
void aim_at_targets(WorldData& world, double dt);

/// After the bodies have moved: takes away the rounding of the way there.
void arrive_at_targets(WorldData& world);

}  // namespace impinge::detail
