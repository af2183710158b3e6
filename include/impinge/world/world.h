#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "impinge/base/executor.h"
#include "impinge/base/result.h"
#include "impinge/shape/mass.h"
#include "impinge/world/body.h"
#include "impinge/world/contacts.h"
#include "impinge/world/joint.h"
#include "impinge/world/queries.h"
#include "impinge/world/settings.h"
#include "impinge/world/snapshot.h"
#include "impinge/world/state.h"

namespace impinge {

namespace detail {
struct WorldData;
}

/// Whether two bodies are to be tested, asked in the order of `BodyPair` and on the thread that updates the world. The
/// answer is remembered, so it must stay the same until `World::refilter`. It must not change the world.
using PairFilter = std::function<bool(BodyId a, BodyId b)>;

/// How much a world holds, and how much work its last update was.
struct WorldCounts {
  std::size_t bodies = 0;      ///< living ones
  std::size_t awake = 0;       ///< those of them that are awake
  std::size_t move_set = 0;    ///< bodies whose neighbours the next update will look up
  std::size_t pairs = 0;       ///< live pair records
  std::size_t pair_slots = 0;  ///< live and free ones
  std::size_t tested = 0;      ///< pairs whose points the last update found afresh
  std::size_t reused = 0;      ///< pairs whose points it carried along
  std::size_t joints = 0;      ///< living ones, broken or not
};

/// How fast a body moves, in the world frame.
struct BodyVelocity {
  Vec3 linear;   ///< m/s, of its centre of mass
  Vec3 angular;  ///< rad/s
};

/// Bodies, and what touches what among them from one frame to the next. The cost of an update follows what changed.
///
/// Any number of threads may use the const functions at once; the others need the world to themselves. A function that
/// fails changes nothing. The same calls give the same bits, whatever the executor.
class World {
 public:
  /// An empty world with the default settings.
  World();
  /// An empty world. Fails for a setting that is negative or not finite.
  static Result<World> create(const WorldSettings& settings);

  /// A copy is independent, and continues with the same bits. A world that was moved from may only be assigned to.
  World(const World& other);
  /// Takes over the bodies and their handles.
  World(World&& other) noexcept;
  /// Replaces the whole world.
  World& operator=(World other) noexcept;
  ~World();

  /// The settings that it was created with.
  const WorldSettings& settings() const;
  /// Its size, and the work of the last update.
  WorldCounts counts() const;

  // Bodies. A change wakes the body, and the dynamic bodies that lean on it.

  /// Fails for a shape, pose or number that is not valid, a static body with a velocity, a dynamic half-space or height
  /// field, a dynamic shape with neither volume nor mass, or an endless ray.
  Result<BodyId> add(const BodyDef& def);

  /// The next update reports the end of its contacts. Its joints go with it.
  Result<> remove(BodyId id);

  /// Whether the handle names a living body of this world.
  bool contains(BodyId id) const;

  /// The living bodies, by rising index.
  std::vector<BodyId> bodies() const;

  /// The living body with this index, or else the default handle.
  BodyId body_at(std::uint32_t index) const;

  /// A copy of the body as it is now. Like all that take a handle, it fails for a stale one.
  Result<BodyDef> body(BodyId id) const;
  /// Where the body stands.
  Result<Pose> pose(BodyId id) const;
  /// How fast it moves.
  Result<BodyVelocity> velocity(BodyId id) const;
  /// How fast the point of it moves that is at the world's `point`.
  Result<Vec3> velocity_at(BodyId id, const Vec3& point) const;

  /// The tight world box around the body.
  Result<Aabb> bounds(BodyId id) const;

  /// Fails for a body that is not dynamic.
  Result<MassProperties> mass_properties(BodyId id) const;

  /// Changes anything about a body: read it with `body`, edit, and write it back. A change of `motion`, or of being a
  /// sensor or a ray, ends its contacts and begins them anew.
  Result<> set_body(BodyId id, const BodyDef& def);

  /// Puts the body there at once, whatever is in the way. Its velocity stays.
  Result<> set_pose(BodyId id, const Pose& pose);
  /// Sets `BodyDef::target`: a kinematic body goes there during the next step, and pushes and carries what it meets.
  /// `set_pose` and `set_velocity` take the target away.
  Result<> move_to(BodyId id, const Pose& target);
  /// Replaces the shape, and derives the inertia anew.
  Result<> set_shape(BodyId id, const Shape& shape);
  /// In m/s and rad/s, in the world frame. Fails for a static body, unless both are zero.
  Result<> set_velocity(BodyId id, const Vec3& velocity, const Vec3& angular_velocity = {});

  /// Putting a body to sleep stops it.
  Result<> set_awake(BodyId id, bool awake);

  /// For dynamic bodies, in the world frame. Forces and torques act during the next step, impulses at once. Without a
  /// point, they act at the centre of mass.
  Result<> add_force(BodyId id, const Vec3& force, const std::optional<Vec3>& point = {});
  /// In N m, during the next step.
  Result<> add_torque(BodyId id, const Vec3& torque);
  /// In N s. It changes the velocities at once.
  Result<> add_impulse(BodyId id, const Vec3& impulse, const std::optional<Vec3>& point = {});

  // Joints. A change wakes their bodies.

  /// Fails for a stale body, two that cannot move, an axis of no length, crossed limits, a number that is out of its
  /// range, or a setting that this type does not take.
  Result<JointId> add_joint(const JointDef& def);
  /// Its bodies collide again.
  Result<> remove_joint(JointId id);

  /// Whether the handle names a living joint of this world.
  bool contains_joint(JointId id) const;
  /// The living joints, by rising index.
  std::vector<JointId> joints() const;
  /// Those of one body.
  Result<std::vector<JointId>> joints(BodyId id) const;

  /// A copy of the joint, with its anchors, axes and positions as they are now.
  Result<JointDef> joint(JointId id) const;
  /// Its position, speed and forces. It allocates nothing.
  Result<JointReading> joint_reading(JointId id) const;

  /// Takes all from `limits` on. The joint stays where it is attached; its type and bodies must be the same.
  Result<> set_joint(JointId id, const JointDef& def);
  /// Replaces the motor alone.
  Result<> set_motor(JointId id, const std::optional<JointMotor>& motor);

  // Which pairs are tested. Each takes effect at the next update.

  /// Sets `BodyDef::layers` and `BodyDef::mask`.
  Result<> set_layers(BodyId id, std::uint32_t layers, std::uint32_t mask);
  /// Keeps two bodies from being tested against each other, or lets them be again.
  Result<> set_ignored(BodyId a, BodyId b, bool ignored = true);

  /// An empty function removes the filter.
  void set_pair_filter(PairFilter filter);

  /// Has the pair filter asked again about this body.
  Result<> refilter(BodyId id);

  // Frames.

  /// Brings pairs, contacts and events up to date. It allocates only when the world outgrows its buffers.
  void update(const Executor& executor = {});

  /// Updates `pairs()` alone, for a narrow phase of your own. Contacts and events wait for the next `update`.
  void update_pairs(const Executor& executor = {});

  /// From the last update: the pairs whose fattened boxes overlap and in which a body is awake or had changed, by
  /// rising record.
  std::span<const BodyPair> pairs() const;

  /// From the last `update`, in order. They stay valid until the next.
  std::span<const ContactEvent> events() const;

  /// The joints that broke in the last step, by rising index. Like the next, the list lasts until an update.
  std::span<const JointBreak> broken_joints() const;

  /// The bodies that the last step moved, by rising index, with those that then fell asleep.
  std::span<const BodyId> moved() const;

  /// What the last `update` found, sleeping bodies included. Points move with their bodies until the next.
  std::vector<BodyContacts> contacts() const;

  /// The same for one body, which is `a` in each.
  Result<std::vector<BodyContacts>> contacts(BodyId id) const;

  /// The same for one pair, in the order given. It holds no contact if they do not touch.
  Result<BodyContacts> contacts(BodyId a, BodyId b) const;

  /// Visits the points that `contacts()` would list, in the same order, and allocates nothing.
  void for_each_contact(FunctionRef<void(const TouchingPoint&)> visit) const;

  /// The same for one body, which is `a` in each. The order of its partners is the same in every run.
  Result<> for_each_contact(BodyId id, FunctionRef<void(const TouchingPoint&)> visit) const;

  // Queries see the bodies where they are now, with no update needed. A tie goes to the lowest index.

  /// The nearest hit.
  Result<BodyRayHit> cast_ray(const Ray& ray, const QueryFilter& filter = {}) const;

  /// The quickest way to learn whether anything is in the way. Which body it names is not specified.
  Result<BodyRayHit> cast_ray_any(const Ray& ray, const QueryFilter& filter = {}) const;

  /// The first hit on each body, nearest first.
  Result<std::vector<BodyRayHit>> cast_ray_all(const Ray& ray, const QueryFilter& filter = {}) const;

  /// The first body that `shape` meets as it moves by `translation`. What it rests on, or is sunk in by no more than a
  /// body at rest may be, stops it only if it moves into that; so a shape on a floor of tiles sees the wall ahead.
  Result<BodyCastHit> cast_shape(const Shape& shape, const Pose& pose, const Vec3& translation,
                                 const QueryFilter& filter = {}) const;

  /// The first hit on each body, earliest first, as if the others were not in the way.
  Result<std::vector<BodyCastHit>> cast_shape_all(const Shape& shape, const Pose& pose, const Vec3& translation,
                                                  const QueryFilter& filter = {}) const;

  /// The bodies that share a point with `shape`, by rising index.
  Result<std::vector<BodyId>> overlapping(const Shape& shape, const Pose& pose, const QueryFilter& filter = {}) const;

  /// The body nearest `shape` within `max_distance`, or the deepest of those it overlaps. `Sphere{0}` is a point.
  Result<std::optional<NearestBody>> nearest_body(const Shape& shape, const Pose& pose,
                                                  double max_distance = Aabb::unbounded,
                                                  const QueryFilter& filter = {}) const;

  // Saving.

  /// Everything that decides the world's future, as plain data.
  WorldState state() const;

  /// A world that continues bit for bit as the saved one would; `pairs()` and `events()` are empty until it is updated.
  /// Refuses a state that is out of range or contradicts itself, naming the cause.
  static Result<World> restore(const WorldState& state, PairFilter filter = {});

  /// The world as it is, at a cost that follows what changed since the last snapshot or roll-back.
  WorldSnapshot snapshot();

  /// Makes the world continue bit for bit as it did from `snapshot`, at a cost that follows what differs. Snapshots can
  /// be used in any order, and many times. Handles given out since then will be given out again. The pair filter stays,
  /// and the lists of the last update are empty.
  void roll_back(const WorldSnapshot& snapshot);

  /// Checks every structure against the others. It is slow, and meant for tests.
  Result<> validate() const;

  /// For the library's own use.
  detail::WorldData& data() { return *data_; }
  /// For the library's own use.
  const detail::WorldData& data() const { return *data_; }

 private:
  std::unique_ptr<detail::WorldData> data_;
};

}  // namespace impinge
