// Bounces by Poisson's rule, passed on from one contact to the next (Smith and others, "Reflections on Simultaneous
// Impact", 2012). Each round stops the contacts that are closing, and then gives back a share of the impulse that this
// took. That is a reflection of the velocities, so it adds no energy.

#include "dynamics/contacts/bounces.h"

#include <algorithm>
#include <utility>

#include "dynamics/contacts/surfaces.h"
#include "dynamics/continuous/paths.h"
#include "world/buffers/grow_to.h"

namespace impinge::detail {
namespace {

/// A bounce is followed outward from body to body, until this many contacts take part.
constexpr std::size_t most_contacts_reached = 256;

// Rounds, and passes in each, are cut down in a large heap. The solver stops what is then still closing.
constexpr std::size_t most_rounds = 64;
constexpr std::size_t most_passes = 64;
constexpr std::size_t affordable_points = 16384;

/// Each push on a link costs a solve of its articulation, so a bounce among more points than this ignores the joints.
constexpr std::size_t most_points_with_joints = 64;

}  // namespace

void begin_to_touch(WorldData& world, std::uint32_t record, const ContactEvent& event) {
  if (!std::exchange(world.pair_contacts[record].touching, true)) raise_begin(world, record, event);
}

void Bounces::make_room(const WorldData& world) {
  grow_to(restitutions_, world.body_slots());
  takes_part_.reserve(world.patches.slot_count());
  points_.reserve(std::min(Constraint::largest_size * world.patches.slot_count(), affordable_points));
}

void Bounces::start_at(const WorldData& world, const Constraint& contact) {
  reach(contact, restitution_of(world, contact));
}

void Bounces::reach(const Constraint& contact, double restitution) {
  restitutions_[contact.b] = std::max(restitutions_[contact.b], restitution);
  if (contact.two_sided) restitutions_[contact.a] = std::max(restitutions_[contact.a], restitution);
}

double Bounces::reached(const Constraint& contact) const {
  return std::max(restitutions_[contact.a], restitutions_[contact.b]);
}

void Bounces::list_points(const WorldData& world, std::span<const Constraint> contacts, const StepSettings& settings) {
  takes_part_.assign(contacts.size(), 0);
  for (std::size_t count = 0, before = 1; count != before && count < most_contacts_reached;) {
    before = count;
    for (std::size_t i = 0; i < contacts.size(); ++i) {
      if (takes_part_[i] != 0 || reached(contacts[i]) == 0) continue;
      takes_part_[i] = 1;
      ++count;
    }
    for (std::size_t i = 0; i < contacts.size(); ++i) {
      if (takes_part_[i] != 0) reach(contacts[i], reached(contacts[i]));
    }
  }
  points_.clear();
  for (std::uint32_t i = 0; i < contacts.size(); ++i) {
    if (takes_part_[i] == 0) continue;
    const Constraint& contact = contacts[i];
    const double scale = world.scale_of(contact.a, contact.b);
    const HitSpeed hit_speed(world, contact, settings);
    for_each_point(world, contact, [&](const PatchPoint& point, const Vec3& place, const Vec3& normal) {
      points_.push_back({.contact = i,
                         .place = place,
                         .row = {world, contact, place, normal},
                         .least_speed = hit_speed(point, settings.bounce_speed * pace_of(scale)),
                         .restitution = restitution_of(world, contact),
                         .is_touching = point.depth >= -world.reuse_distance(scale)});
    });
  }
}

/// Friction at the middle of the load on one patch. It never does more than stop the slip.
void Bounces::rub(WorldData& world, const Constraint& contact, std::span<const Point> points, Impulses& impulses) {
  double load = 0;
  Vec3 middle;
  for (const Point& point : points) {
    load += point.impulse;
    middle += (point.place - points[0].place) * point.impulse;
  }
  if (load == 0) return;
  impulses.add_to_total(contact.record, load);
  middle = points[0].place + middle / load;
  const Vec3 velocity =
      world.velocity_at(contact.a, middle) - world.velocity_at(contact.b, middle) + surface_velocity_of(world, contact);
  const Vec3& normal = points[0].row.direction;
  const Vec3 slip = velocity - normal * dot(velocity, normal);
  const ImpulseRow row(world, contact, middle, normalized(slip, {}));
  impulses.push(world, contact, row, std::min(length(slip) * row.mass, friction_of(world, contact) * load));
}

/// Returns whether anything was hit.
bool Bounces::bounce_once(WorldData& world, std::span<const Constraint> contacts, Impulses& impulses, int passes) {
  const auto closing = [&](const Point& point) { return point.row.speed(world, contacts[point.contact]); };
  const auto push = [&](Point& point, double impulse) {
    impulses.push(world, contacts[point.contact], point.row, impulse);
    point.impulse += impulse;
  };
  double fastest = 0;
  for (Point& point : points_) {
    const double speed = point.speed = closing(point);
    const bool is_hit = speed > point.least_speed;
    // What lies still and does not bounce is as one with the body that is hit: a ball bounces off a crate on the floor.
    point.is_active = point.restitution > 0 ? is_hit : point.is_touching && !is_hit;
    point.impulse = 0;
    if (!is_hit || !point.is_active) continue;
    fastest = std::max(fastest, speed);
    const std::uint32_t record = contacts[point.contact].record;
    if (!world.pair_contacts[record].touching)
      begin_to_touch(world, record, event_of(world, record, ContactChange::begin));
  }
  if (fastest == 0) return false;

  for (double change = fastest; passes > 0 && change > 1e-6 * fastest; --passes) {
    change = 0;
    for (Point& point : points_) {
      if (!point.is_active || point.row.mass == 0) continue;
      const double impulse = std::max(closing(point) * point.row.mass, -point.impulse);
      push(point, impulse);
      change = std::max(change, std::abs(impulse) / point.row.mass);
    }
  }
  // Points that lie close together settle slowly. This multiple of the impulses so far would take out the most energy,
  // and so twice that takes out none.
  double taken = 0;
  double left = 0;
  for (const Point& point : points_) {
    if (point.impulse == 0) continue;
    taken += point.impulse * point.speed;
    left += point.impulse * closing(point);
  }
  const double stopping = taken > 2 * std::abs(left) ? taken / (taken - left) : 1;
  for (Point& point : points_) {
    const double restitution = point.restitution > 0 ? point.restitution : reached(contacts[point.contact]);
    if (point.impulse > 0) push(point, point.impulse * (stopping * (1 + restitution) - 1));
  }
  for (std::size_t first = 0; first < points_.size();) {
    const Constraint& contact = contacts[points_[first].contact];
    rub(world, contact, std::span(points_).subspan(first, contact.size), impulses);
    first += contact.size;
  }
  return true;
}

bool Bounces::solve(WorldData& world, std::span<const Constraint> contacts, bool has_joints, Impulses& impulses,
                    const StepSettings& settings) {
  list_points(world, contacts, settings);
  impulses.feel_joints(has_joints && points_.size() <= most_points_with_joints);
  for (Point& point : points_) impulses.weigh_with_joints(world, contacts[point.contact], point.row);
  const std::size_t effort = affordable_points / points_.size();
  const auto passes = static_cast<int>(std::clamp<std::size_t>(effort, 8, most_passes));
  std::size_t rounds = std::clamp<std::size_t>(effort / 4, 1, most_rounds);
  while (rounds > 0 && bounce_once(world, contacts, impulses, passes)) --rounds;
  for (const Constraint& contact : contacts) restitutions_[contact.a] = restitutions_[contact.b] = 0;
  return rounds > 0;
}

}  // namespace impinge::detail
