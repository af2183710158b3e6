#include "dynamics/contacts/hits.h"

#include <algorithm>
#include <utility>

#include "dynamics/contacts/seams.h"
#include "dynamics/contacts/surfaces.h"
#include "dynamics/continuous/paths.h"
#include "dynamics/continuous/sweep.h"
#include "impinge/query/pair.h"
#include "world/bodies/locks.h"
#include "world/buffers/grow_to.h"
#include "world/joints/joints.h"

namespace impinge::detail {
namespace {

enum HitKind : std::uint8_t { no_hit, about_to_meet, plastic_hit, about_to_bounce };

constexpr std::size_t hits_per_task = 1024;

/// In m/s. A slower touch is left for the next update to report.
constexpr double least_meeting_speed = 0.1;

/// The solver has stopped the points that bear a load.
bool is_idle(const PatchPoint& point) { return point.normal_impulse == 0; }

/// It also marks a contact that is bouncing.
HitKind kind_of(const WorldData& world, Constraint& contact, const Tiers& tiers, const StepSettings& settings) {
  if (contact.size == 0) return no_hit;
  const bool is_bouncy = restitution_of(world, contact) > 0;
  const bool is_touching = world.pair_contacts[contact.record].touching;
  contact.is_bouncing = is_bouncy && std::ranges::all_of(points_of(world.patches[contact.source]), is_idle);
  const bool may_be_backed = !is_bouncy && PlasticHits::is_affordable(world, contact, tiers) &&
                             (!is_touching || std::ranges::any_of(points_of(world.patches[contact.source]), is_idle));
  if (is_touching && !is_bouncy && !may_be_backed) return no_hit;
  const double pace = pace_of(world.scale_of(contact.a, contact.b));
  const HitSpeed hit_speed(world, contact, settings);
  HitKind kind = no_hit;
  for_each_point(world, contact, [&](const PatchPoint& point, const Vec3& place, const Vec3& normal) {
    const double speed = dot(world.velocity_at(contact.a, place) - world.velocity_at(contact.b, place), normal);
    const double least = settings.bounce_speed * pace;
    if (is_bouncy && std::abs(speed) > least) contact.is_bouncing = true;
    if (speed > hit_speed(point, least)) {
      if (is_bouncy) kind = about_to_bounce;
      if (may_be_backed && kind != plastic_hit && speed * PlasticHits::backing(world, contact, normal) > least)
        kind = plastic_hit;
    }
    if (kind == no_hit && speed > hit_speed(point, least_meeting_speed * pace)) kind = about_to_meet;
  });
  return kind;
}

/// A plastic hit waits for the sweep to bring the two together, or they would stop short of each other. A body with no
/// thickness is never brought so close.
bool has_to_wait(const WorldData& world, const Constraint& contact) {
  const auto is_flat = [&](std::uint32_t body) {
    return world.is_pushed(body) && is_no_thickness(world.colliders[body].half_thickness, world.masses[body].radius);
  };
  return !world.pair_contacts[contact.record].touching && !is_flat(contact.a) && !is_flat(contact.b);
}

/// So does a bounce, if it would show that the two had not touched.
bool is_too_far_to_bounce(const WorldData& world, const Constraint& contact, const Tiers& tiers) {
  if (!has_to_wait(world, contact) || tiers.crowding()[contact.b] != Crowding::none || is_linked(world, contact.a) ||
      is_linked(world, contact.b))
    return false;
  const double near = world.least_kept_gap(world.scale_of(contact.a, contact.b));
  for (const std::uint32_t patch : world.patches_of(contact.record)) {
    for (const PatchPoint& point : points_of(world.patches[patch])) {
      if (point.depth >= -near) return false;
    }
  }
  return true;
}

/// A point that is only near acts as a whole plane, which would also stop what passes by, like a peg over its hole.
bool flies_past(const WorldData& world, std::span<const Constraint> of_pair, const StepSettings& settings) {
  const Constraint& contact = of_pair[0];
  bool is_free = !contact.two_sided && !world.proxies[contact.a].half_space && !is_linked(world, contact.b);
  if (!is_free) return false;
  world.pairs.for_each_of(contact.b, [&](std::uint32_t record, std::uint32_t other) {
    is_free &= !world.pair_contacts[record].touching || world.is_probe(other);
  });
  if (!is_free) return false;
  const auto flight = [&](std::uint32_t body) {
    const Movement& m = world.movements[body];
    const Vec3 pull = world.is_pushed(body) ? pull_on(world, body, settings.gravity) : Vec3{};
    return Motion{world.poses[body], (m.velocity + free_shift(m.lock, pull) * (settings.dt / 2)) * settings.dt,
                  m.angular_velocity * settings.dt, world.masses[body].centre};
  };
  const Shape& a = world.colliders[contact.a].shape;
  const Motion of_a = flight(contact.a);
  const Motion of_b = flight(contact.b);
  const auto misses = [&](const Shape& b, const Motion& motion, const Constraint& near) {
    if (plainly_meets(b, relative(of_a.at(1), motion.at(1)), -world.patches[near.source].normal, a)) return false;
    if (of_a.translation == Vec3{} && of_a.rotation == Vec3{} && plainly_misses(b, motion, a, of_a.start)) return true;
    if (intersects(a, of_a.at(1), b, motion.at(1))) return false;
    const Result<CastHit> hit = time_of_impact(a, of_a, b, motion);
    return hit && hit->outcome == CastOutcome::miss;
  };
  const auto* compound = std::get_if<Compound>(&world.colliders[contact.b].shape);
  if (compound == nullptr) return misses(world.colliders[contact.b].shape, of_b, contact);
  // A part that has no point is left to the sweep either way.
  std::uint32_t last = Feature::none;
  return std::ranges::all_of(of_pair, [&](const Constraint& one) {
    const std::uint32_t child = world.patches[one.source].points[0].feature_b.child;
    if (std::exchange(last, child) == child) return true;
    if (child >= compound->parts().size()) return false;
    const CompoundPart& part = compound->parts()[child];
    return misses(part.shape, motion_of_part(of_b, part.pose), one);
  });
}

}  // namespace

/// Returns false if they will not meet after all.
bool Hits::note_meeting(WorldData& world, std::span<Constraint> of_pair, const StepSettings& settings) {
  const std::uint32_t record = of_pair[0].record;
  if (world.pair_contacts[record].touching) return true;
  if (flies_past(world, of_pair, settings)) {
    for (Constraint& contact : of_pair) leave_out(world, contact);
    return false;
  }
  meetings_.push_back({event_of(world, record, ContactChange::begin), record});
  return true;
}

void Hits::classify(const WorldData& world, std::span<const std::uint32_t> awake, std::span<Constraint> constraints,
                    const Tiers& tiers, const StepSettings& settings, const Executor& executor) {
  grow_to(kinds_, world.patches.slot_count());
  grow_to(is_stirring_, world.body_slots());
  const double least = std::min(settings.bounce_speed, least_meeting_speed) / 2;
  for_each_range(executor, awake.size(), hits_per_task, [&](std::size_t first, std::size_t end) {
    for (const std::uint32_t body : awake.subspan(first, end - first)) {
      const double pace = world.is_pushed(body) ? pace_of(world.scale_of(body)) : 0;
      const Movement& movement = world.movements[body];
      const double radius = world.masses[body].radius;
      const double spin = length_squared(movement.angular_velocity);
      // At least the square of its fastest point's speed.
      const double squared = 2 * (length_squared(movement.velocity) + (spin > 0 ? spin * radius * radius : 0));
      is_stirring_[body] = squared > least * pace * least * pace ? 1 : 0;
    }
  });
  for_each_range(executor, constraints.size(), hits_per_task, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      const bool is_calm = is_stirring_[constraints[i].a] == 0 && is_stirring_[constraints[i].b] == 0;
      kinds_[i] = is_calm ? no_hit : kind_of(world, constraints[i], tiers, settings);
    }
  });
  for (const std::uint32_t body : awake) is_stirring_[body] = 0;
}

void Hits::chain_islands(std::span<const Constraint> constraints, const Tiers& tiers) {
  hit_islands_.for_each([&](std::uint32_t island) { firsts_[island] = Constraint::none; });
  for (auto i = static_cast<std::uint32_t>(constraints.size()); i-- > 0;) {
    const std::uint32_t island = tiers.name_of_island(constraints[i].b);
    if (constraints[i].size > 0 && hit_islands_.contains(island)) nexts_[i] = std::exchange(firsts_[island], i);
  }
}

void Hits::solve_island(WorldData& world, std::span<Constraint> constraints, const Tiers& tiers, std::uint32_t name,
                        const StepSettings& settings) {
  const Tiers::Island island = tiers.island_of(name);
  const auto for_each_contact = [&](auto visit) {
    for (std::uint32_t i = firsts_[name]; i != Constraint::none; i = nexts_[i]) visit(constraints[i], kinds_[i]);
  };
  island_.clear();
  bool bounces = false;
  for_each_contact([&](const Constraint& contact, std::uint8_t kind) {
    if (kind == about_to_bounce && is_too_far_to_bounce(world, contact, tiers))
      world.scratch.awaited_records.insert(contact.record);
  });
  const auto is_awaited = [&](const Constraint& one) { return world.scratch.awaited_records.contains(one.record); };
  for_each_contact([&](const Constraint& contact, std::uint8_t kind) {
    if (is_awaited(contact)) return;
    island_.push_back(contact);
    if (kind == about_to_bounce) bounces_.start_at(world, contact);
    bounces |= kind == about_to_bounce;
  });
  // A light body that rattles between a heavy one and a wall uses up the rounds, and would then be crushed.
  const bool rattles = bounces && !bounces_.solve(world, island_, island.joint_rows > 0, impulses_, settings) &&
                       PlasticHits::is_small(island);
  due_.clear();
  for_each_contact([&](const Constraint& contact, std::uint8_t kind) {
    if (kind != plastic_hit) return;
    if (has_to_wait(world, contact)) {
      world.scratch.awaited_records.insert(contact.record);
    } else {
      due_.push_back(contact);
    }
  });
  if (!world.scratch.awaited_records.empty()) {
    std::erase_if(island_, is_awaited);
    for_each_contact([&](Constraint& contact, std::uint8_t) {
      if (is_awaited(contact)) leave_out(world, contact);
    });
  }
  if (rattles || !due_.empty()) plastic_hits_.solve(world, island_, due_, island, impulses_, settings);
}

void Hits::begin(WorldData& world, std::span<const std::uint32_t> awake, std::span<Constraint> constraints,
                 const Tiers& tiers, std::span<JointBatch> joints, const StepSettings& settings,
                 const Executor& executor) {
  meetings_.reserve(world.patches.slot_count());
  island_.reserve(world.patches.slot_count());
  due_.reserve(world.patches.slot_count());
  grow_to(nexts_, world.patches.slot_count());
  grow_to(firsts_, world.body_slots());
  hit_islands_.grow(world.body_slots());
  impulses_.make_room(world);
  bounces_.make_room(world);
  plastic_hits_.make_room(world);
  meetings_.clear();
  world.scratch.awaited_records.clear();
  classify(world, awake, constraints, tiers, settings, executor);
  for (std::size_t end = 0; end < constraints.size();) {
    if (kinds_[end++] == no_hit) continue;
    const Constraint& contact = constraints[end - 1];
    std::size_t first = end - 1;
    std::uint8_t kind = kinds_[first];
    while (first > 0 && constraints[first - 1].record == contact.record) --first;
    for (; end < constraints.size() && constraints[end].record == contact.record; ++end)
      kind = std::max(kind, kinds_[end]);
    if (note_meeting(world, constraints.subspan(first, end - first), settings) && kind != about_to_meet)
      hit_islands_.insert(tiers.name_of_island(contact.b));
  }
  if (hit_islands_.empty()) return;

  chain_islands(constraints, tiers);
  impulses_.begin(world, joints, settings);
  hit_islands_.for_each([&](std::uint32_t name) { solve_island(world, constraints, tiers, name, settings); });
  impulses_.finish(world);
  hit_islands_.clear();
}

void Hits::finish(WorldData& world, std::span<const double> pushed) {
  const auto impulse_of = [&](std::uint32_t record) {
    double sum = impulses_.total_of(record);
    for (const std::uint32_t patch : world.patches_of(record)) sum += pushed[patch];
    return sum;
  };
  for (const auto& [event, record] : meetings_) {
    if (impulse_of(record) > 0) begin_to_touch(world, record, event);
  }
  for (const auto& [place, record] : world.scratch.begins) {
    if (world.is_pushed(world.events[place].b.index)) world.events[place].impulse = impulse_of(record);
  }
  impulses_.clear_totals();
}

}  // namespace impinge::detail
