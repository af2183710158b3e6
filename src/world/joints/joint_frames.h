#pragma once

#include "base/rotation_vector.h"
#include "world/world_data.h"

// Between a joint's anchors and axes in the world, and its frames on its two bodies.

namespace impinge::detail {

/// A distance joint with nothing that would let its length change.
inline bool is_rod(const JointDef& def) {
  return def.type == JointType::distance && !def.limits && !def.motor && !def.spring;
}

/// `def` has passed `check_new_joint`.
JointState attach_joint(const WorldData& world, JointId id, const JointDef& def);

JointReading read_joint(const WorldData& world, const JointState& joint);

/// The definition that would attach the same joint as the bodies now stand.
JointDef present_definition(const WorldData& world, const JointState& joint);

/// A joint's frame in the world. `body` may be the default handle.
inline Pose frame_in_world(const WorldData& world, BodyId body, const Pose& frame) {
  return body == BodyId{} ? frame : world.poses[body.index] * frame;
}

}  // namespace impinge::detail
