#pragma once

#include <cmath>
#include <span>

#include "dynamics/solver/constraint.h"
#include "impinge/dynamics/step.h"
#include "world/world_data.h"

// How each contact rubs and bounces in this step, from its bodies, their parts and triangles, and the user's hook.

namespace impinge::detail {

/// Gives a `PairSurface` to the contacts that have more to them than their bodies' friction and restitution, and
/// leaves out those that `hook` refuses. `hook` may be null. An error tells of the first edit that was out of range.
Result<> assign_surfaces(WorldData& world, std::span<Constraint> contacts, const ContactHook* hook);

inline double friction_of(const WorldData& world, const Constraint& contact) {
  if (contact.has_surface) return world.scratch.surfaces[contact.source].friction;
  return std::sqrt(world.colliders[contact.a].friction * world.colliders[contact.b].friction);
}

inline double restitution_of(const WorldData& world, const Constraint& contact) {
  if (contact.has_surface) return world.scratch.surfaces[contact.source].restitution;
  return std::max(world.colliders[contact.a].restitution, world.colliders[contact.b].restitution);
}

/// At which friction drags B over A.
inline Vec3 surface_velocity_of(const WorldData& world, const Constraint& contact) {
  return contact.has_surface ? world.scratch.surfaces[contact.source].velocity : Vec3{};
}

inline bool is_conveyed(const WorldData& world, const Constraint& contact) {
  return contact.has_surface && surface_velocity_of(world, contact) != Vec3{};
}

}  // namespace impinge::detail
