#include "dynamics/solver/energy_guard.h"

#include <algorithm>
#include <utility>

#include "world/buffers/grow_to.h"
#include "world/joints/joints.h"

namespace impinge::detail {
namespace {

/// An island may always have the energy of this speed, in m/s at full pace: at rest, its speeds are the solver's noise.
constexpr double noise_speed = 0.02;

/// It also may gain this share, which leaves rounding and smooth rolling as they are.
constexpr double harmless_gain = 1e-4;

/// Joints keep the energy only in the long run, and cutting off each small swing would drain it.
constexpr double linked_gain = 0.01;

double kinetic_energy(const WorldData& world, std::uint32_t body) {
  const Movement& movement = world.movements[body];
  const Vec3 spin = rotate(inverse(world.poses[body].rotation), movement.angular_velocity);
  return (world.masses[body].mass * length_squared(movement.velocity) + dot(spin, world.masses[body].inertia * spin)) /
         2;
}

double deepest_overlap(const WorldData& world, std::uint32_t body) {
  double depth = 0;
  world.pairs.for_each_of(body, [&](std::uint32_t record, std::uint32_t other) {
    if (!world.is_probe(other)) depth = std::max(depth, world.overlap_of(record));
  });
  return depth;
}

}  // namespace

double EnergyGuard::Account::excess() const { return energy - (allowed + work) * (1 + harmless_gain) - slack; }

void EnergyGuard::begin(const WorldData& world, std::span<const std::uint32_t> awake, Tiers& tiers,
                        const StepSettings& settings) {
  grow_to(accounts_, world.body_slots());
  members_.reserve(accounts_.capacity());
  members_.clear();
  for (const std::uint32_t body : awake) {
    // A sensor that is a link has its share of the energy, and may be the body that names the island.
    if (!world.is_pushed(body) && !(is_dynamic(world, body) && is_linked(world, body))) continue;
    const Tiers::Island island = tiers.island_of(body);
    if (island.is_driven || island.is_powered) continue;
    if (island.name == body) accounts_[body] = {};
    accounts_[island.name].is_grounded = island.is_grounded;
    const Movement& movement = world.movements[body];
    const double mass = world.masses[body].mass;
    const double noise = noise_speed * pace_of(world.scale_of(body));
    const double energy = std::max(kinetic_energy(world, body), mass * noise * noise / 2);
    Member& member = members_.emplace_back();
    member.body = body;
    member.island = island.name;
    member.force = movement.force + settings.gravity * (mass * movement.gravity_scale);
    member.torque = movement.torque;
    member.energy = energy;
    accounts_[island.name].allowed += energy;
    accounts_[island.name].is_coarse |= is_coarse(world.scale_of(body), settings);
    if (!world.jointed.contains(body)) continue;
    // A link's velocity lags its place by half a sub-step, so its energy seems to swing by that much work.
    const double force = length(member.force);
    const double speed = length(movement.velocity) + force / mass * settings.dt;
    accounts_[island.name].slack += force * speed * settings.dt / settings.substeps + linked_gain * energy;
    accounts_[island.name].has_joints = true;
  }
}

/// A body that is lifted out of an overlap pays for that only as far as it can.
void EnergyGuard::excuse_lift(const WorldData& world, Member& member) {
  if (member.unpaid <= 0) return;
  accounts_[member.island].allowed +=
      std::min(std::exchange(member.unpaid, 0), length(member.force) * deepest_overlap(world, member.body));
}

void EnergyGuard::shorten(const WorldData& world, Paths& paths) {
  bool is_any_coarse = false;
  for (Member& member : members_) {
    auto& [body, island, force, torque, energy, unpaid] = member;
    Account& account = accounts_[island];
    const double work = dot(force, paths[body].translation) + dot(torque, paths[body].rotation);
    account.work += work;
    unpaid = -work - energy;
    // It has felt a whole step of its force, and has gone only part of the way.
    account.is_grounded |= account.is_coarse && paths[body].is_cut && force != Vec3{};
    is_any_coarse |= account.is_coarse && !account.has_joints;
    if (paths[body].is_cut) account.slack = 0;
  }
  if (!is_any_coarse) return;
  const auto climbs_too_high = [](const Account& account) {
    return account.is_coarse && !account.has_joints && account.allowed + account.work < 0;
  };
  for (Member& member : members_) {
    if (climbs_too_high(accounts_[member.island])) excuse_lift(world, member);
  }
  for (const Member& member : members_) {
    const Account& account = accounts_[member.island];
    if (!climbs_too_high(account)) continue;
    paths[member.body].translation *= account.allowed / -account.work;
    paths[member.body].rotation *= account.allowed / -account.work;
  }
}

void EnergyGuard::finish(WorldData& world) {
  for (const Member& member : members_) {
    const std::uint32_t body = member.body;
    Account& account = accounts_[member.island];
    account.energy += kinetic_energy(world, body);
    account.mass += world.masses[body].mass;
    account.momentum += world.movements[body].velocity * world.masses[body].mass;
  }
  for (Member& member : members_) {
    if (accounts_[member.island].excess() > 0) excuse_lift(world, member);
  }
  for (const Member& member : members_) {
    const Account& account = accounts_[member.island];
    const double excess = account.excess();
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
