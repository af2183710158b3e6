#include "dynamics/solver/tiers.h"

#include <algorithm>

#include "dynamics/contacts/surfaces.h"
#include "dynamics/joints/demands.h"
#include "world/bodies/locks.h"
#include "world/buffers/grow_to.h"

namespace impinge::detail {
namespace {

/// A body's own weight presses it in by about this share of gravity times the square of a sub-step.
constexpr double sag_share = 0.8;

// How far the lowest contact of an island should give: in metres, as a share of its smallest body's radius, and for a
// column, which buckles, that share times the square of its layers.
constexpr double tight_sag = 5e-4;
constexpr double tight_sag_share = 1e-3;
constexpr double column_sag_share = 0.05;

/// An island gets that for as long as its constraints times its sub-steps stay below this.
constexpr double affordable_work = 4096;
/// A row of a joint counts as this many contacts.
constexpr double row_work = 8;

constexpr std::uint32_t crowd_size = 512;  // constraints

// What any island gets, whatever the cost, for one body on another.
constexpr double loose_sag = 1.5e-3;
constexpr double loose_sag_share = 0.02;

// And for the top of a heap, in metres. That is worked out where one body has this many times the mass of one that
// bears a load, or where there are this many bodies to each that is on the ground.
constexpr double loose_sinking = 2.5e-3;
constexpr double uneven_masses = 8;
constexpr std::uint32_t tall_heap = 16;

bool is_side_by_side(const WorldData& world, const Constraint& contact, const Vec3& up) {
  constexpr double least_rise = 0.4;
  return std::abs(dot(rotate(world.poses[contact.a].rotation, world.patches[contact.source].normal), up)) < least_rise;
}

}  // namespace

/// `sag` is for a body's own weight, in tier 0.
std::uint8_t Tiers::tier_for(const Load& island, double sag, const StepSettings& settings) {
  const double layers = (island.high - island.low) / (2 * island.scale) + 1;
  const double weights = std::max(island.steepest, island.mass / (island.lightest_bearer * std::max(island.feet, 1U)));
  const double tight =
      std::min(tight_sag, island.scale * std::min(tight_sag_share, column_sag_share / (layers * layers)));
  const double loose = std::min(loose_sag, island.scale * loose_sag_share);
  double work = island.constraints > 0 ? (island.constraints + row_work * island.joint_rows) * settings.substeps : 0;
  std::uint8_t tier = 0;
  for (; work > 0 && tier + 1U < count; ++tier, sag /= 4, work *= 2) {
    if (sag * island.steepest <= loose && sag * island.sinking <= loose_sinking &&
        (sag * weights <= tight || 2 * work > affordable_work))
      break;
  }
  return std::max(tier, island.wished_tier);
}

void Tiers::weigh_heaps(const WorldData& world, const Vec3& up) {
  const auto is_heap = [](const Load& island) {
    return island.bodies > 2 && island.feet > 0 &&
           (island.heaviest > uneven_masses * island.lightest_bearer || island.bodies > tall_heap * island.feet);
  };
  burdens_.clear(world);
  if (std::ranges::none_of(all_bodies_, [&](std::uint32_t body) { return is_heap(loads_[body]); })) return;
  for (const Constraint& constraint : all_constraints_) {
    if (constraint.kind == ConstraintKind::contact && is_heap(loads_[members_.find(constraint.b)]))
      burdens_.add(world, constraint, up);
  }
  burdens_.weigh([&](std::uint32_t body, double sinking) {
    Load& island = loads_[members_.find(body)];
    island.sinking = std::max(island.sinking, sinking);
  });
}

void Tiers::assign(const WorldData& world, std::span<const std::uint32_t> awake,
                   std::span<const Constraint> constraints, std::span<const Articulation> articulations,
                   const StepSettings& settings) {
  all_bodies_ = awake;
  all_constraints_ = constraints;
  grow_to(loads_, world.body_slots());
  grow_to(tiers_, world.body_slots());
  grow_to(crowded_, world.body_slots());
  bodies_.reserve(tiers_.capacity());
  constraints_.reserve(world.patches.slot_count() + world.joints.capacity());
  members_.reset(static_cast<std::uint32_t>(world.body_slots()));
  const Vec3 up = normalized(-settings.gravity, {});
  for (const std::uint32_t body : awake) {
    members_.reset(body);
    const double height = dot(to_world(world.poses[body], world.masses[body].centre), up);
    loads_[body] = {.mass = world.masses[body].mass, .scale = world.scale_of(body), .low = height, .high = height};
    loads_[body].heaviest = loads_[body].mass;
    if (world.locked.contains(body) && locks_a_shift(world.movements[body].lock)) loads_[body].feet = 1;
  }
  for (const Articulation& of : articulations) {
    loads_[of.body].is_powered = is_powered(world, of);
    loads_[of.body].joint_rows = of.row_count;
  }
  for (const Constraint& constraint : constraints) {
    Load& b = loads_[constraint.b];
    if (constraint.kind == ConstraintKind::joint) {
      if (constraint.two_sided) members_.join(constraint.a, constraint.b);
      b.is_anchored |= !constraint.two_sided;
      b.is_driven |= !constraint.two_sided && constraint.a != Constraint::none && world.awake.contains(constraint.a);
      continue;
    }
    ++b.constraints;
    b.is_powered |= is_conveyed(world, constraint);
    // A link bears all that is joined to it, or is pressed by its motors.
    for (const std::uint32_t body : {constraint.a, constraint.b}) {
      if (world.jointed.contains(body) && world.is_pushed(body)) loads_[body].lightest_bearer = loads_[body].mass;
    }
    if (!constraint.two_sided) {
      b.feet = 1;
      b.is_driven |= world.awake.contains(constraint.a);
      continue;
    }
    members_.join(constraint.a, constraint.b);
    Load& a = loads_[constraint.a];
    if (a.low == b.low) continue;
    Load& lower = a.low < b.low ? a : b;
    const double ratio = (a.low < b.low ? b : a).mass / lower.mass;
    if (lower.lightest_bearer == lower.mass && ratio <= lower.steepest) continue;
    if (ratio < uneven_masses && 2 * std::abs(a.low - b.low) < a.scale + b.scale &&
        is_side_by_side(world, constraint, up))
      continue;
    lower.lightest_bearer = lower.mass;
    lower.steepest = std::max(lower.steepest, ratio);
  }
  for (const std::uint32_t body : awake) {
    const Load& own = loads_[body];
    Load& sum = loads_[members_.find(body)];
    if (&sum == &own) continue;
    sum = {sum.mass + own.mass,
           std::min(sum.lightest_bearer, own.lightest_bearer),
           std::max(sum.steepest, own.steepest),
           std::min(sum.scale, own.scale),
           std::min(sum.low, own.low),
           std::max(sum.high, own.high),
           sum.constraints + own.constraints,
           sum.feet + own.feet,
           sum.is_driven || own.is_driven,
           sum.bodies + 1,
           std::max(sum.heaviest, own.heaviest),
           0,
           sum.is_powered || own.is_powered,
           sum.is_anchored || own.is_anchored,
           sum.joint_rows + own.joint_rows};
  }
  weigh_heaps(world, up);
  for (const Articulation& of : articulations) {
    Load& island = loads_[members_.find(of.body)];
    if (island.constraints <= crowd_size)
      island.wished_tier = std::max(island.wished_tier, wished_tier(world, of, settings));
  }
  const double substep = settings.dt / settings.substeps;
  const double sag = sag_share * length(settings.gravity) * substep * substep;
  is_used_ = {true};
  has_kinematic_ = false;
  for (const std::uint32_t body : awake) {
    // An island is named by its lowest member, which has come already.
    const std::uint32_t island = members_.find(body);
    tiers_[body] = island == body ? tier_for(loads_[body], sag, settings) : tiers_[island];
    is_used_[tiers_[body]] = true;
    crowded_[body] = loads_[island].constraints > crowd_size ? 1 : 0;
    if (loads_[body].mass > 0) continue;
    tiers_[body] = count;
    has_kinematic_ = true;
  }
}

Tiers::Island Tiers::island_of(std::uint32_t body) {
  const std::uint32_t name = members_.find(body);
  return {name, loads_[name].feet > 0 || loads_[name].is_anchored, loads_[name].is_driven, loads_[name].is_powered};
}

Tiers::Tier Tiers::gather(std::size_t tier) {
  if (!is_used_[tier]) return {};
  if (std::ranges::count(is_used_, true) == 1 && std::ranges::count(all_constraints_, 0, &Constraint::size) == 0)
    return {all_bodies_, all_constraints_};
  bodies_.clear();
  constraints_.clear();
  for (const std::uint32_t body : all_bodies_) {
    if (tiers_[body] == tier || tiers_[body] == count) bodies_.push_back(body);
  }
  for (const Constraint& constraint : all_constraints_) {
    if (constraint.size > 0 && tiers_[constraint.b] == tier) constraints_.push_back(constraint);
  }
  return {bodies_, constraints_};
}

}  // namespace impinge::detail
