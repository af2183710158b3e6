#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "impinge/world/contacts.h"
#include "impinge/world/joint.h"
#include "impinge/world/settings.h"

// Everything that decides a world's future, as plain data. `World::state` gives it and `World::restore` takes it back.

namespace impinge {

/// A point of contact, as it is carried from one update to the next.
struct PatchPoint {
  Vec3 local_a;               ///< on A, in A's frame
  Vec3 local_b;               ///< on B, in B's frame
  double depth = 0;           ///< at the last update; negative for a point that is only near
  double normal_impulse = 0;  ///< what the solver last left on it, in N s
  Feature feature_a;          ///< as in `Contact`
  Feature feature_b;          ///< as in `Contact`
  std::uint32_t id = 0;       ///< as in `Contact`
  std::uint32_t age = 0;      ///< as in `ContactHistory`

  /// Equal in every field.
  friend constexpr bool operator==(const PatchPoint&, const PatchPoint&) = default;
};

/// One to four points of contact with one normal.
struct ContactPatch {
  Vec3 normal;                       ///< unit, from A to B, in A's frame
  Vec3 friction_impulse;             ///< in the world frame
  double twist_impulse = 0;          ///< about the normal, in N m s
  double ray_distance = 0;           ///< if B is a ray
  bool starts_inside = false;        ///< if B is a ray
  std::uint32_t count = 0;           ///< how many of `points` are in use
  std::array<PatchPoint, 4> points;  ///< the first `count` of them
  Vec3 rolling_impulse;              ///< of rolling resistance, in N m s and the world frame

  /// Equal in every field.
  friend constexpr bool operator==(const ContactPatch&, const ContactPatch&) = default;
};

/// How B stood against A when their points were last found.
struct PoseCache {
  Vec3 centre;    ///< B's centre of mass in A's frame
  Quat rotation;  ///< the inverse of A's rotation, times B's

  /// Equal in every field.
  friend constexpr bool operator==(const PoseCache&, const PoseCache&) = default;
};

/// Two bodies whose fattened boxes overlap.
struct PairState {
  BodyPair pair;                      ///< the two, and their record
  bool touching = false;              ///< it has had a begin event and no end
  std::optional<PoseCache> cache;     ///< empty if their points must be found afresh
  std::vector<ContactPatch> patches;  ///< where they touch or nearly do

  /// Equal in every field.
  friend bool operator==(const PairState&, const PairState&) = default;
};

/// A living body.
struct BodyState {
  BodyId id;             ///< its handle
  BodyDef def;           ///< as `World::body` gives it
  Aabb fat_box;          ///< all zero for a half-space, whose box is unbounded
  Vec3 force;            ///< gathered for the next step, like `torque`
  Vec3 torque;           ///< about the centre of mass, in the world frame
  double rest_time = 0;  ///< seconds for which it has been slow enough to sleep

  bool in_move_set = false;  ///< its neighbours are yet to be looked up
  bool changed = false;      ///< since pairs were last updated
  bool untested = false;     ///< changed before that, and its contacts have not been updated since

  std::vector<std::uint32_t> ignored;  ///< the bodies of higher index that it ignores, in rising order
};

/// A living joint.
struct JointState {
  JointId id;    ///< its handle
  JointDef def;  ///< as `World::joint` gives it. Its anchors, axes and positions follow from the fields below

  Pose frame_a;      ///< the anchor on A, in A's frame, with z along the axis
  Pose frame_b;      ///< likewise on B. At position 0 the two coincide, but for a distance joint and a wheel's axle
  double held = 0;   ///< a rigid distance joint's length, or the cosine between a wheel's axes
  double angle = 0;  ///< a hinge's or a wheel's position after the last step, which tells its whole turns

  Vec3 force;   ///< as in `JointReading`
  Vec3 torque;  ///< likewise
  /// What the solver last left on each of its rows, in N or N m.
  std::array<double, 11> row_forces{};

  /// Equal in every field.
  friend constexpr bool operator==(const JointState&, const JointState&) = default;
};

/// A whole world.
struct WorldState {
  WorldSettings settings;        ///< as it was created with
  double impulse_duration = 0;   ///< the seconds over which the patches' impulses acted; 0 before the first step
  bool has_pair_filter = false;  ///< a callback cannot be saved, so it must be given again

  std::vector<BodyState> bodies;             ///< by rising index
  std::vector<BodyId> free_bodies;           ///< the handles that `add` will give, from the back
  std::vector<PairState> pairs;              ///< by rising record
  std::vector<std::uint32_t> free_records;   ///< likewise reused from the back
  std::vector<ContactEvent> pending_events;  ///< the ends that the next update will report

  std::vector<JointState> joints;    ///< by rising index
  std::vector<JointId> free_joints;  ///< the handles that `add_joint` will give, from the back
};

}  // namespace impinge
