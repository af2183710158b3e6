// Bounces by Poisson's rule, passed on from one contact to the next (Smith and others, "Reflections on Simultaneous
// Impact", 2012). Each round stops the contacts that are closing, and then gives back a share of the impulse that this
// took. That is a reflection of the velocities, so it adds no energy.

#include "dynamics/contacts/hits.h"

#include <algorithm>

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

enum HitKind : std::uint8_t { no_hit, about_to_meet, about_to_bounce, takes_part };

constexpr std::size_t hits_per_task = 1024;

/// In m/s. A slower touch is left for the next update to report.
constexpr double least_meeting_speed = 0.1;

/// A bounce is followed outward from body to body, until this many contacts take part.
constexpr std::size_t most_contacts_reached = 256;

// Rounds, and passes in each, are cut down in a large heap. The solver stops what is then still closing.
constexpr std::size_t most_rounds = 64;
constexpr std::size_t most_passes = 64;
constexpr std::size_t affordable_rows = 16384;

/// Each push on a link costs a solve of its articulation, so a bounce among more points than this ignores the joints.
constexpr std::size_t most_rows_with_joints = 64;
/// Joints that leave a point less than this share of its mobility hold it fast.
constexpr double least_free_share = 1e-6;

/// The closing speed past which a point will touch within the step, and faster than `least`.
double hit_speed(const PatchPoint& point, double least, const StepSettings& settings) {
  return std::max(least, -point.depth / settings.dt - length(settings.gravity) * settings.dt);
}

/// Calls `visit(point, place, normal)`, the last two in the world frame.
void for_each_point(const WorldData& world, const Constraint& contact, auto visit) {
  const Pose& pose = world.poses[contact.a];
  const Vec3 normal = rotate(pose.rotation, world.patches[contact.source].normal);
  for (const PatchPoint& point : points_of(world.patches[contact.source])) {
    visit(point, to_world(pose, point.local_a) - normal * (point.depth / 2), normal);
  }
}

HitKind kind_of(const WorldData& world, const Constraint& contact, const StepSettings& settings) {
  if (contact.size == 0) return no_hit;
  const bool is_bouncy = restitution_of(world, contact) > 0;
  if (!is_bouncy && world.pair_contacts[contact.record].touching) return no_hit;
  const double pace = pace_of(world.scale_of(contact.a, contact.b));
  HitKind kind = no_hit;
  for_each_point(world, contact, [&](const PatchPoint& point, const Vec3& place, const Vec3& normal) {
    const double speed = dot(world.velocity_at(contact.a, place) - world.velocity_at(contact.b, place), normal);
    if (is_bouncy && speed > hit_speed(point, settings.bounce_speed * pace, settings)) kind = about_to_bounce;
    if (kind == no_hit && speed > hit_speed(point, least_meeting_speed * pace, settings)) kind = about_to_meet;
  });
  return kind;
}

/// The speed along a unit `direction` that a unit of impulse gives the two centres.
double shift_mobility(const WorldData& world, const Constraint& contact, const Vec3& direction) {
  if (world.locked.empty()) return world.masses[contact.a].inverse_mass + world.masses[contact.b].inverse_mass;
  return dot(velocity_from(world, contact.a, direction) + velocity_from(world, contact.b, direction), direction);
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
    const Vec3 pull =
        world.is_pushed(body) ? settings.gravity * m.gravity_scale + m.force / world.masses[body].mass : Vec3{};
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

void begin_to_touch(WorldData& world, std::uint32_t record, const ContactEvent& event) {
  if (!std::exchange(world.pair_contacts[record].touching, true)) raise_begin(world, record, event);
}

}  // namespace

void Hits::list_rows(const WorldData& world, std::span<const Constraint> constraints, const StepSettings& settings) {
  const auto reach = [&](const Constraint& contact, double restitution) {
    restitutions_[contact.b] = std::max(restitutions_[contact.b], restitution);
    if (contact.two_sided) restitutions_[contact.a] = std::max(restitutions_[contact.a], restitution);
  };
  const auto reached = [&](const Constraint& contact) {
    return std::max(restitutions_[contact.a], restitutions_[contact.b]);
  };
  for (std::size_t i = 0; i < constraints.size(); ++i) {
    if (kinds_[i] == about_to_bounce) reach(constraints[i], restitution_of(world, constraints[i]));
  }
  for (std::size_t count = 0, before = 1; count != before && count < most_contacts_reached;) {
    before = count;
    for (std::size_t i = 0; i < constraints.size(); ++i) {
      if (kinds_[i] == takes_part || constraints[i].size == 0 || reached(constraints[i]) == 0) continue;
      kinds_[i] = takes_part;
      ++count;
    }
    for (std::size_t i = 0; i < constraints.size(); ++i) {
      if (kinds_[i] == takes_part) reach(constraints[i], reached(constraints[i]));
    }
  }
  rows_.clear();
  for (std::uint32_t i = 0; i < constraints.size(); ++i) {
    if (kinds_[i] != takes_part) continue;
    const Constraint& contact = constraints[i];
    const double scale = world.scale_of(contact.a, contact.b);
    for_each_point(world, contact, [&](const PatchPoint& point, const Vec3& place, const Vec3& normal) {
      Row row{i, place, normal, cross(world.lever_to(contact.a, place), normal),
              cross(world.lever_to(contact.b, place), normal)};
      row.spin_a = spin_from(world, contact.a, row.turn_a);
      row.spin_b = spin_from(world, contact.b, row.turn_b);
      const double mobility =
          shift_mobility(world, contact, normal) + dot(row.turn_a, row.spin_a) + dot(row.turn_b, row.spin_b);
      row.mass = mobility > 0 ? 1 / mobility : 0;
      row.least_speed = hit_speed(point, settings.bounce_speed * pace_of(scale), settings);
      row.restitution = restitution_of(world, contact);
      row.is_touching = point.depth >= -world.reuse_distance(scale);
      rows_.push_back(row);
    });
  }
}

/// Gives B the impulse, and A its opposite.
void Hits::exchange(WorldData& world, const Constraint& contact, const Vec3& impulse, const Vec3& spin_a,
                    const Vec3& spin_b) {
  world.movements[contact.b].velocity += velocity_from(world, contact.b, impulse);
  world.movements[contact.b].angular_velocity += spin_b;
  if (contact.two_sided) {
    world.movements[contact.a].velocity -= velocity_from(world, contact.a, impulse);
    world.movements[contact.a].angular_velocity -= spin_a;
  }
  if (!feels_joints_ || impulse == Vec3{}) return;
  for (const std::uint32_t body : {contact.a, contact.b}) joints_.project(world, body);
}

double Hits::closing_speed(const WorldData& world, const Constraint& contact, const Row& row) {
  const Movement& a = world.movements[contact.a];
  const Movement& b = world.movements[contact.b];
  return dot(a.velocity - b.velocity, row.normal) + dot(a.angular_velocity, row.turn_a) -
         dot(b.angular_velocity, row.turn_b);
}

/// A link is as heavy as its joints make it. That is found by trial: a push, and the same back.
void Hits::weigh_linked_rows(WorldData& world, std::span<const Constraint> constraints) {
  for (Row& row : rows_) {
    const Constraint& contact = constraints[row.constraint];
    const bool is_a_linked = joints_.project(world, contact.a);
    if ((!joints_.project(world, contact.b) && !is_a_linked) || row.mass == 0) continue;
    const double before = closing_speed(world, contact, row);
    exchange(world, contact, row.normal * row.mass, row.spin_a * row.mass, row.spin_b * row.mass);
    const double share = before - closing_speed(world, contact, row);
    exchange(world, contact, row.normal * -row.mass, row.spin_a * -row.mass, row.spin_b * -row.mass);
    row.mass = share > least_free_share ? row.mass / share : 0;
  }
}

/// Friction at the middle of the load on one patch. It never does more than stop the slip.
void Hits::rub(WorldData& world, const Constraint& contact, std::span<const Row> rows) {
  double load = 0;
  Vec3 middle;
  for (const Row& row : rows) {
    load += row.impulse;
    middle += (row.point - rows[0].point) * row.impulse;
  }
  if (load == 0) return;
  bounced_[contact.record] += load;
  middle = rows[0].point + middle / load;
  const Vec3 velocity =
      world.velocity_at(contact.a, middle) - world.velocity_at(contact.b, middle) + surface_velocity_of(world, contact);
  const Vec3 slip = velocity - rows[0].normal * dot(velocity, rows[0].normal);
  const Vec3 along = normalized(slip, {});
  const Vec3 turn_a = cross(world.lever_to(contact.a, middle), along);
  const Vec3 turn_b = cross(world.lever_to(contact.b, middle), along);
  const Vec3 spin_a = spin_from(world, contact.a, turn_a);
  const Vec3 spin_b = spin_from(world, contact.b, turn_b);
  const double mobility = shift_mobility(world, contact, along) + dot(turn_a, spin_a) + dot(turn_b, spin_b);
  if (!(mobility > 0)) return;
  const double impulse = std::min(length(slip) / mobility, friction_of(world, contact) * load);
  exchange(world, contact, along * impulse, spin_a * impulse, spin_b * impulse);
}

/// Returns whether anything was hit.
bool Hits::bounce_once(WorldData& world, std::span<const Constraint> constraints, int passes) {
  const auto closing = [&](const Row& row) { return closing_speed(world, constraints[row.constraint], row); };
  const auto push = [&](Row& row, double impulse) {
    exchange(world, constraints[row.constraint], row.normal * impulse, row.spin_a * impulse, row.spin_b * impulse);
    row.impulse += impulse;
  };
  double fastest = 0;
  for (Row& row : rows_) {
    const double speed = closing(row);
    const bool is_hit = speed > row.least_speed;
    // What lies still and does not bounce is as one with the body that is hit: a ball bounces off a crate on the floor.
    row.is_active = row.restitution > 0 ? is_hit : row.is_touching && !is_hit;
    row.impulse = 0;
    if (!is_hit || !row.is_active) continue;
    fastest = std::max(fastest, speed);
    const std::uint32_t record = constraints[row.constraint].record;
    if (!world.pair_contacts[record].touching)
      begin_to_touch(world, record, event_of(world, record, ContactChange::begin));
  }
  if (fastest == 0) return false;

  for (double change = fastest; passes > 0 && change > 1e-6 * fastest; --passes) {
    change = 0;
    for (Row& row : rows_) {
      if (!row.is_active || row.mass == 0) continue;
      const double impulse = std::max(closing(row) * row.mass, -row.impulse);
      push(row, impulse);
      change = std::max(change, std::abs(impulse) / row.mass);
    }
  }
  for (Row& row : rows_) {
    const Constraint& contact = constraints[row.constraint];
    const double passed_on = std::max(restitutions_[contact.a], restitutions_[contact.b]);
    if (row.impulse > 0) push(row, row.impulse * (row.restitution > 0 ? row.restitution : passed_on));
  }
  for (std::size_t first = 0; first < rows_.size();) {
    const Constraint& contact = constraints[rows_[first].constraint];
    rub(world, contact, std::span(rows_).subspan(first, contact.size));
    first += contact.size;
  }
  return true;
}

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

void Hits::begin(WorldData& world, std::span<const std::uint32_t> awake, std::span<Constraint> constraints,
                 std::span<JointBatch> joints, const StepSettings& settings, const Executor& executor) {
  grow_to(kinds_, world.patches.slot_count());
  grow_to(restitutions_, world.body_slots());
  grow_to(bounced_, world.pairs.slot_count());
  meetings_.reserve(world.patches.slot_count());
  rows_.reserve(std::min(Constraint::largest_size * world.patches.slot_count(), affordable_rows));
  grow_to(is_stirring_, world.body_slots());
  const double least = std::min(settings.bounce_speed, least_meeting_speed) / 2;
  for_each_range(executor, awake.size(), hits_per_task, [&](std::size_t first, std::size_t end) {
    for (const std::uint32_t body : awake.subspan(first, end - first)) {
      const double pace = world.is_pushed(body) ? pace_of(world.scale_of(body)) : 0;
      is_stirring_[body] = fastest_point(world, body) > least * pace ? 1 : 0;
    }
  });
  for_each_range(executor, constraints.size(), hits_per_task, [&](std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      const bool is_calm = is_stirring_[constraints[i].a] == 0 && is_stirring_[constraints[i].b] == 0;
      kinds_[i] = is_calm ? no_hit : kind_of(world, constraints[i], settings);
    }
  });
  for (const std::uint32_t body : awake) is_stirring_[body] = 0;
  meetings_.clear();
  bool bounces = false;
  for (std::size_t first = 0, end = 0; first < constraints.size(); first = end) {
    const Constraint& contact = constraints[first];
    std::uint8_t kind = no_hit;
    for (; end < constraints.size() && constraints[end].a == contact.a && constraints[end].b == contact.b; ++end) {
      kind = std::max(kind, kinds_[end]);
    }
    if (kind == no_hit) continue;
    if (note_meeting(world, constraints.subspan(first, end - first), settings)) {
      bounces |= kind == about_to_bounce;
    } else {
      std::ranges::fill(std::span(kinds_).subspan(first, end - first), no_hit);
    }
  }
  if (!bounces) return;

  list_rows(world, constraints, settings);
  feels_joints_ = !joints.empty() && rows_.size() <= most_rows_with_joints;
  if (feels_joints_) {
    joints_.begin(world, joints, settings);
    weigh_linked_rows(world, constraints);
  }
  const std::size_t effort = affordable_rows / rows_.size();
  const auto passes = static_cast<int>(std::clamp<std::size_t>(effort, 8, most_passes));
  std::size_t rounds = std::clamp<std::size_t>(effort / 4, 1, most_rounds);
  while (rounds > 0 && bounce_once(world, constraints, passes)) --rounds;
  joints_.finish(world);
  for (const Row& row : rows_)
    restitutions_[constraints[row.constraint].a] = restitutions_[constraints[row.constraint].b] = 0;
  has_bounced_ = true;
}

void Hits::finish(WorldData& world, std::span<const double> pushed) {
  const auto impulse_of = [&](std::uint32_t record) {
    double sum = bounced_[record];
    for (const std::uint32_t patch : world.patches_of(record)) sum += pushed[patch];
    return sum;
  };
  for (const auto& [event, record] : meetings_) {
    if (impulse_of(record) > 0) begin_to_touch(world, record, event);
  }
  for (const auto& [place, record] : world.scratch.begins) {
    if (world.is_pushed(world.events[place].b.index)) world.events[place].impulse = impulse_of(record);
  }
  if (std::exchange(has_bounced_, false)) std::ranges::fill(bounced_, 0);
}

}  // namespace impinge::detail
