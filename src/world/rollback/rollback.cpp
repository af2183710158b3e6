// Snapshots. The world remembers its last one, and which slots it has written since. A new snapshot copies those slots;
// a roll-back restores them, and those in which the two snapshots differ.

#include "world/bookkeeping.h"
#include "world/joints/joints.h"
#include "world/rollback/saved_slots.h"

namespace impinge {

namespace detail {

struct SavedBody {
  BodyMass mass;
  BodyProxy proxy;
  ColdDefinition definition;
  Collider collider;
  Pose pose;
  Movement movement;
  Aabb box, turned_box;
  std::uint32_t sets = 0;  ///< a bit for each of `body_sets`
};

struct SavedRecord {
  PairTable::Slot slot;
  PairContacts contacts;
  PoseCache cache;
  std::vector<ContactPatch> patches;
};

struct SnapshotData {
  WorldSettings settings;
  double impulse_duration = 0;
  std::uint64_t filter_changes = 0;
  std::size_t body_slots = 0, record_slots = 0, joint_slots = 0;
  std::uint32_t first_free_record = no_record;
  SavedSlots<SavedBody> bodies;
  SavedSlots<SavedRecord> records;
  SavedSlots<JointState> joints;
  std::shared_ptr<const std::vector<std::uint32_t>> free_bodies, free_joints;  ///< null if there are none
  std::vector<ContactEvent> pending_events;
};

}  // namespace detail

using namespace detail;

namespace {

const SnapshotData& data_or_empty(const std::shared_ptr<const SnapshotData>& data) {
  static const SnapshotData empty;
  return data ? *data : empty;
}

/// Adds what a step may have written with no mark: awake bodies, and the pairs and joints of every body that is marked.
void complete_edits(WorldData& world) {
  EditedSlots& edited = world.edited;
  edited.bodies.insert_all(world.awake);
  edited.bodies.insert_all(world.changed);
  world.pairs.mark_records_of(edited.bodies, edited.records);
  edited.bodies.for_each([&](std::uint32_t body) {
    for (const std::uint32_t joint : world.definitions[body].joints) edited.joints.insert(joint);
  });
}

SavedBody saved_body(const WorldData& world, std::uint32_t body) {
  SavedBody saved{world.masses[body], world.proxies[body],   world.definitions[body], world.colliders[body],
                  world.poses[body],  world.movements[body], world.boxes[body],       world.turned_boxes[body]};
  for (const IndexSet* set : body_sets(world)) saved.sets = saved.sets << 1 | (set->contains(body) ? 1 : 0);
  return saved;
}

SavedRecord saved_record(const WorldData& world, std::uint32_t record) {
  SavedRecord saved{world.pairs.slot(record), world.pair_contacts[record], world.pose_caches[record]};
  for (const std::uint32_t patch : world.patches_of(record)) saved.patches.push_back(world.patches[patch]);
  return saved;
}

void put_body_back(WorldData& world, std::uint32_t body, const SavedBody& saved) {
  const BodyProxy before = world.proxies[body];
  const bool stays = before.alive && saved.proxy.alive && before.fixed == saved.proxy.fixed;
  if (before.alive && !stays) world.index_of(body).remove(body);
  world.masses[body] = saved.mass;
  world.proxies[body] = saved.proxy;
  world.definitions[body] = saved.definition;
  world.colliders[body] = saved.collider;
  world.poses[body] = saved.pose;
  world.movements[body] = saved.movement;
  world.boxes[body] = saved.box;
  world.turned_boxes[body] = saved.turned_box;
  std::size_t bit = body_sets(world).size();
  for (IndexSet* set : body_sets(world)) set->assign(body, (saved.sets >> --bit & 1) != 0);
  BodyIndex& index = world.index_of(body);
  if (saved.proxy.alive && !stays) index.insert(body, saved.proxy.fat_box);
  if (!stays || before.fat_box == saved.proxy.fat_box) return;
  index.move(body, saved.proxy.fat_box);
  if (index.tree().contains(body)) index.tree().tighten(body);
}

void put_record_back(WorldData& world, std::uint32_t record, const SavedRecord& saved) {
  world.pairs.put(record, saved.slot);
  world.pair_contacts[record] = saved.contacts;
  world.pair_contacts[record].first_patch = world.patches.store_chain(saved.patches);
  world.pose_caches[record] = saved.cache;
}

/// The slots that exist now or did then must all be marked, if they differ.
void put_slots_back(WorldData& world, const SnapshotData& then) {
  const EditedSlots& edited = world.edited;
  edited.records.for_each([&](std::uint32_t record) {
    if (!world.pairs.live_records().contains(record)) return;
    world.patches.release(world.pair_contacts[record].first_patch);
    world.pairs.remove(record);
  });
  edited.bodies.for_each([&](std::uint32_t body) {
    if (body < then.body_slots) return put_body_back(world, body, then.bodies[body]);
    if (body < world.body_slots()) put_body_back(world, body, {});
  });
  grow_bodies(world, then.body_slots);
  world.pairs.cut_to(then.record_slots, then.first_free_record);
  grow_records(world);
  edited.records.for_each([&](std::uint32_t record) {
    if (record < then.record_slots) put_record_back(world, record, then.records[record]);
  });
  grow_joints(world, then.joint_slots);
  edited.joints.for_each([&](std::uint32_t joint) {
    if (joint < then.joint_slots) world.joints[joint] = then.joints[joint];
  });
}

void start_from(WorldData& world, std::shared_ptr<const SnapshotData> snapshot) {
  world.last_snapshot = std::move(snapshot);
  for (IndexSet* set : {&world.edited.bodies, &world.edited.records, &world.edited.joints}) set->clear();
  world.edited.free_lists = false;
}

}  // namespace

WorldSnapshot World::snapshot() {
  WorldData& world = *data_;
  complete_edits(world);
  const SnapshotData& last = data_or_empty(world.last_snapshot);
  const auto is_awake = [&](std::uint32_t body) { return body != BodyId::none && world.awake.contains(body); };
  const auto has_awake_body = [&](std::uint32_t record) {
    return std::ranges::any_of(world.pairs[record].bodies, is_awake);
  };
  const auto joins_awake_body = [&](std::uint32_t joint) { return is_awake(world.joints[joint].def.b.index); };
  const auto shared = [&](const std::vector<std::uint32_t>& list, const auto& before) {
    return world.edited.free_lists ? std::make_shared<const std::vector<std::uint32_t>>(list) : before;
  };
  WorldSnapshot snapshot;
  snapshot.data_ = std::make_shared<const SnapshotData>(SnapshotData{
      world.settings, world.impulse_duration, world.filter_changes, world.body_slots(), world.pairs.slot_count(),
      world.joints.size(), world.pairs.first_free(),
      last.bodies.with(world.edited.bodies, is_awake, [&](std::uint32_t body) { return saved_body(world, body); }),
      last.records.with(world.edited.records, has_awake_body,
                        [&](std::uint32_t record) { return saved_record(world, record); }),
      last.joints.with(world.edited.joints, joins_awake_body, [&](std::uint32_t joint) { return world.joints[joint]; }),
      shared(world.free_bodies, last.free_bodies), shared(world.free_joints, last.free_joints), world.pending_events});
  start_from(world, snapshot.data_);
  return snapshot;
}

void World::roll_back(const WorldSnapshot& snapshot) {
  WorldData& world = *data_;
  const SnapshotData& last = data_or_empty(world.last_snapshot);
  const SnapshotData& then = data_or_empty(snapshot.data_);
  complete_edits(world);
  grow_bodies(world, std::max(world.body_slots(), then.body_slots));
  world.pairs.make_room(then.record_slots);
  world.edited.records.grow(then.record_slots);
  world.edited.joints.grow(then.joint_slots);
  then.bodies.mark_differences(last.bodies, world.edited.bodies);
  then.records.mark_differences(last.records, world.edited.records);
  then.joints.mark_differences(last.joints, world.edited.joints);
  put_slots_back(world, then);
  ++world.joint_changes;

  const auto put_back = [&](std::vector<std::uint32_t>& list, const auto& saved, const auto& before) {
    if (saved == before && !world.edited.free_lists) return;
    list.clear();
    if (saved) list = *saved;
  };
  put_back(world.free_bodies, then.free_bodies, last.free_bodies);
  put_back(world.free_joints, then.free_joints, last.free_joints);
  world.settings = then.settings;
  world.impulse_duration = then.impulse_duration;
  world.pending_events = then.pending_events;
  world.emitted.clear();
  world.events.clear();
  world.broken_joints.clear();
  world.moved.clear();
  start_from(world, snapshot.data_);
  // The saved pairs are the answers of another filter.
  if (then.filter_changes == world.filter_changes) return;
  set_pair_filter(world.pair_filter);
  // It is the same filter still, so the snapshots that were taken with it need no such asking.
  --world.filter_changes;
}

}  // namespace impinge
