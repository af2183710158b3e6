#pragma once

#include "character/footing.h"
#include "query/convex/fixed_list.h"

// How the capsule gets about. Each move is cast and then slides along what it meets (Fauerby, "Improved Collision
// detection and Response", 2003), so that it cannot pass through anything.

namespace impinge::detail::character {

/// Where the capsule is, and what it stands on.
struct Stance {
  Vec3 feet;
  std::optional<Touch> ground;
};

/// What a move ran into.
using Stops = narrow::FixedList<Touch, 12>;

/// Moves by `move`, sliding along whatever is met. With `lands`, it ends as soon as it has footing below `highest`.
Stance slide(Surroundings& around, const Vec3& feet, const Vec3& move, Stops& stops, bool lands = false,
             double highest = Aabb::unbounded);

/// Walks by the level `move`, which is no longer than a stride. From the ground it also takes a step up, and keeps to
/// the ground on the way down. `walls` gets what held it back. `may_climb` is asked about each such thing.
Stance walk(Surroundings& around, const Stance& start, const Vec3& move, Stops& walls,
            FunctionRef<bool(const Touch&)> may_climb);

}  // namespace impinge::detail::character
