#include "dynamics/contacts/rolling_resistance.h"

namespace impinge::detail {

void RollingResistance::load(const WorldData& world, const Colouring& colouring, Movers& movers,
                             const StepSettings& settings) {
  rollers_.clear();
  if (world.scratch.surfaces.empty()) return;
  rollers_.reserve(world.patches.slot_count());
  bodies_ = movers.batch_context();
  const double carried = world.impulse_duration > 0 ? settings.dt / settings.substeps / world.impulse_duration : 0;
  const auto inverse_inertia = [&](std::uint32_t slot) {
    const Mat3 factor = factor_matrix(bodies_.factors[slot]);
    return factor * transposed(factor) * bodies_.velocities[slot].angular.spare;
  };
  for (std::size_t batch = 0; batch < colouring.batch_count(); ++batch) {
    for (std::size_t lane = 0; lane < batch_width; ++lane) {
      const Constraint& contact = colouring.batch(batch)[lane];
      if (!contact.has_surface || world.scratch.surfaces[contact.source].rolling_resistance == 0) continue;
      const std::uint32_t a = movers.slot_of(world, contact.a);
      const std::uint32_t b = movers.slot_of(world, contact.b);
      // Gershgorin's bound on the largest eigenvalue.
      const double mobility = max_coordinate(abs(inverse_inertia(a) + inverse_inertia(b)) * Vec3{1, 1, 1});
      if (!(mobility > 0)) continue;
      rollers_.push_back({contact.source, batch, lane, a, b, world.scratch.surfaces[contact.source].rolling_resistance,
                          1 / mobility, world.patches[contact.source].rolling_impulse * carried});
    }
  }
}

void RollingResistance::apply(const Roller& roller, const Vec3& impulse) {
  for (const auto& [slot, sign] : {std::pair{roller.a, -1.0}, std::pair{roller.b, 1.0}}) {
    PaddedVec3& spin = bodies_.velocities[slot].angular;
    if (spin.spare > 0) spin.xyz += transposed_times(factor_matrix(bodies_.factors[slot]), impulse * sign);
  }
}

void RollingResistance::warm_start() {
  for (const Roller& roller : rollers_) apply(roller, roller.impulse);
}

void RollingResistance::solve(const ContactSolver& contacts) {
  const auto spin_of = [&](std::uint32_t slot) {
    return factor_matrix(bodies_.factors[slot]) * bodies_.velocities[slot].angular.xyz;
  };
  for (Roller& roller : rollers_) {
    const double most = roller.lever * contacts.load_on(roller.batch, roller.lane);
    Vec3 wanted = roller.impulse - (spin_of(roller.b) - spin_of(roller.a)) * roller.mass;
    if (const double size = length(wanted); size > most) wanted *= most / size;
    apply(roller, wanted - roller.impulse);
    roller.impulse = wanted;
  }
}

void RollingResistance::store(WorldData& world, const StepSettings& settings) const {
  for (const Roller& roller : rollers_) {
    const Vec3 impulse = roller.impulse * settings.substeps;
    world.patches[roller.patch].rolling_impulse = is_finite(impulse) ? impulse : Vec3{};
  }
}

}  // namespace impinge::detail
