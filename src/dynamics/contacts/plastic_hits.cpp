#include "dynamics/contacts/plastic_hits.h"

#include <algorithm>

#include "world/bodies/locks.h"
#include "world/joints/joints.h"

namespace impinge::detail {
namespace {

/// Of a small island.
constexpr std::size_t few_contacts = 32;

/// Of contacts times rows of joints: each push on a link costs a solve of its articulation.
constexpr std::size_t affordable_with_joints = 48;

// Work is points times passes. A solve may always take `cheap_work`, and `usual_passes` within `most_work`.
constexpr std::size_t cheap_work = 1 << 15;
constexpr std::size_t most_work = 1 << 20;
constexpr std::size_t usual_passes = 256;
constexpr std::size_t most_passes_with_joints = 16;

// The solver can be left this share of the hit's speed within the region, and this at its rim.
constexpr double leftover_share = 0.01;
constexpr double rim_share = 0.02;

/// A kinematic body that closes at this share of it may be crushing others, which no impulses can stop.
constexpr double crushing_share = 0.05;

/// A body is a ram to one that is this many times lighter.
constexpr double ram_ratio = 8;

/// In the second try, a ram is left this many times the mass of what it hits.
constexpr double second_ratio = 64;

// Of the momentum that the rams lose, the share that may stay with the others: in the end, and to stop at once.
constexpr double retained_share = 0.1;
constexpr double drained_share = 0.02;

/// Momentum has stopped draining once a pass moves less than this share of it.
constexpr double stalled_share = 0.03;

/// From 0 to 1: how squarely the body's other contacts, or its joints, hold it against a unit `push`.
double hold_on(const WorldData& world, std::uint32_t body, std::uint32_t hit_record, const Vec3& push) {
  if (is_linked(world, body)) return 1;
  // The greatest and not the sum, which would depend on the order of the pairs.
  double cosine = 0;
  world.pairs.for_each_of(body, [&](std::uint32_t record, std::uint32_t other) {
    if (record == hit_record || world.is_probe(other)) return;
    const std::uint32_t a = world.pairs[record].bodies[0];
    for (const std::uint32_t patch : world.patches_of(record)) {
      const Vec3 normal = rotate(world.poses[a].rotation, world.patches[patch].normal);
      cosine = std::max(cosine, dot(a == body ? push : -push, normal));
    }
  });
  return cosine * cosine;
}

struct Rivals {
  std::uint32_t light = 0, heavy = 0;
  double ratio = 1;
};

Rivals rivals_of(const WorldData& world, const Constraint& hit) {
  const auto [light, heavy] =
      world.masses[hit.a].mass < world.masses[hit.b].mass ? std::pair{hit.a, hit.b} : std::pair{hit.b, hit.a};
  return {light, heavy, world.masses[heavy].mass / world.masses[light].mass};
}

bool is_by_a_ram(const WorldData& world, const Constraint& hit) {
  if (!hit.two_sided) return false;
  const Rivals rivals = rivals_of(world, hit);
  const Vec3 normal = rotate(world.poses[hit.a].rotation, world.patches[hit.source].normal);
  return rivals.ratio > ram_ratio &&
         hold_on(world, rivals.light, hit.record, rivals.light == hit.b ? normal : -normal) > 0;
}

}  // namespace

void PlasticHits::make_room(const WorldData& world) {
  region_.make_room(world);
  rams_.reserve(world.proxies.capacity());
  for (auto* list : {&of_rams_, &plain_hits_, &others_}) list->reserve(world.patches.slot_count());
}

bool PlasticHits::is_small(const Tiers::Island& island) {
  return island.contacts <= few_contacts && std::size_t{island.contacts} * island.joint_rows <= affordable_with_joints;
}

bool PlasticHits::is_affordable(const WorldData& world, const Constraint& hit, const Tiers& tiers) {
  if (is_linked(world, hit.b) || (hit.two_sided && is_linked(world, hit.a))) return is_small(tiers.island_of(hit.b));
  return hit.two_sided && (tiers.crowding()[hit.b] != Crowding::churning || rivals_of(world, hit).ratio > ram_ratio);
}

double PlasticHits::backing(const WorldData& world, const Constraint& hit, const Vec3& normal) {
  return std::max(hold_on(world, hit.b, hit.record, normal),
                  hit.two_sided ? hold_on(world, hit.a, hit.record, -normal) : 0);
}

/// Returns the least ratio of their masses to those that they hit.
double PlasticHits::find_rams(const WorldData& world, std::span<const Constraint> hits) {
  double ratio = Aabb::unbounded;
  for (const Constraint& hit : hits) {
    const Rivals rivals = rivals_of(world, hit);
    ratio = std::min(ratio, rivals.ratio);
    const auto place = std::ranges::lower_bound(rams_, rivals.heavy, {}, &Ram::first);
    if (place == rams_.end() || place->first != rivals.heavy)
      rams_.emplace(place, rivals.heavy, world.masses[rivals.heavy]);
  }
  return ratio;
}

PlasticHits::Momenta PlasticHits::momenta(const WorldData& world) const {
  Momenta sums;
  for (const HitRegion::Member& member : region_.members()) {
    const Vec3 change = (world.movements[member.body].velocity - member.velocity) * world.masses[member.body].mass;
    if (std::ranges::binary_search(rams_, member.body, {}, &Ram::first)) {
      sums.of_rams += length(change);
    } else {
      sums.of_others += length(change);
      sums.taken += change;
    }
  }
  return sums;
}

/// The rams' masses are `lightening` times too small. Returns false if it has changed nothing.
bool PlasticHits::stop(const HitRegion::Scene& scene, std::span<const Constraint> seeds, bool is_driven,
                       double lightening) {
  region_.start(scene, seeds);
  const auto [fastest, crushing] = region_.closing_speeds(scene.world);
  if (!(fastest > 0) || crushing > crushing_share * fastest) return false;

  bool is_settled = false;
  bool is_borne = true;
  for (std::size_t passes = 1, work = 0;; ++passes) {
    const HitRegion::Progress progress = region_.relax(scene);
    work += region_.size();
    is_settled =
        !region_.grow(scene, rim_share * fastest / lightening) && !(progress.largest > leftover_share * fastest);
    bool is_done = is_settled;
    if (lightening > 1) {
      const Momenta sums = momenta(scene.world);
      is_borne = sums.of_others < retained_share * sums.of_rams;
      is_done &= sums.of_others < drained_share * sums.of_rams || progress.moved < stalled_share * sums.of_others;
    }
    const bool is_spent =
        scene.has_joints ? passes == most_passes_with_joints : work >= (passes < usual_passes ? most_work : cheap_work);
    if (is_done || is_spent) break;
    region_.extrapolate(scene);
  }
  // A body that a kinematic one traps has no way to stop, and its impulses only grow. That is left to the solver.
  if (!is_borne || (is_driven && !is_settled)) {
    region_.undo(scene);
    return false;
  }
  region_.keep(scene, lightening);
  return true;
}

/// The passes that a solve takes grow with the root of the ratio of masses. But if the ground bears the hit, the
/// velocities after it are the same for a lighter ram. Returns false, with nothing changed, if the others yield.
bool PlasticHits::stop_lightened(const HitRegion::Scene& scene, std::span<const Constraint> seeds, bool is_driven,
                                 double lightening) {
  WorldData& world = scene.world;
  double total = 0;
  for (const auto& [body, mass] : rams_) {
    BodyMass& lighter = world.masses[body];
    lighter.mass /= lightening;
    lighter.inertia = lighter.inertia * (1 / lightening);
    lighter.inverse_mass *= lightening;
    lighter.inverse_inertia = lighter.inverse_inertia * lightening;
    total += mass.mass;
  }
  const bool is_borne = stop(scene, seeds, is_driven, lightening);
  for (const auto& [body, mass] : rams_) world.masses[body] = mass;
  if (!is_borne) return false;
  // What the others have taken has slowed the rams `lightening` times too much.
  const Vec3 owed = momenta(world).taken * ((lightening - 1) / total);
  for (const auto& [body, mass] : rams_) world.movements[body].velocity += free_shift(world.movements[body].lock, owed);
  return true;
}

void PlasticHits::solve(WorldData& world, std::span<const Constraint> contacts, std::span<const Constraint> hits,
                        const Tiers::Island& island, Impulses& impulses, const StepSettings& settings) {
  const HitRegion::Scene scene{world, contacts, impulses, settings, island.joint_rows > 0 && is_small(island)};
  const bool can_bear = island.is_grounded && !scene.has_joints;
  of_rams_.clear();
  plain_hits_.clear();
  for (const Constraint& hit : hits) (can_bear && is_by_a_ram(world, hit) ? of_rams_ : plain_hits_).push_back(hit);
  if (of_rams_.empty()) {
    // Joints pass a hit on to bodies that no contact leads to.
    stop(scene, is_small(island) ? contacts : hits, island.is_driven, 1);
    return;
  }
  // The other hits come first, so that their events tell their own impulses.
  if (!plain_hits_.empty()) {
    others_.clear();
    std::ranges::copy_if(contacts, std::back_inserter(others_), [&](const Constraint& contact) {
      return !std::ranges::binary_search(of_rams_, contact.record, {}, &Constraint::record);
    });
    stop({world, others_, impulses, settings}, plain_hits_, island.is_driven, 1);
  }
  rams_.clear();
  const double ratio = find_rams(world, of_rams_);
  for (const double lightening : {ratio, ratio / second_ratio}) {
    if (lightening > 2 && stop_lightened(scene, of_rams_, island.is_driven, lightening)) return;
  }
  stop(scene, of_rams_, island.is_driven, 1);
}

}  // namespace impinge::detail
