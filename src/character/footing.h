#pragma once

#include "character/surroundings.h"

namespace impinge::detail::character {

/// What the capsule stands on at `feet`, if anything: a walkable surface, the edge of a step, or the bottom of a groove
/// between steeper surfaces. Nothing above `highest` counts. The normal is that of the ground to walk along.
std::optional<Touch> find_footing(Surroundings& around, const Vec3& feet, double highest = Aabb::unbounded);

/// The move nearest to `wanted` that goes no more than `slack` against any of the unit `normals`.
Vec3 nearest_allowed(const Vec3& wanted, std::span<const Vec3> normals, double slack);

}  // namespace impinge::detail::character
