#pragma once

#include <algorithm>
#include <cmath>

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

/// The square of its `pull_strength`.
inline double squared_pull(const WorldData& world, std::uint32_t body, const Vec3& gravity) {
  if (!has_own_pull(world.movements[body]) || !world.is_pushed(body)) return length_squared(gravity);
  return std::max(length_squared(pull_on(world, body, gravity)), length_squared(gravity));
}

/// The size of its pull, or of gravity if that is more.
inline double pull_strength(const WorldData& world, std::uint32_t body, const Vec3& gravity) {
  return std::sqrt(squared_pull(world, body, gravity));
}

/// A step is long for a coarse body: it falls, and so also rocks and topples, by much of its size within one.
inline bool is_coarse(const WorldData& world, std::uint32_t body, const StepSettings& settings) {
  constexpr double coarse_fall = 0.01;
  const double longest_fall = coarse_fall * world.scale_of(body);
  const double fall_per_pull = settings.dt * settings.dt / 2;
  return squared_pull(world, body, settings.gravity) * fall_per_pull * fall_per_pull > longest_fall * longest_fall;
}

}  // namespace impinge::detail
