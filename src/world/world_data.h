#pragma once

#include <memory>
#include <span>
#include <vector>

#include "impinge/world/world.h"
#include "world/bodies/body_parts.h"
#include "world/broad_phase/body_index.h"
#include "world/broad_phase/known_partners.h"
#include "world/broad_phase/pair_table.h"
#include "world/buffers/index_set.h"
#include "world/narrow_phase/contact_store.h"

// The inside of a `World`, for its own files and for the solver. Bodies are named by index here.

namespace impinge::detail {

/// What the narrow phase keeps beside each pair record.
struct PairContacts {
  std::uint32_t first_patch = no_patch;
  bool touching = false;
  bool cache_valid = false;  ///< its entry of `pose_caches` holds

  /// After an update that emitted the pair: how many points it has if they are all in one patch, or else 0. It spares
  /// the solver a visit to the patch.
  std::uint8_t lone_points = 0;
};

/// What testing one pair leaves for the serial pass after it. Most leave nothing.
struct PairOutcome {
  std::uint32_t released = no_patch;  ///< a chain to free
  bool touching = false;
  bool out_of_room = false;  ///< nothing was changed: test it again with a larger store
  BodyPair pair;
};

/// How one contact rubs and bounces during a step.
struct PairSurface {
  double friction = 0;
  double restitution = 0;
  double rolling_resistance = 0;
  Vec3 velocity;  ///< at which friction drags B over A

  friend bool operator==(const PairSurface&, const PairSurface&) = default;
};

/// What has been written since the last snapshot. Awake and changed bodies need no mark, nor their pairs and joints.
struct EditedSlots {
  IndexSet bodies, records, joints;
  bool free_lists = false;  ///< of bodies or joints
};

/// A begin event of this update or step.
struct RaisedBegin {
  std::uint32_t event = 0;  ///< its place in `events`
  std::uint32_t record = 0;
};

/// Buffers that hold nothing from one call to the next.
struct WorldScratch {
  std::vector<std::uint32_t> bodies;
  std::vector<std::uint32_t> records;
  std::vector<std::uint8_t> escaped;
  SharedList<PairOutcome> outcomes;
  std::vector<BodyPair> waiting_pairs;
  std::vector<BodyPair> movers_pairs;
  std::vector<RaisedBegin> begins;
  KnownPartners known_partners;
  SharedList<std::uint64_t> new_pairs;  ///< B in the high half, and A in the low
  std::vector<std::uint64_t> sorted_pairs;
  std::vector<std::uint32_t> bucket_places;
  SharedList<std::uint32_t> parted_records;
  IndexSet active_bodies;
  IndexSet marked_bodies;
  IndexSet marked_records;
  IndexSet marked_slots;
  std::vector<PairSurface> surfaces;  ///< by patch, for the contacts of this step that have one
  IndexSet refused_records;           ///< by this step's contact hook
  IndexSet awaited_records;           ///< left to this step's sweep, which stops the two as they touch
};

struct WorldData {
  WorldSettings settings;
  double impulse_duration = 0;  ///< the last step's, so that the next can scale its warm start
  PairFilter pair_filter;
  std::uint64_t filter_changes = 0;
  std::uint64_t joint_changes =
      0;  ///< counts the edits of joints and of their bodies' definitions, and never goes back

  // By body index.
  std::vector<ColdDefinition> definitions;
  std::vector<Collider> colliders;
  std::vector<BodyMass> masses;
  std::vector<Pose> poses;
  std::vector<Movement> movements;
  std::vector<BodyProxy> proxies;
  std::vector<Aabb> boxes;         ///< tight
  std::vector<Aabb> turned_boxes;  ///< the same as if at the origin, so that a move without a turn needs no shape
  std::vector<std::uint32_t> free_bodies;

  IndexSet awake;     ///< never a static body
  IndexSet asleep;    ///< the dynamic bodies that are not awake
  IndexSet move_set;  ///< they have left their fat boxes, or changed, so their neighbours are yet to be looked up
  IndexSet changed;   ///< since pairs were last updated
  IndexSet untested;  ///< changed before that, and not through the narrow phase since
  IndexSet jointed;   ///< they have joints, broken or not
  IndexSet locked;    ///< dynamic, with a locked axis
  IndexSet textured;  ///< their surfaces have more to them than one friction and one restitution
  IndexSet targeted;  ///< they have a target
  IndexSet aimed;     ///< and may not have come to rest there

  /// A free slot has no index in its handle, and the generation that it will give next.
  std::vector<JointState> joints;
  std::vector<std::uint32_t> free_joints;

  BodyIndex fixed_bodies;
  BodyIndex moving_bodies;

  PairTable pairs;
  std::vector<PairContacts> pair_contacts;  ///< by record
  std::vector<PoseCache> pose_caches;       ///< by record
  ContactStore patches;

  /// The pairs that the broad phase hands on. After `update`, this has every pair in which a body is awake, and perhaps
  /// others.
  std::vector<BodyPair> emitted;
  std::vector<ContactEvent> events;
  std::vector<ContactEvent> pending_events;
  std::vector<JointBreak> broken_joints;
  std::vector<BodyId> moved;
  std::size_t tested_count = 0;
  std::size_t reused_count = 0;

  std::shared_ptr<const SnapshotData> last_snapshot;  ///< taken or rolled back to
  EditedSlots edited;

  WorldScratch scratch;

  /// The solver's buffers. They are not saved, and a copy of the world starts without.
  std::shared_ptr<void> step_scratch;

  std::size_t body_slots() const { return proxies.size(); }
  bool is_probe(std::uint32_t body) const { return proxies[body].rank == PairRank::probe; }

  /// Whether contacts move the body.
  bool is_pushed(std::uint32_t body) const { return proxies[body].rank == PairRank::dynamic; }

  /// Where the world's `point` lies from the body's centre of mass.
  Vec3 lever_to(std::uint32_t body, const Vec3& point) const {
    return (point - poses[body].position) - rotate(poses[body].rotation, masses[body].centre);
  }

  auto patches_of(std::uint32_t record) const { return patches.chain(pair_contacts[record].first_patch); }

  /// The depth of a pair's deepest point at the last update, or 0 if that is more.
  double overlap_of(std::uint32_t record) const {
    double depth = 0;
    for (const std::uint32_t patch : patches_of(record)) {
      for (const PatchPoint& point : points_of(patches[patch])) depth = std::max(depth, point.depth);
    }
    return depth;
  }

  BodyId id_of(std::uint32_t body) const { return {body, proxies[body].generation}; }
  BodyIndex& index_of(std::uint32_t body) { return proxies[body].fixed ? fixed_bodies : moving_bodies; }

  bool contains(BodyId id) const {
    return id.index < proxies.size() && proxies[id.index].alive && proxies[id.index].generation == id.generation;
  }

  /// Points this far apart are kept, so that none can come to touch unseen while a pair's points are reused.
  double kept_gap() const { return std::max(settings.contact_margin, settings.reuse_distance); }

  /// The size that a body's margins go by. A point has none, and a body that is not dynamic leaves it to its partner.
  double scale_of(std::uint32_t body) const {
    return masses[body].mass > 0 && masses[body].radius > 0 ? masses[body].radius : Aabb::unbounded;
  }
  double scale_of(std::uint32_t a, std::uint32_t b) const { return std::min(scale_of(a), scale_of(b)); }

  /// `kept_gap` for bodies of this scale. Across a wider gap, a normal tells too little of where they will touch.
  double kept_gap(double scale) const { return std::min(kept_gap(), margin_share * scale); }

  /// The same for a slow body and a static one.
  double least_kept_gap(double scale) const { return std::min(kept_gap(scale), slow_margin_share * kept_gap()); }
  double reuse_distance(double scale) const { return std::min(settings.reuse_distance, reuse_share * scale); }

  /// Of the point of a body that is at the world's `point`.
  Vec3 velocity_at(std::uint32_t body, const Vec3& point) const {
    return movements[body].velocity + cross(movements[body].angular_velocity, lever_to(body, point));
  }
};

/// The sets that hold only living bodies.
auto body_sets(auto& world) {
  return std::array{&world.awake,   &world.asleep, &world.move_set, &world.changed,  &world.untested,
                    &world.jointed, &world.locked, &world.textured, &world.targeted, &world.aimed};
}

/// The error for a handle that `contains` denies.
Error unknown_body(BodyId id);

/// Wakes a dynamic body, or a kinematic one that has a velocity, and zeroes its `rest_time`.
void wake_body(WorldData& world, std::uint32_t body);

/// Also zeroes its velocities.
void sleep_body(WorldData& world, std::uint32_t body);

/// Call it after writing poses in place. A body that left its fat box gets one that leans toward where its velocity
/// takes it in the next few steps of `dt` seconds.
void note_moved(WorldData& world, std::span<const std::uint32_t> bodies, double dt, const Executor& executor);

/// Notes that the pair's patches, or its lack of any, hold where `b` is at `b_in_a`. An update near there reuses them.
inline void cache_pose(WorldData& world, std::uint32_t record, std::uint32_t b, const Pose& b_in_a) {
  world.pose_caches[record] = {to_world(b_in_a, world.masses[b].centre), b_in_a.rotation};
  world.pair_contacts[record].cache_valid = true;
}

/// Sees to it that `emitted` will have a pair for all that lies in `box` beside a body, once `find_swept_pairs` has
/// run.
void widen_fat_box(WorldData& world, std::uint32_t body, const Aabb& box, double dt);
void find_swept_pairs(WorldData& world, const Executor& executor);

/// A begin tells of the middle of the deepest points.
ContactEvent event_of(const WorldData& world, std::uint32_t record, ContactChange change);

/// Lists the event, and where it is, so that the step can give it its impulse.
void raise_begin(WorldData& world, std::uint32_t record, const ContactEvent& event);

/// Whether kinds, layers, masks and ignored pairs let two bodies be tested. Any thread may ask.
bool rules_allow(const WorldData& world, std::uint32_t a, std::uint32_t b);

/// The same and the user's pair filter, which may only be asked on the thread that updates the world.
bool may_collide(const WorldData& world, std::uint32_t a, std::uint32_t b);

}  // namespace impinge::detail
