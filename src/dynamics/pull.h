#pragma once

#include <algorithm>

#include "impinge/dynamics/step.h"
#include "world/world_data.h"

// A body's *pull* is the acceleration that gravity and its own force would give it in this step. A game whose gravity
// is a force towards a planet must get the same care as one that sets it in the step.

namespace impinge::detail {

/// Whether its pull may differ from gravity.
inline bool has_own_pull(const Movement& body) { return body.gravity_scale != 1 || body.force != Vec3{}; }

inline Vec3 pull_on(const WorldData& world, std::uint32_t body, const Vec3& gravity) {
  const Movement& movement = world.movements[body];
  return gravity * movement.gravity_scale + movement.force * world.masses[body].inverse_mass;
}

/// The size of that, or of gravity if that is more.
inline double pull_strength(const WorldData& world, std::uint32_t body, const Vec3& gravity) {
  if (!has_own_pull(world.movements[body]) || !world.is_pushed(body)) return length(gravity);
  return std::max(length(pull_on(world, body, gravity)), length(gravity));
}

/// A step is long for a coarse body: it falls, and so also rocks and topples, by much of its size within one.
inline bool is_coarse(const WorldData& world, std::uint32_t body, const StepSettings& settings) {
  constexpr double coarse_fall = 0.01;
  return world.scale_of(body) <
         pull_strength(world, body, settings.gravity) * settings.dt * settings.dt / (2 * coarse_fall);
}

}  // namespace impinge::detail
