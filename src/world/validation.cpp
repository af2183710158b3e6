// The rules that hold between any two calls on a world. Restoring relies on them to refuse a damaged state.

#include <algorithm>

#include "base/tolerances.h"
#include "world/bodies/body_checks.h"
#include "world/bookkeeping.h"
#include "world/joints/joints.h"

namespace impinge {

using namespace detail;

namespace {

bool has_unit_length(double length_squared) { return std::abs(length_squared - 1) <= tolerance::saved_unit_length; }

// Each rule is whether it holds, and what to say if not.
Result<> require(std::initializer_list<std::pair<bool, const char*>> rules) {
  for (const auto& [holds, complaint] : rules) {
    if (!holds) return Error{complaint};
  }
  return {};
}

Result<> validate_free_slot(const WorldData& world, std::uint32_t index) {
  const bool in_a_set =
      std::ranges::any_of(body_sets(world), [&](const IndexSet* set) { return set->contains(index); });
  const bool unused = !in_a_set && world.pairs.count_of(index) == 0 && world.definitions[index].ignored.empty();
  return require({{unused, "it was removed, but is still referred to"}});
}

Result<> validate_body(const WorldData& world, std::uint32_t index) {
  const BodyDef body = read_body(world, index);
  if (auto checked = check_body(body); !checked) return checked;
  const BodyProxy& proxy = world.proxies[index];
  const Movement& movement = world.movements[index];
  const std::vector<std::uint32_t>& ignored = world.definitions[index].ignored;
  const auto ignores_it = [&](std::uint32_t other) {
    return std::ranges::count(world.definitions[other].ignored, index);
  };
  const Aabb turned = bounds(body.shape, {{}, body.pose.rotation});
  const Aabb tight{turned.min + body.pose.position, turned.max + body.pose.position};
  return require({
      {has_unit_length(dot(body.pose.rotation, body.pose.rotation)), "its quaternion is not of unit length"},
      {is_finite(movement.force) && is_finite(movement.torque), "its force or torque is not finite"},
      {movement.rest_time >= 0 && std::isfinite(movement.rest_time), "its rest time is negative or not finite"},
      {proxy.generation != last_generation, "its generation is out of range"},
      {world.jointed.contains(index) != world.definitions[index].joints.empty(), "its mark of joints is out of date"},
      {proxy.exempt == exempt_bits_of(world, index), "its proxy is out of date"},
      {world.turned_boxes[index] == turned && world.boxes[index] == tight, "its tight box is out of date"},
      {proxy.fat_box.contains(watched_box(world, index)), "it is outside its fat box"},
      {!body.awake || body.motion != BodyMotion::fixed, "it is static, but awake"},
      {body.awake || !has_velocity(body), "it has a velocity, but is not awake"},
      {world.asleep.contains(index) == (!body.awake && body.motion == BodyMotion::dynamic),
       "it is in the wrong one of the sets of waking and sleeping bodies"},
      {!world.move_set.contains(index) || world.changed.contains(index),
       "it is in the move set, but not marked as changed"},
      {(proxy.fixed ? world.fixed_bodies : world.moving_bodies).contains(index), "it is not in its tree"},
      {std::ranges::adjacent_find(ignored, std::greater_equal<>()) == ignored.end(),
       "the bodies that it ignores are repeated or out of order"},
      {std::ranges::all_of(ignored, ignores_it), "a body that it ignores does not ignore it"},
  });
}

Result<> validate_bodies(const WorldData& world) {
  std::size_t living = 0;
  for (std::uint32_t index = 0; index < world.body_slots(); ++index) {
    const bool alive = world.proxies[index].alive;
    living += alive ? 1 : 0;
    if (auto checked = alive ? validate_body(world, index) : validate_free_slot(world, index); !checked) {
      return error_about("body", index, checked.error());
    }
  }
  const auto is_alive = [&](std::uint32_t index) { return world.proxies[index].alive; };
  if (living + world.free_bodies.size() != world.body_slots() ||
      std::any_of(world.free_bodies.begin(), world.free_bodies.end(), is_alive)) {
    return Error{"the free list does not hold exactly the removed bodies"};
  }
  for (const BodyIndex* index : {&world.fixed_bodies, &world.moving_bodies}) {
    if (!index->tree().is_valid([&](std::uint32_t body) { return world.proxies[body].fat_box; }))
      return Error{"a tree of bodies is broken"};
    living -= index->tree().size() + index->unbounded().size();
  }
  if (living != 0) return Error{"a tree holds a body that does not belong in it"};
  for (const IndexSet* set : body_sets(world)) {
    std::size_t flags = 0;
    set->for_each([&](std::uint32_t) { ++flags; });
    if (flags != set->size()) return Error{"a set of bodies disagrees with its flags"};
  }
  return {};
}

Result<> validate_patch(const ContactPatch& patch, bool of_ray) {
  if (patch.count < 1 || patch.count > (of_ray ? 1U : 4U))
    return Error{"a contact patch has too few or too many points"};
  const auto is_finite_point = [](const PatchPoint& p) {
    return is_finite(p.local_a) && is_finite(p.local_b) && std::isfinite(p.depth) && std::isfinite(p.normal_impulse);
  };
  const double distance = patch.ray_distance;
  return require({
      {has_unit_length(length_squared(patch.normal)), "a contact normal is not of unit length"},
      {is_finite(patch.friction_impulse) && is_finite(patch.rolling_impulse) && std::isfinite(patch.twist_impulse),
       "a friction impulse is not finite"},
      {of_ray ? distance >= 0 && std::isfinite(distance) : distance == 0 && !patch.starts_inside,
       "a ray distance is out of range, or belongs to no ray"},
      {std::ranges::all_of(points_of(patch), is_finite_point), "a contact point is not finite"},
  });
}

Result<> validate_record(const WorldData& world, std::uint32_t record) {
  const auto& [head, touching, cached, lone_points] = world.pair_contacts[record];
  if (!world.pairs.live_records().contains(record)) {
    return require({{head == no_patch && !touching && !cached, "it is free, but not empty"}});
  }
  const auto [a, b] = world.pairs[record].bodies;
  const bool is_due = world.move_set.contains(a) || world.move_set.contains(b);
  const bool of_ray = world.proxies[b].ray;
  const PoseCache& cache = world.pose_caches[record];
  Result<> checked = require({
      {leads_pair(world, a, b) && !world.is_probe(a), "its bodies are in the wrong order"},
      {world.pairs.find(a, b) == record, "its bodies have another pair"},
      {is_due || overlaps(world.proxies[a].fat_box, world.proxies[b].fat_box), "its bodies' fat boxes are apart"},
      {is_due || may_collide(world, a, b), "its bodies are filtered from each other"},
      {!cached || (is_finite(cache.centre) && has_unit_length(dot(cache.rotation, cache.rotation))),
       "its pose cache is not a pose"},
      {!cached || !of_ray, "it has a pose cache, which the pair of a ray never has"},
  });
  for (const std::uint32_t patch : world.patches_of(record)) {
    if (checked) checked = validate_patch(world.patches[patch], of_ray);
  }
  if (!checked) return checked;
  // A ray may hold a hit that a nearer one hides, and a step may have had two bodies meet that were only near.
  const bool agrees = touching == world.patches.touches(head) || (of_ray ? !touching : touching && head != no_patch);
  return require({{agrees, "whether it is touching disagrees with its depths"}});
}

Result<> validate_pairs_are_complete(const WorldData& world) {
  for (std::uint32_t body = 0; body < world.body_slots(); ++body) {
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
      return error_about("body", body, {"its pair with body " + std::to_string(partner) + " is missing"});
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
  if (auto checked = validate_joints(world); !checked) return checked;
  std::vector<std::uint32_t> heads;
  heads.reserve(world.pair_contacts.size());
  for (const PairContacts& contacts : world.pair_contacts) heads.push_back(contacts.first_patch);
  if (auto checked = world.patches.validate(heads); !checked) return checked;
  for (std::uint32_t record = 0; record < world.pairs.slot_count(); ++record) {
    if (auto checked = validate_record(world, record); !checked) return error_about("pair", record, checked.error());
  }
  if (auto checked = validate_pending_events(world); !checked) return checked;
  return validate_pairs_are_complete(world);
}

}  // namespace impinge
