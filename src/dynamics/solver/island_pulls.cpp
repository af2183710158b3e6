#include "dynamics/solver/island_pulls.h"

#include <algorithm>

#include "world/buffers/grow_to.h"

namespace impinge::detail {

void IslandPulls::find(const WorldData& world, std::span<const std::uint32_t> awake, DisjointSets& islands,
                       const Vec3& gravity) {
  grow_to(sums_, world.body_slots());
  of_gravity_ = {normalized(-gravity, {}), length(gravity), length(gravity)};
  are_alike_ = std::ranges::none_of(awake, [&](std::uint32_t body) { return has_own_pull(world.movements[body]); });
  if (are_alike_) return;
  for (const std::uint32_t body : awake) {
    Sum& sum = sums_[islands.find(body)];
    if (islands.find(body) == body) sum = {};
    const double mass = world.masses[body].mass;
    const double strength = pull_strength(world, body, gravity);
    sum.pull.up -= pull_on(world, body, gravity) * mass;
    sum.pull.strongest = std::max(sum.pull.strongest, strength);
    sum.pull.mean += strength * mass;
    sum.mass += mass;
    sum.has_own |= mass > 0 && has_own_pull(world.movements[body]);
  }
  for (const std::uint32_t body : awake) {
    if (islands.find(body) != body) continue;
    auto& [pull, mass, has_own] = sums_[body];
    pull = has_own ? Pull{normalized(pull.up, of_gravity_.up), pull.strongest, pull.mean / mass} : of_gravity_;
  }
}

}  // namespace impinge::detail
