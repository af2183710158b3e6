// Projected Gauss-Seidel with Nesterov's momentum, which starts afresh whenever a pass turns against it (O'Donoghue and
// Candès, "Adaptive Restart for Accelerated Gradient Schemes", 2015).

#include "dynamics/contacts/hit_region.h"

#include <algorithm>
#include <cmath>

#include "dynamics/contacts/surfaces.h"
#include "dynamics/continuous/sight.h"
#include "world/buffers/grow_to.h"
#include "world/joints/joints.h"

namespace impinge::detail {
namespace {

constexpr std::size_t most_points = 32768;

/// The speed at which a point may still close, so that the solver has time to stop it within the step.
double arrival_speed(const PatchPoint& point, const StepSettings& settings) {
  return std::max(-2 * point.depth / settings.dt, 0.0);
}

}  // namespace

void HitRegion::make_room(const WorldData& world) {
  points_.reserve(std::min(world.patches.slot_count() * Constraint::largest_size, most_points));
  grow_to(places_, world.body_slots());
  members_.reserve(places_.capacity());
  records_.reserve(places_.capacity());
}

HitRegion::Member& HitRegion::member_for(const WorldData& world, std::uint32_t body) {
  std::uint32_t& place = places_[body];
  if (place < members_.size() && members_[place].body == body) return members_[place];
  place = static_cast<std::uint32_t>(members_.size());
  const Movement& now = world.movements[body];
  return members_.emplace_back(Member{body, now.velocity, {now.velocity, now.angular_velocity}});
}

void HitRegion::add_points(const Scene& scene, const Constraint& contact) {
  WorldData& world = scene.world;
  const Vec3 drag = surface_velocity_of(world, contact);
  for_each_point(world, contact, [&](const PatchPoint& source, const Vec3& place, const Vec3& normal) {
    const Vec3 u = normalized(perpendicular(normal));
    const Vec3 v = cross(normal, u);
    Point& point = points_.emplace_back(
        Point{.contact = &contact,
              .rows = {{{world, contact, place, normal}, {world, contact, place, u}, {world, contact, place, v}}},
              .friction = friction_of(world, contact),
              .aim = {arrival_speed(source, scene.settings), -dot(drag, u), -dot(drag, v)}});
    for (ImpulseRow& row : point.rows) scene.impulses.weigh_with_joints(world, contact, row);
  });
}

void HitRegion::add_contacts_of(const Scene& scene, std::uint32_t body) {
  const WorldData& world = scene.world;
  if (std::exchange(member_for(world, body).is_inner, true)) return;
  records_.clear();
  world.pairs.for_each_of(body, [&](std::uint32_t record, std::uint32_t other) {
    const bool is_left_out = !scene.has_joints && world.is_pushed(other) && is_linked(world, other);
    if (!is_left_out && has_patches(world, record)) records_.push_back(record);
  });
  // A body's pairs have another order after a restore.
  std::ranges::sort(records_);
  for (const std::uint32_t record : records_) {
    const auto first = std::ranges::lower_bound(scene.contacts, record, {}, &Constraint::record);
    const auto end = std::ranges::upper_bound(first, scene.contacts.end(), record, {}, &Constraint::record);
    for (const Constraint& contact : std::span(first, end)) {
      if (contact.two_sided && member_for(world, contact.a == body ? contact.b : contact.a).is_inner) break;
      if (points_.size() + contact.size <= most_points) add_points(scene, contact);
    }
  }
}

void HitRegion::start(const Scene& scene, std::span<const Constraint> seeds) {
  scene.impulses.feel_joints(scene.has_joints);
  points_.clear();
  members_.clear();
  run_up_ = 0;
  for (const Constraint& seed : seeds) {
    add_contacts_of(scene, seed.b);
    if (seed.two_sided) add_contacts_of(scene, seed.a);
  }
}

bool HitRegion::grow(const Scene& scene, double least) {
  const std::size_t before = points_.size();
  for (const Member& member : std::span(members_)) {
    if (!member.is_inner &&
        length_squared(scene.world.movements[member.body].velocity - member.velocity) > least * least)
      add_contacts_of(scene, member.body);
  }
  return points_.size() > before;
}

std::array<double, 2> HitRegion::closing_speeds(const WorldData& world) const {
  double fastest = 0;
  double rammed = 0;
  for (const Point& point : points_) {
    const Constraint& contact = *point.contact;
    const double speed = point.rows[0].speed(world, contact) - point.aim.x;
    fastest = std::max(fastest, speed);
    if (!contact.two_sided && world.awake.contains(contact.a)) rammed = std::max(rammed, speed);
  }
  return {fastest, rammed};
}

void HitRegion::push(const Scene& scene, Point& point, const Vec3& impulse) {
  if (impulse == Vec3{}) return;
  const auto sum = [&](Vec3 ImpulseRow::*part) {
    return point.rows[0].*part * impulse.x + point.rows[1].*part * impulse.y + point.rows[2].*part * impulse.z;
  };
  scene.impulses.push(scene.world, *point.contact, sum(&ImpulseRow::direction), sum(&ImpulseRow::spin_a),
                      sum(&ImpulseRow::spin_b));
  point.impulse += impulse;
}

/// Returns the largest change of speed that it made.
double HitRegion::relax(const Scene& scene, Point& point) {
  const WorldData& world = scene.world;
  const auto& [normal, u, v] = point.rows;
  const Constraint& contact = *point.contact;
  const Vec3 before = point.impulse;
  point.change = {std::max((normal.speed(world, contact) - point.aim.x) * normal.mass, -before.x), 0, 0};
  point.impulse += point.change;
  scene.impulses.push(scene.world, contact, normal, point.change.x);
  if (point.impulse == Vec3{} && point.change == Vec3{}) return 0;

  // One mass for both tangents, so that friction at its limit lies along the slip. It is at most that of any slip.
  const double mass = u.mass > 0 && v.mass > 0 ? std::min(u.mass, v.mass) : std::max(u.mass, v.mass);
  const Vec3 held{0, before.y, before.z};
  const Vec3 slip{0, u.mass > 0 ? u.speed(world, contact) - point.aim.y : 0,
                  v.mass > 0 ? v.speed(world, contact) - point.aim.z : 0};
  Vec3 wanted = held + slip * mass;
  const double limit = point.friction * point.impulse.x;
  if (length_squared(wanted) > limit * limit) wanted *= limit / length(wanted);
  push(scene, point, wanted - held);
  point.change = point.impulse - before;
  return std::max(normal.mass > 0 ? std::abs(point.change.x) / normal.mass : 0,
                  mass > 0 ? length(wanted - held) / mass : 0);
}

HitRegion::Progress HitRegion::relax(const Scene& scene) {
  Progress progress;
  double agreement = 0;
  for (Point& point : points_) {
    progress.largest = std::max(progress.largest, relax(scene, point));
    progress.moved += std::abs(point.change.x + point.step.x);
    if (point.rows[0].mass > 0) agreement += dot(point.change, point.step) / point.rows[0].mass;
  }
  if (agreement < 0) run_up_ = 0;
  return progress;
}

void HitRegion::extrapolate(const Scene& scene) {
  const double share = run_up_ / (run_up_ + 3);
  ++run_up_;
  for (Point& point : points_) {
    point.step = (point.step + point.change) * share;
    if (scene.has_joints) {
      push(scene, point, point.step);
    } else {
      point.impulse += point.step;
    }
  }
  if (scene.has_joints) return;
  // That is the same as to give each of those impulses, and far quicker.
  for (Member& member : members_) {
    Movement& now = scene.world.movements[member.body];
    const BodyVelocity last = std::exchange(member.last, {now.velocity, now.angular_velocity});
    now.velocity += (now.velocity - last.linear) * share;
    now.angular_velocity += (now.angular_velocity - last.angular) * share;
  }
}

void HitRegion::keep(const Scene& scene, double factor) {
  for (const Point& point : points_) scene.impulses.add_to_total(point.contact->record, factor * point.impulse.x);
}

void HitRegion::undo(const Scene& scene) {
  for (Point& point : points_) push(scene, point, -point.impulse);
}

}  // namespace impinge::detail
