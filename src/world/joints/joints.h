#pragma once

#include <algorithm>

#include "world/world_data.h"

// Keeping joints and their bodies in agreement.

namespace impinge::detail {

/// A broken joint is still listed with its bodies.
inline bool holds(const JointState& joint) { return !joint.def.broken; }

/// `body` may be `BodyId::none`.
inline bool is_dynamic(const WorldData& world, std::uint32_t body) {
  return body != BodyId::none && world.movements[body].motion == BodyMotion::dynamic;
}

/// The body at the other end, or `BodyId::none` for the world.
inline std::uint32_t other_end(const JointState& joint, std::uint32_t body) {
  return joint.def.b.index == body ? joint.def.a.index : joint.def.b.index;
}

/// Whether the body has a joint that holds.
inline bool is_linked(const WorldData& world, std::uint32_t body) {
  return world.jointed.contains(body) && std::ranges::any_of(world.definitions[body].joints, [&](std::uint32_t joint) {
           return holds(world.joints[joint]);
         });
}

/// What `BodyProxy::exempt` should be.
inline std::uint16_t exempt_bits_of(const WorldData& world, std::uint32_t body) {
  // With more than this, nearly every bit would be set, and each edit would read them all.
  constexpr std::size_t most_read = 32;
  const ColdDefinition& cold = world.definitions[body];
  if (cold.ignored.size() + cold.joints.size() > most_read) return 0xffff;
  std::uint16_t bits = 0;
  for (const std::uint32_t other : cold.ignored) bits |= exempt_bit(other);
  for (const std::uint32_t joint : cold.joints) bits |= exempt_bit(other_end(world.joints[joint], body));
  return bits;
}

/// Whether a joint keeps the two from colliding.
bool are_joined(const WorldData& world, std::uint32_t a, std::uint32_t b);

void grow_joints(WorldData& world, std::size_t count);

/// Enters a joint in its slot and in its bodies' lists, and does nothing else.
void list_joint(WorldData& world, const JointState& joint);

/// Frees its slot, and wakes its bodies.
void delete_joint(WorldData& world, std::uint32_t joint);

/// Marks it as broken, and raises its event.
void break_joint(WorldData& world, std::uint32_t joint);

Result<> validate_joints(const WorldData& world);

}  // namespace impinge::detail
