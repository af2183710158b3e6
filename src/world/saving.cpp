// A world to plain data and back. What can be derived (trees, lists, masses, tight boxes) is not saved.

#include <algorithm>

#include "world/bodies/body_checks.h"
#include "world/bookkeeping.h"
#include "world/joints/joint_checks.h"
#include "world/joints/joint_frames.h"
#include "world/joints/joints.h"

namespace impinge {

using namespace detail;

namespace {

BodyState state_of_body(const WorldData& world, std::uint32_t index) {
  const Movement& body = world.movements[index];
  const std::vector<std::uint32_t>& ignored = world.definitions[index].ignored;
  return {.id = world.id_of(index),
          .def = read_body(world, index),
          .fat_box = world.proxies[index].half_space ? Aabb{{}, {}} : world.proxies[index].fat_box,
          .force = body.force,
          .torque = body.torque,
          .rest_time = body.rest_time,
          .in_move_set = world.move_set.contains(index),
          .changed = world.changed.contains(index),
          .untested = world.untested.contains(index),
          .ignored = {std::ranges::upper_bound(ignored, index), ignored.end()}};
}

PairState state_of_pair(const WorldData& world, std::uint32_t record) {
  const PairContacts& contacts = world.pair_contacts[record];
  PairState state{{world.pairs[record].bodies[0], world.pairs[record].bodies[1], record}, contacts.touching};
  if (contacts.cache_valid) state.cache = world.pose_caches[record];
  for (const std::uint32_t index : world.patches_of(record)) {
    ContactPatch& patch = state.patches.emplace_back(world.patches[index]);
    std::fill(patch.points.begin() + patch.count, patch.points.end(), PatchPoint{});
  }
  return state;
}

// Living and free slots together must be the numbers below their count, each once, and the living must rise.
Result<> check_slots(const char* what, const std::vector<std::uint32_t>& living,
                     const std::vector<std::uint32_t>& free) {
  std::vector<bool> seen(living.size() + free.size());
  for (const auto* slots : {&living, &free}) {
    for (const std::uint32_t slot : *slots) {
      if (slot >= seen.size()) return error_about(what, slot, {"its number is out of range, or another is missing"});
      if (seen[slot]) return error_about(what, slot, {"it is listed twice"});
      seen[slot] = true;
    }
  }
  const auto disorder = std::is_sorted_until(living.begin(), living.end());
  if (disorder != living.end()) return error_about(what, *disorder, {"it is out of order"});
  return {};
}

Result<> restore_body(WorldData& world, const BodyState& state) {
  if (auto checked = check_body(state.def); !checked) return checked;
  const Result<BodyMass> derived = derive_mass(state.def);
  if (!derived) return derived.error();
  const std::uint32_t index = state.id.index;
  world.masses[index] = *derived;
  world.movements[index] = {.force = state.force, .torque = state.torque, .rest_time = state.rest_time};
  // Bodies come in rising order, so every list stays sorted.
  for (const std::uint32_t other : state.ignored) {
    if (other <= index || other >= world.body_slots()) return Error{"it ignores a body that is out of range"};
    world.definitions[index].ignored.push_back(other);
    world.definitions[other].ignored.push_back(index);
  }

  write_body(world, index, state.def);
  BodyProxy& proxy = world.proxies[index];
  if (!is_finite(state.fat_box.min) || !is_finite(state.fat_box.max) || state.fat_box.is_empty())
    return Error{"its fat box is empty or not finite"};
  proxy.fat_box = proxy.half_space ? all_of_space : state.fat_box;
  proxy.generation = state.id.generation;
  remeasure_body(world, index);
  world.index_of(index).insert(index, proxy.fat_box);
  mark_awake(world, index, state.def.awake);
  if (state.in_move_set) world.move_set.insert(index);
  if (state.changed) world.changed.insert(index);
  if (state.untested) world.untested.insert(index);
  return {};
}

Result<> restore_bodies(WorldData& world, const WorldState& state) {
  std::vector<std::uint32_t> living;
  living.reserve(state.bodies.size());
  for (const BodyState& body : state.bodies) living.push_back(body.id.index);
  for (const BodyId id : state.free_bodies) world.free_bodies.push_back(id.index);
  if (auto checked = check_slots("body", living, world.free_bodies); !checked) return checked;

  grow_bodies(world, living.size() + world.free_bodies.size());
  for (const BodyId id : state.free_bodies) world.proxies[id.index].generation = id.generation;
  for (const BodyState& body : state.bodies) {
    if (auto restored = restore_body(world, body); !restored)
      return error_about("body", body.id.index, restored.error());
  }
  for (BodyIndex* index : {&world.fixed_bodies, &world.moving_bodies}) {
    index->tree().rebuild([&](std::uint32_t body) { return world.proxies[body].fat_box; });
  }
  return {};
}

Result<> restore_pair(WorldData& world, const PairState& state) {
  const auto [a, b, record] = state.pair;
  for (const std::uint32_t body : {a, b}) {
    if (body >= world.proxies.size() || !world.proxies[body].alive)
      return Error{"there is no body " + std::to_string(body)};
  }
  if (a == b) return Error{"it pairs a body with itself"};
  if (world.pairs.find(a, b) != no_record) return Error{"its bodies already have a pair"};
  open_pair(world, a, b);
  world.pair_contacts[record] = {world.patches.store_chain(state.patches), state.touching, state.cache.has_value()};
  world.pose_caches[record] = state.cache.value_or(PoseCache{});
  return {};
}

Result<> restore_pairs(WorldData& world, const WorldState& state) {
  std::vector<std::uint32_t> living;
  living.reserve(state.pairs.size());
  for (const PairState& pair : state.pairs) living.push_back(pair.pair.record);
  if (auto checked = check_slots("pair", living, state.free_records); !checked) return checked;

  std::vector<std::uint32_t> order = state.free_records;
  order.insert(order.end(), living.rbegin(), living.rend());
  world.pairs.plan_records(order);
  grow_records(world);
  for (const PairState& pair : state.pairs) {
    if (auto restored = restore_pair(world, pair); !restored)
      return error_about("pair", pair.pair.record, restored.error());
  }
  return {};
}

Result<> restore_joints(WorldData& world, const WorldState& state) {
  std::vector<std::uint32_t> living;
  living.reserve(state.joints.size());
  for (const JointState& joint : state.joints) living.push_back(joint.id.index);
  for (const JointId id : state.free_joints) world.free_joints.push_back(id.index);
  if (auto checked = check_slots("joint", living, world.free_joints); !checked) return checked;

  grow_joints(world, living.size() + world.free_joints.size());
  for (const JointId id : state.free_joints) world.joints[id.index].id.generation = id.generation;
  for (const JointState& joint : state.joints) {
    if (auto checked = check_joint_state(world, joint); !checked)
      return error_about("joint", joint.id.index, checked.error());
    list_joint(world, joint);
  }
  return {};
}

}  // namespace

WorldState World::state() const {
  const WorldData& world = *data_;
  WorldState state{.settings = world.settings,
                   .impulse_duration = world.impulse_duration,
                   .has_pair_filter = static_cast<bool>(world.pair_filter),
                   .free_records = world.pairs.free_records(),
                   .pending_events = world.pending_events};
  for (const BodyId id : bodies()) state.bodies.push_back(state_of_body(world, id.index));
  for (const std::uint32_t body : world.free_bodies) state.free_bodies.push_back(world.id_of(body));
  world.pairs.live_records().for_each(
      [&](std::uint32_t record) { state.pairs.push_back(state_of_pair(world, record)); });
  for (const JointId id : joints()) {
    state.joints.emplace_back(world.joints[id.index]).def = present_definition(world, world.joints[id.index]);
  }
  for (const std::uint32_t joint : world.free_joints)
    state.free_joints.push_back({joint, world.joints[joint].id.generation});
  return state;
}

Result<World> World::restore(const WorldState& state, PairFilter filter) {
  if (state.has_pair_filter != static_cast<bool>(filter)) {
    return Error{filter ? "the world was saved without a pair filter: set this one after restoring it"
                        : "the world was saved with a pair filter, which must be given again"};
  }
  Result<World> restored = create(state.settings);
  if (!restored) return restored;
  WorldData& world = restored->data();
  world.pair_filter = std::move(filter);
  world.impulse_duration = state.impulse_duration;
  world.pending_events = state.pending_events;
  if (auto done = restore_bodies(world, state); !done) return done.error();
  world.edited.free_lists = true;
  if (auto done = restore_joints(world, state); !done) return done.error();
  if (auto done = restore_pairs(world, state); !done) return done.error();
  if (auto checked = restored->validate(); !checked) return checked.error();
  return restored;
}

}  // namespace impinge
