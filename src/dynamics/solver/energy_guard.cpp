#include "dynamics/solver/energy_guard.h"

#include <algorithm>

#include "world/buffers/grow_to.h"

namespace impinge::detail {
namespace {

/// An island may always have the energy of this speed, in m/s at full pace: at rest, its speeds are the solver's noise.
constexpr double noise_speed = 0.02;

/// It also may gain this share, which leaves rounding and smooth rolling as they are.
constexpr double harmless_gain = 1e-4;

double kinetic_energy(const WorldData& world, std::uint32_t body) {
  const Movement& movement = world.movements[body];
  const Vec3 spin = rotate(inverse(world.poses[body].rotation), movement.angular_velocity);
  return (world.masses[body].mass * length_squared(movement.velocity) + dot(spin, world.masses[body].inertia * spin)) /
         2;
}

}  // namespace

void EnergyGuard::begin(const WorldData& world, std::span<const std::uint32_t> awake, Tiers& tiers,
                        const StepSettings& settings) {
  grow_to(accounts_, world.body_slots());
  members_.reserve(accounts_.capacity());
  members_.clear();
  for (const std::uint32_t body : awake) {
    if (tiers.crowded()[body] != 0 || !world.is_pushed(body)) continue;
    const Tiers::Island island = tiers.island_of(body);
    if (island.is_driven) continue;
    if (island.name == body) accounts_[body] = {.is_grounded = island.is_grounded};
    const Movement& movement = world.movements[body];
    const double mass = world.masses[body].mass;
    members_.push_back(
        {body, island.name, movement.force + settings.gravity * (mass * movement.gravity_scale), movement.torque});
    const double noise = noise_speed * pace_of(world.scale_of(body));
    accounts_[island.name].allowed += std::max(kinetic_energy(world, body), mass * noise * noise / 2);
  }
}

void EnergyGuard::finish(WorldData& world, const Paths& paths) {
  for (const auto& [body, island, force, torque] : members_) {
    Account& account = accounts_[island];
    account.work += dot(force, paths[body].translation) + dot(torque, paths[body].rotation);
    account.energy += kinetic_energy(world, body);
    account.mass += world.masses[body].mass;
    account.momentum += world.movements[body].velocity * world.masses[body].mass;
  }
  for (const Member& member : members_) {
    const Account& account = accounts_[member.island];
    // A body that is lifted out of an overlap does not pay for that.
    const double excess = account.energy - (account.allowed + std::max(account.work, 0.0)) * (1 + harmless_gain);
    if (!(excess > 0)) continue;
    const Vec3 common = account.is_grounded ? Vec3{} : account.momentum / account.mass;
    const double relative = account.energy - account.mass * length_squared(common) / 2;
    const double kept = relative > excess ? std::sqrt(1 - excess / relative) : 0;
    Movement& movement = world.movements[member.body];
    movement.velocity = lerp(common, movement.velocity, kept);
    movement.angular_velocity *= kept;
  }
}

}  // namespace impinge::detail
