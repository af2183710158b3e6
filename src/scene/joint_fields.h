#pragma once

#include <optional>
#include <string>

#include "impinge/world/state.h"
#include "scene/fields.h"

// The keys of a joint, in scenes and in saved worlds.

namespace impinge::detail {

/// A joint as a scene shows it.
struct SceneJoint {
  std::string name;
  JointDef def;
  std::optional<std::string> a, b;  ///< the names of its bodies
  JointReading reading;             ///< it is written, and not read
};

/// `describe_body` takes the keys "a" and "b".
void describe_joint(Fields& fields, JointDef& def, FunctionRef<void(const char*, BodyId&)> describe_body);

void describe_scene_joint(Fields& fields, SceneJoint& joint);

/// All of a joint that is not in its `JointDef`.
void describe_hidden_joint(Fields& fields, JointState& joint);

}  // namespace impinge::detail
