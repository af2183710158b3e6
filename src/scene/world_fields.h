#pragma once

#include <string>

#include "impinge/world/state.h"
#include "scene/fields.h"

// The keys that scenes and saved worlds share.

namespace impinge::detail {

/// A `BodyId` or a `JointId`.
void describe_id(Fields& fields, const char* key, auto& id) { fields.indices(key, {&id.index, &id.generation}); }

void describe_pose(Fields& fields, Pose& pose);
void describe_settings(Fields& fields, WorldSettings& settings);
void describe_body(Fields& fields, BodyDef& body);

/// All of a body that is not in its `BodyDef`.
void describe_hidden_body(Fields& fields, BodyState& body);

/// All of a world but its settings, its bodies and its joints.
void describe_hidden_world(Fields& fields, WorldState& world);

/// Adds the key "digest" to an object that has been written.
void seal(nlohmann::ordered_json& object);

/// Refuses an object whose "digest" is not that of its other members.
Result<> check_seal(const nlohmann::ordered_json& object);

}  // namespace impinge::detail
