#pragma once

#include <string>
#include <vector>

#include "impinge/scene/scene.h"
#include "scene/fields.h"
#include "scene/joint_fields.h"
#include "scene/json_text.h"

namespace impinge::detail {

/// A body as a scene shows it.
struct SceneBody {
  std::string name;
  BodyDef def;
  std::vector<std::string> ignore;
};

/// What a scene's file holds in place of the world.
struct SceneWorld {
  WorldSettings settings;
  std::vector<SceneBody> bodies;
  std::vector<SceneJoint> joints;
};

/// What a run leaves for the next, under the key "state".
struct SceneState {
  std::string bodies_digest;  ///< tells whether the bodies have been edited since
  WorldState world;
  std::vector<std::uint32_t> masses_from_density;  ///< places in "bodies", where the mass is written out all the same
};

/// Every key but "touching" and "state". It leaves the scene's world and body names alone.
void describe_scene(Fields& fields, Scene& scene, SceneWorld& world);

void describe_state(Fields& fields, SceneState& state);

/// Of all in a scene that the state depends on.
std::string bodies_digest_of(const nlohmann::ordered_json& document);

}  // namespace impinge::detail
