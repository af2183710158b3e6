#pragma once

#include "character/surroundings.h"

// Getting the capsule out of whatever has moved into it.

namespace impinge::detail::character {

/// The nearest place to `feet` that keeps the skin, or where there is no room for that, some of it. A dynamic body
/// that pins the capsule is left for the solver to push out. Empty if there is no such place within a radius.
std::optional<Vec3> ease_out(Surroundings& around, const Vec3& feet);

/// A free place near `feet`, found by trial: above if it can be, and not behind a static wall. Empty if all is solid.
std::optional<Vec3> find_free_place(Surroundings& around, const Vec3& feet);

}  // namespace impinge::detail::character
