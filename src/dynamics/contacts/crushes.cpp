#include "dynamics/contacts/crushes.h"

#include <algorithm>
#include <utility>

#include "dynamics/contacts/pressing.h"
#include "world/bodies/locks.h"
#include "world/buffers/grow_to.h"

namespace impinge::detail {
namespace {

/// A contact passes a push on if its normal has at least this cosine with it.
constexpr double least_alignment = 0.1;

/// A row that ends the step closing at less than this share of the push is giving way, unless it is deep already and
/// meets the ground within 60 degrees of squarely.
constexpr double jammed_share = 0.5;
constexpr double square_alignment = 0.5;

/// The cosine between a unit `direction` and the body's locked axes.
double locked_alignment(const WorldData& world, std::uint32_t body, const Vec3& direction) {
  return length(direction - free_shift(world.movements[body].lock, direction));
}

/// The solver gives no impulse where a lock alone bears the push.
bool is_strained(const WorldData& world, const Constraint& contact, std::span<const double> pushed) {
  constexpr double wholly = 0.99;
  if (pushed[contact.source] > 0) return true;
  return !contact.two_sided && world.locked.contains(contact.b) &&
         locked_alignment(world, contact.b,
                          rotate(world.poses[contact.a].rotation, world.patches[contact.source].normal)) > wholly;
}

}  // namespace

void Crushes::begin(const WorldData& world, std::span<const std::uint32_t> awake,
                    std::span<const Constraint> constraints, Tiers& tiers) {
  members_.clear();
  links_.clear();
  if (!tiers.has_kinematic()) return;
  grow_to(rows_, world.body_slots());
  members_.reserve(rows_.capacity());
  stalled_.reserve(rows_.capacity());
  links_.reserve(world.patches.slot_count());
  strained_.reserve(links_.capacity());
  islands_.grow(world.body_slots());
  drivers_.grow(world.body_slots());
  for (const std::uint32_t body : awake) {
    const Movement& movement = world.movements[body];
    if (tiers.island_of(body).is_driven) members_.push_back({body, movement.velocity, movement.angular_velocity});
  }
  for (const Constraint& contact : constraints) {
    if (contact.kind != ConstraintKind::contact || contact.size == 0) continue;
    const Tiers::Island island = tiers.island_of(contact.b);
    if (!island.is_driven) continue;
    const ContactPatch& patch = world.patches[contact.source];
    Link& link = links_.emplace_back(
        Link{contact, island.name, {}, patch.friction_impulse, patch.rolling_impulse, patch.twist_impulse});
    for (std::uint32_t k = 0; k < patch.count; ++k) link.normal_impulses[k] = patch.points[k].normal_impulse;
  }
}

/// Follows the push outward from `driver`, body by body, to those that cannot give way.
double Crushes::free_share_of(const WorldData& world, std::uint32_t driver) {
  const auto extended = [](Row row, const Link& link) {
    return Row{row.direction,
               row.speed,
               row.growth + link.growth,
               row.gaps + std::max(-link.depth, 0.0),
               std::min(row.room, link.room),
               row.is_deep || link.is_deep,
               row.closing + link.closing};
  };
  for (const Link* link : strained_) rows_[link->contact.a] = rows_[link->contact.b] = {};
  for (const Link* link : strained_) {
    Row& row = rows_[link->contact.b];
    if (link->contact.a == driver && link->speed > row.speed) row = extended({link->normal, link->speed}, *link);
  }
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const Link* link : strained_) {
      Row& a = rows_[link->contact.a];
      Row& b = rows_[link->contact.b];
      if (!link->contact.two_sided || (a.speed > 0) == (b.speed > 0)) continue;
      const bool is_from_a = a.speed > 0;
      if (dot(link->normal, is_from_a ? a.direction : -b.direction) < least_alignment) continue;
      (is_from_a ? b : a) = extended(is_from_a ? a : b, *link);
      has_grown = true;
    }
  }
  double share = 1;
  const auto end_at_ground = [&](const Row& row, double alignment) {
    if (row.is_deep && alignment > square_alignment) share = 0;
    if (alignment < least_alignment || row.closing <= jammed_share * alignment * row.speed) return;
    if (row.growth > 0) share = std::min(share, std::max(row.gaps + row.room, 0.0) / row.growth);
  };
  for (const Link* link : strained_) {
    for (const std::uint32_t body : {link->contact.a, link->contact.b}) {
      if (world.locked.contains(body)) end_at_ground(rows_[body], locked_alignment(world, body, rows_[body].direction));
    }
    if (link->contact.two_sided || link->contact.a == driver) continue;
    const Row row = extended(rows_[link->contact.b], *link);
    end_at_ground(row, -dot(link->normal, row.direction));
  }
  return share;
}

bool Crushes::stall(WorldData& world, const Paths& paths, std::span<const double> pushed) {
  for (Link& link : links_) {
    const Constraint& contact = link.contact;
    if (!is_strained(world, contact, pushed)) continue;
    const Pressing pressing(world, paths, contact.a, contact.b, world.patches[contact.source]);
    const double bearable = bearable_depth(world, contact.a, contact.b);
    link.normal = pressing.normal;
    link.depth = pressing.before;
    link.growth = pressing.after - pressing.before;
    link.speed = pressing.speed_a;
    link.closing = pressing.speed_a - pressing.speed_b;
    link.is_deep = pressing.before > 2 * bearable;
    link.room = bearable - std::max(pressing.before, 0.0);
    if (pressing.after > bearable && link.growth > 0) islands_.insert(link.island);
  }
  if (islands_.empty()) return false;
  strained_.clear();
  for (const Link& link : links_) {
    if (!is_strained(world, link.contact, pushed) || !islands_.contains(link.island)) continue;
    strained_.push_back(&link);
    if (!link.contact.two_sided && link.speed > 0) drivers_.insert(link.contact.a);
  }
  stalled_.clear();
  drivers_.for_each([&](std::uint32_t driver) {
    const double share = free_share_of(world, driver);
    if (share == 1) return;
    Movement& movement = world.movements[driver];
    stalled_.push_back({driver, movement.velocity, movement.angular_velocity});
    movement.velocity *= share;
    movement.angular_velocity *= share;
  });
  islands_.clear();
  drivers_.clear();
  if (stalled_.empty()) return false;

  // This also takes back the bounces, which gain speed at each turn between closing walls.
  for (const auto& [body, velocity, angular_velocity] : members_) {
    world.movements[body].velocity = velocity;
    world.movements[body].angular_velocity = angular_velocity;
  }
  for (const Link& link : links_) {
    ContactPatch& patch = world.patches[link.contact.source];
    patch.friction_impulse = link.friction_impulse;
    patch.rolling_impulse = link.rolling_impulse;
    patch.twist_impulse = link.twist_impulse;
    for (std::uint32_t k = 0; k < patch.count; ++k) patch.points[k].normal_impulse = link.normal_impulses[k];
  }
  return true;
}

void Crushes::release(WorldData& world, Paths& paths) {
  for (const auto& [body, velocity, angular_velocity] : stalled_) {
    paths[body].velocity = world.movements[body].velocity = velocity;
    paths[body].angular_velocity = world.movements[body].angular_velocity = angular_velocity;
  }
}

}  // namespace impinge::detail
