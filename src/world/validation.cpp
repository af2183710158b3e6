// The rules that hold between any two calls on a world. Restoring relies on them to refuse a damaged state.

#include <algorithm>

#include "base/tolerances.h"
#include "world/body_checks.h"
#include "world/bookkeeping.h"

namespace impinge {
namespace {

bool has_unit_length(double length_squared) { return std::abs(length_squared - 1) <= tolerance::saved_unit_length; }

Result<> validate_free_slot(const WorldData& world, std::uint32_t index) {
  const bool in_a_set = world.awake.contains(index) || world.asleep.contains(index) || world.move_set.contains(index) ||
                        world.changed.contains(index) || world.untested.contains(index);
  if (in_a_set || world.pairs.count_of(index) > 0 || !world.bodies[index].ignored.empty())
    return Error{"it was removed, but is still referred to"};
  return {};
}

Result<> validate_ignored(const WorldData& world, std::uint32_t index) {
  const std::vector<std::uint32_t>& ignored = world.bodies[index].ignored;
  if (std::adjacent_find(ignored.begin(), ignored.end(), std::greater_equal<>()) != ignored.end()) {
    return Error{"the bodies that it ignores are repeated or out of order"};
  }
  for (const std::uint32_t other : ignored) {
    const std::vector<std::uint32_t>& back = world.bodies[other].ignored;
    if (std::find(back.begin(), back.end(), index) == back.end())
      return Error{"a body that it ignores does not ignore it"};
  }
  return {};
}

bool proxy_agrees(const BodyProxy& proxy, const Body& body) {
  BodyProxy fresh;
  describe_proxy(fresh, body);
  return proxy.layers == fresh.layers && proxy.mask == fresh.mask && proxy.rank == fresh.rank &&
         proxy.fixed == fresh.fixed && proxy.ray == fresh.ray && proxy.half_space == fresh.half_space &&
         proxy.ignores_some == fresh.ignores_some;
}

Result<> validate_body(const WorldData& world, std::uint32_t index) {
  const Body& body = world.bodies[index];
  const BodyProxy& proxy = world.proxies[index];
  if (auto checked = check_body(body); !checked) return checked;
  if (!has_unit_length(dot(body.pose.rotation, body.pose.rotation)))
    return Error{"its quaternion is not of unit length"};
  if (!is_finite(body.force) || !is_finite(body.torque)) return Error{"its force or torque is not finite"};
  if (!(body.rest_time >= 0) || !std::isfinite(body.rest_time)) return Error{"its rest time is negative or not finite"};
  if (proxy.generation == last_generation) return Error{"its generation is out of range"};
  if (!proxy_agrees(proxy, body)) return Error{"its proxy is out of date"};
  const Aabb turned = bounds(body.shape, {{}, body.pose.rotation});
  const Aabb tight{turned.min + body.pose.position, turned.max + body.pose.position};
  if (world.turned_boxes[index] != turned || world.boxes[index] != tight) return Error{"its tight box is out of date"};
  if (!proxy.fat_box.contains(watched_box(world, index))) return Error{"it is outside its fat box"};
  if (body.awake && body.motion == BodyMotion::fixed) return Error{"it is static, but awake"};
  if (!body.awake && has_velocity(body)) return Error{"it has a velocity, but is not awake"};
  if (world.awake.contains(index) != body.awake ||
      world.asleep.contains(index) != (!body.awake && body.motion == BodyMotion::dynamic)) {
    return Error{"it is in the wrong one of the sets of waking and sleeping bodies"};
  }
  if (world.move_set.contains(index) && !world.changed.contains(index))
    return Error{"it is in the move set, but not marked as changed"};
  const BodyIndex& home = proxy.fixed ? world.fixed_bodies : world.moving_bodies;
  if (home.tree().contains(index) == (std::count(home.unbounded().begin(), home.unbounded().end(), index) > 0)) {
    return Error{"it is not in its tree exactly once"};
  }
  return validate_ignored(world, index);
}

Result<> validate_bodies(const WorldData& world) {
  std::size_t living = 0;
  for (std::uint32_t index = 0; index < world.bodies.size(); ++index) {
    const bool alive = world.proxies[index].alive;
    living += alive ? 1 : 0;
    if (auto checked = alive ? validate_body(world, index) : validate_free_slot(world, index); !checked) {
      return error_about("body", index, checked.error().message);
    }
  }
  const auto is_alive = [&](std::uint32_t index) { return world.proxies[index].alive; };
  if (living + world.free_bodies.size() != world.bodies.size() ||
      std::any_of(world.free_bodies.begin(), world.free_bodies.end(), is_alive)) {
    return Error{"the free list does not hold exactly the removed bodies"};
  }
  for (const BodyIndex* index : {&world.fixed_bodies, &world.moving_bodies}) {
    if (!index->tree().is_valid([&](std::uint32_t body) { return world.proxies[body].fat_box; }))
      return Error{"a tree of bodies is broken"};
    living -= index->tree().size() + index->unbounded().size();
  }
  if (living != 0) return Error{"a tree holds a body that does not belong in it"};
  for (const IndexSet* set : {&world.awake, &world.asleep, &world.move_set, &world.changed, &world.untested}) {
    std::size_t flags = 0;
    set->for_each([&](std::uint32_t) { ++flags; });
    if (flags != set->size()) return Error{"a set of bodies disagrees with its flags"};
  }
  return {};
}

Result<> validate_patch(const ContactPatch& patch, bool of_ray) {
  if (patch.count < 1 || patch.count > (of_ray ? 1U : 4U))
    return Error{"a contact patch has too few or too many points"};
  if (!has_unit_length(length_squared(patch.normal))) return Error{"a contact normal is not of unit length"};
  if (!is_finite(patch.friction_impulse) || !std::isfinite(patch.twist_impulse))
    return Error{"a friction impulse is not finite"};
  if (of_ray ? !(patch.ray_distance >= 0) || !std::isfinite(patch.ray_distance)
             : patch.ray_distance != 0 || patch.starts_inside) {
    return Error{"a ray distance is out of range, or belongs to no ray"};
  }
  for (const PatchPoint& point : std::span(patch.points).first(patch.count)) {
    if (!is_finite(point.local_a) || !is_finite(point.local_b) || !std::isfinite(point.depth) ||
        !std::isfinite(point.normal_impulse)) {
      return Error{"a contact point is not finite"};
    }
  }
  return {};
}

Result<> validate_record(const WorldData& world, std::uint32_t record) {
  const PairContacts& contacts = world.pair_contacts[record];
  if (!world.pairs[record].is_live()) {
    if (contacts.first_patch != no_patch || contacts.touching || contacts.cache_valid)
      return Error{"it is free, but not empty"};
    return {};
  }
  const auto [a, b] = world.pairs[record].bodies;
  if (!leads_pair(world, a, b) || world.proxies[a].rank == PairRank::probe)
    return Error{"its bodies are in the wrong order"};
  if (world.pairs.find(a, b) != record) return Error{"its bodies have another pair"};
  if (!world.move_set.contains(a) && !world.move_set.contains(b)) {
    if (!overlaps(world.proxies[a].fat_box, world.proxies[b].fat_box)) return Error{"its bodies' fat boxes are apart"};
    if (!may_collide(world, a, b)) return Error{"its bodies are filtered from each other"};
  }
  const PoseCache& cache = world.pose_caches[record];
  if (contacts.cache_valid && (!is_finite(cache.centre) || !has_unit_length(dot(cache.rotation, cache.rotation)))) {
    return Error{"its pose cache is not a pose"};
  }
  const bool of_ray = world.proxies[b].ray;
  if (of_ray && contacts.cache_valid) return Error{"it has a pose cache, which the pair of a ray never has"};
  for (std::uint32_t patch = contacts.first_patch; patch != no_patch; patch = world.patches.next(patch)) {
    if (auto checked = validate_patch(world.patches[patch], of_ray); !checked) return checked;
  }
  // A ray may hold a hit that a nearer one hides.
  if (contacts.touching != chain_touches(world.patches, contacts.first_patch) && (contacts.touching || !of_ray)) {
    return Error{"whether it is touching disagrees with its depths"};
  }
  return {};
}

Result<> validate_pairs_are_complete(const WorldData& world) {
  for (std::uint32_t body = 0; body < world.bodies.size(); ++body) {
    const BodyProxy& proxy = world.proxies[body];
    if (!proxy.alive || proxy.fixed || world.move_set.contains(body)) continue;
    std::uint32_t partner = 0;
    const auto is_accounted_for = [&](std::uint32_t other) {
      partner = other;
      return world.move_set.contains(other) || !overlaps(proxy.fat_box, world.proxies[other].fat_box) ||
             world.pairs.find(body, other) != no_record || !may_collide(world, body, other);
    };
    if (!world.fixed_bodies.for_each_overlap(proxy.fat_box, is_accounted_for) ||
        !world.moving_bodies.for_each_overlap(proxy.fat_box, is_accounted_for)) {
      return error_about("body", body, "its pair with body " + std::to_string(partner) + " is missing");
    }
  }
  return {};
}

Result<> validate_pending_events(const WorldData& world) {
  const auto once_lived = [&](BodyId id) {
    return world.contains(id) ||
           (id.index < world.proxies.size() && id.generation < world.proxies[id.index].generation);
  };
  for (const ContactEvent& event : world.pending_events) {
    if (event.change != ContactChange::end) return Error{"a pending event is not an end"};
    if (!once_lived(event.a) || !once_lived(event.b)) return Error{"a pending event names a body that never was"};
  }
  return {};
}

}  // namespace

Result<> World::validate() const {
  const WorldData& world = *data_;
  if (world.impulse_duration != 0 && !(world.impulse_duration >= 1e-30 && is_size(world.impulse_duration)))
    return Error{"impulse_duration must be 0, or from 1e-30 to 1e30"};
  if (auto checked = world.pairs.validate(); !checked) return checked;
  if (auto checked = validate_bodies(world); !checked) return checked;
  std::vector<std::uint32_t> heads;
  heads.reserve(world.pair_contacts.size());
  for (const PairContacts& contacts : world.pair_contacts) heads.push_back(contacts.first_patch);
  if (auto checked = world.patches.validate(heads); !checked) return checked;
  for (std::uint32_t record = 0; record < world.pairs.slot_count(); ++record) {
    if (auto checked = validate_record(world, record); !checked)
      return error_about("pair", record, checked.error().message);
  }
  if (auto checked = validate_pending_events(world); !checked) return checked;
  return validate_pairs_are_complete(world);
}

}  // namespace impinge
