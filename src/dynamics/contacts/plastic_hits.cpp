// Projected Gauss-Seidel, sped up for a heavy body on a light one by conjugate directions (Silcowitz-Hansen, Niebe and
// Erleben, "A nonsmooth nonlinear conjugate gradient method for interactive contact force problems", 2010).

#include "dynamics/contacts/plastic_hits.h"

#include <algorithm>
#include <cmath>

#include "dynamics/contacts/surfaces.h"
#include "world/joints/joints.h"

namespace impinge::detail {
namespace {

// An island of up to `few_contacts` has every hit solved, and a larger one only its hard hits: those whose speed, times
// the ratio of the two masses, is this many times that of the slowest bounce. Past `many_contacts` they must be harder.
constexpr std::size_t few_contacts = 32;
constexpr double many_contacts = 256;
constexpr std::size_t most_contacts = 2048;
constexpr double hard_hit = 8;

/// Of contacts times rows of joints: each push on a link costs a solve of its articulation.
constexpr std::size_t affordable_with_joints = 48;

constexpr std::size_t affordable_relaxations = 32768;  // of one point each
constexpr std::size_t least_iterations = 256;
constexpr std::size_t most_iterations_with_joints = 16;

/// The solver can be left this share of the hit's speed.
constexpr double leftover_share = 0.01;

/// A kinematic body that closes at this share of it may be crushing others, which no impulses can stop.
constexpr double ramming_share = 0.05;

/// The speed at which a point may still close, so that the solver has time to stop it within the step.
double arrival_speed(const PatchPoint& point, const StepSettings& settings) {
  return std::max(-2 * point.depth / settings.dt, 0.0);
}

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

}  // namespace

void PlasticHits::make_room(const WorldData& world) {
  points_.reserve(std::min(world.patches.slot_count(), most_contacts) * Constraint::largest_size);
}

bool PlasticHits::is_small(const Tiers::Island& island) {
  return island.contacts <= few_contacts && std::size_t{island.contacts} * island.joint_rows <= affordable_with_joints;
}

double PlasticHits::least_speed_factor(const WorldData& world, const Constraint& hit, const Tiers::Island& island) {
  if (is_small(island)) return 1;
  if (island.contacts > most_contacts || island.joint_rows > 0 || !hit.two_sided) return Aabb::unbounded;
  const auto [lighter, heavier] = std::minmax(world.masses[hit.a].mass, world.masses[hit.b].mass);
  return std::max(hard_hit * std::max(island.contacts / many_contacts, 1.0) * lighter / heavier, 1.0);
}

double PlasticHits::backing(const WorldData& world, const Constraint& hit, const Vec3& normal) {
  return std::max(hold_on(world, hit.b, hit.record, normal),
                  hit.two_sided ? hold_on(world, hit.a, hit.record, -normal) : 0);
}

void PlasticHits::push(WorldData& world, Point& point, const Vec3& impulse, Impulses& impulses) {
  impulses.push(world, *point.contact, point.rows[0], impulse.x);
  impulses.push(world, *point.contact, point.rows[1], impulse.y);
  impulses.push(world, *point.contact, point.rows[2], impulse.z);
  point.impulse += impulse;
}

/// Returns the largest change of speed that it made.
double PlasticHits::relax(WorldData& world, Point& point, Impulses& impulses) {
  const auto& [normal, u, v] = point.rows;
  const Constraint& contact = *point.contact;
  const Vec3 before = point.impulse;
  push(world, point, {std::max((normal.speed(world, contact) - point.aim.x) * normal.mass, -before.x), 0, 0}, impulses);
  point.change = point.impulse - before;
  if (point.impulse == Vec3{} && point.change == Vec3{}) return 0;

  // One mass for both tangents, so that friction at its limit lies along the slip. It is at most that of any slip.
  const double mass = u.mass > 0 && v.mass > 0 ? std::min(u.mass, v.mass) : std::max(u.mass, v.mass);
  const Vec3 held{0, before.y, before.z};
  const Vec3 slip{0, u.mass > 0 ? u.speed(world, contact) - point.aim.y : 0,
                  v.mass > 0 ? v.speed(world, contact) - point.aim.z : 0};
  Vec3 wanted = held + slip * mass;
  const double limit = point.friction * point.impulse.x;
  if (length_squared(wanted) > limit * limit) wanted *= limit / length(wanted);
  push(world, point, wanted - held, impulses);
  point.change = point.impulse - before;
  return std::max(normal.mass > 0 ? std::abs(point.change.x) / normal.mass : 0,
                  mass > 0 ? length(wanted - held) / mass : 0);
}

void PlasticHits::solve(WorldData& world, std::span<const Constraint> contacts, const Tiers::Island& island,
                        Impulses& impulses, const StepSettings& settings) {
  const bool has_joints = island.joint_rows > 0;
  impulses.feel_joints(has_joints);
  points_.clear();
  double fastest = 0;
  for (const Constraint& contact : contacts) {
    if (contact.size == 0) continue;
    const Vec3 drag = surface_velocity_of(world, contact);
    for_each_point(world, contact, [&](const PatchPoint& source, const Vec3& place, const Vec3& normal) {
      const Vec3 u = normalized(perpendicular(normal));
      const Vec3 v = cross(normal, u);
      Point& point = points_.emplace_back(
          Point{.contact = &contact,
                .rows = {{{world, contact, place, normal}, {world, contact, place, u}, {world, contact, place, v}}},
                .friction = friction_of(world, contact),
                .aim = {arrival_speed(source, settings), -dot(drag, u), -dot(drag, v)}});
      for (ImpulseRow& row : point.rows) impulses.weigh_with_joints(world, contact, row);
      fastest = std::max(fastest, point.rows[0].speed(world, contact) - point.aim.x);
    });
  }
  const auto is_rammed = [&](const Point& point) {
    const Constraint& contact = *point.contact;
    return !contact.two_sided && world.awake.contains(contact.a) &&
           point.rows[0].speed(world, contact) - point.aim.x > ramming_share * fastest;
  };
  if (!(fastest > 0) || (island.is_driven && std::ranges::any_of(points_, is_rammed))) return;

  double last_squared = 0;
  double largest = 0;
  const std::size_t iterations = std::max(affordable_relaxations / points_.size(), least_iterations);
  for (std::size_t left = has_joints ? most_iterations_with_joints : iterations;;) {
    largest = 0;
    double squared = 0;
    for (Point& point : points_) {
      largest = std::max(largest, relax(world, point, impulses));
      squared += length_squared(point.change);
    }
    // It ends on a pass, since a step along the conjugate direction may leave the friction cone.
    if (--left == 0 || !(largest > leftover_share * fastest)) break;
    const bool starts_afresh = !(squared <= last_squared);
    const double share = starts_afresh ? 0 : squared / last_squared;
    for (Point& point : points_) {
      push(world, point, point.search * share, impulses);
      point.search = point.search * share + point.change;
    }
    last_squared = squared;
  }
  // A body that a kinematic one traps has no way to stop, and its impulses only grow. That is left to the solver.
  const bool is_trapped = island.is_driven && largest > leftover_share * fastest;
  for (Point& point : points_) {
    if (is_trapped) push(world, point, -point.impulse, impulses);
    impulses.add_to_total(point.contact->record, point.impulse.x);
  }
}

}  // namespace impinge::detail
