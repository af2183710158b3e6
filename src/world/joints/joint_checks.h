#pragma once

#include "world/world_data.h"

namespace impinge::detail {

/// Refuses a stale body, a joint of a body with itself, and any number or setting that its type cannot have.
Result<> check_joint(const WorldData& world, const JointDef& def);

/// The same for a joint that is to be attached as `def` says.
Result<> check_new_joint(const WorldData& world, const JointDef& def);

/// Also checks what a `JointDef` does not hold.
Result<> check_joint_state(const WorldData& world, const JointState& joint);

}  // namespace impinge::detail
