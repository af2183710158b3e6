#include <nlohmann/json.hpp>
#include <set>

#include "files/files.h"
#include "impinge/scene/scene.h"
#include "scene/character_fields.h"
#include "scene/scene_fields.h"
#include "scene/world_fields.h"
#include "text/characters.h"

namespace impinge {

using namespace detail;

namespace {

Error at_body(std::size_t index, const SceneBody& body, const std::string& message) {
  return {"bodies[" + std::to_string(index) + "] (" + quoted_excerpt(body.name) + "): " + message};
}

Error at_joint(std::size_t index, const SceneJoint& joint, const std::string& message) {
  return {"joints[" + std::to_string(index) + "] (" + quoted_excerpt(joint.name) + "): " + message};
}

Result<> find_joined_bodies(const Scene& scene, std::vector<SceneJoint>& joints) {
  for (std::size_t i = 0; i < joints.size(); ++i) {
    SceneJoint& joint = joints[i];
    for (const auto& [name, id] : {std::tie(joint.a, joint.def.a), std::tie(joint.b, joint.def.b)}) {
      if (!name) continue;
      const auto body = scene.body_names.find(*name);
      if (body == scene.body_names.end()) return at_joint(i, joint, "no body is named " + quoted_excerpt(*name));
      id = body->second;
    }
  }
  return {};
}

/// A scene shows a mass of 0 for a body that is not dynamic.
void drop_unused_mass(BodyDef& def) {
  if (def.motion != BodyMotion::dynamic && def.mass == 0.0) def.mass.reset();
}

Result<> build_world(Scene& scene, SceneWorld& given, bool wake_all) {
  Result<World> world = World::create(given.settings);
  if (!world) return world.error();
  scene.world = *std::move(world);
  for (std::size_t i = 0; i < given.bodies.size(); ++i) {
    BodyDef& def = given.bodies[i].def;
    def.awake |= wake_all;
    const Result<BodyId> id = scene.world.add(def);
    if (!id) return at_body(i, given.bodies[i], id.error().message);
    scene.body_names[given.bodies[i].name] = *id;
  }
  for (std::size_t i = 0; i < given.bodies.size(); ++i) {
    const SceneBody& body = given.bodies[i];
    for (const std::string& name : body.ignore) {
      const auto other = scene.body_names.find(name);
      if (other == scene.body_names.end()) return at_body(i, body, "ignore: no body is named " + quoted_excerpt(name));
      const Result<> set = scene.world.set_ignored(scene.body_names[body.name], other->second);
      if (!set) return at_body(i, body, "ignore: " + set.error().message);
    }
  }
  if (Result<> found = find_joined_bodies(scene, given.joints); !found) return found;
  for (std::size_t i = 0; i < given.joints.size(); ++i) {
    const Result<JointId> id = scene.world.add_joint(given.joints[i].def);
    if (!id) return at_joint(i, given.joints[i], id.error().message);
    scene.joint_names[given.joints[i].name] = *id;
  }
  return {};
}

Result<> restore_world(Scene& scene, SceneWorld& given, SceneState& state) {
  std::vector<BodyState>& bodies = state.world.bodies;
  if (bodies.size() != given.bodies.size()) return Error{"it has another number of bodies than the scene"};
  state.world.settings = given.settings;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    bodies[i].def = given.bodies[i].def;
    scene.body_names[given.bodies[i].name] = bodies[i].id;
  }
  for (const std::uint32_t place : state.masses_from_density) {
    if (place >= bodies.size()) return Error{"masses_from_density: " + std::to_string(place) + " is out of range"};
    bodies[place].def.mass.reset();
  }
  std::vector<JointState>& joints = state.world.joints;
  if (joints.size() != given.joints.size()) return Error{"it has another number of joints than the scene"};
  if (Result<> found = find_joined_bodies(scene, given.joints); !found) return found;
  for (std::size_t i = 0; i < joints.size(); ++i) {
    joints[i].def = given.joints[i].def;
    scene.joint_names[given.joints[i].name] = joints[i].id;
  }
  Result<World> world = World::restore(state.world);
  if (!world) return world.error();
  scene.world = *std::move(world);
  return {};
}

Result<> check_names(const char* key, const std::vector<std::string>& names) {
  std::set<std::string_view> seen;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (seen.insert(names[i]).second) continue;
    return Error{key + ('[' + std::to_string(i) + "].name: ") + quoted_excerpt(names[i]) + " is used twice"};
  }
  return {};
}

/// Continues from the saved state if there is one and the bodies are as they were, and otherwise starts afresh.
Result<> make_world(Scene& scene, SceneWorld& given, std::optional<SceneState>& state,
                    const nlohmann::ordered_json& document) {
  for (SceneBody& body : given.bodies) drop_unused_mass(body.def);
  if (!state) return build_world(scene, given, false);
  const bool edited = state->bodies_digest != bodies_digest_of(document);
  Result<> sound = edited ? Result<>{} : restore_world(scene, given, *state);
  if (sound) sound = check_seal(document["state"]);
  if (!sound) return Error{"state is damaged (delete it to start afresh): " + sound.error().message};
  if (!edited) return {};
  scene.warnings.emplace_back(
      "the bodies were edited after the state was saved, so all wake and contacts start afresh");
  return build_world(scene, given, true);
}

Result<Scene> scene_at(const JsonPlace& root, const std::filesystem::path& folder) {
  if (!root.is_object()) return Error{"a scene must be a JSON object"};
  Scene scene;
  SceneWorld given;
  std::optional<SceneState> state;
  Reading reading{.folder = folder};
  Fields fields(root, reading, false);
  describe_scene(fields, scene, given);
  fields.ignore("characters");
  fields.ignore("touching");
  fields.ignore("events");
  fields.ignore("breaks");
  fields.object("state", [&](Fields& inner) { describe_state(inner, state.emplace()); });
  fields.warn_of_unknown_keys();

  std::vector<std::string> names;
  names.reserve(given.bodies.size());
  for (const SceneBody& body : given.bodies) names.push_back(body.name);
  fields.check(check_names("bodies", names));
  names.clear();
  for (const SceneJoint& joint : given.joints) names.push_back(joint.name);
  fields.check(check_names("joints", names));
  fields.check(check_names("vehicles", scene.vehicle_names));

  if (const Result<> made = make_world(scene, given, state, root.value()); !made) return made.error();
  // So far, only a state that was set aside has given a warning.
  read_characters(fields, scene, state && scene.warnings.empty());
  scene.warnings.insert(scene.warnings.begin(), reading.warnings.begin(), reading.warnings.end());
  return scene;
}

}  // namespace

Result<Scene> scene_from_json(std::string_view text, const std::filesystem::path& folder) {
  return read_json(
      text, [&](const JsonPlace& root) { return scene_at(root, folder); }, JsonPlace::RepeatedKeys::refused);
}

Result<Scene> read_scene(const std::filesystem::path& path) {
  const Result<std::string> text = read_text_file(path);
  if (!text) return text.error();
  Result<Scene> scene = scene_from_json(*text, path.parent_path());
  if (!scene) return in_file(path, scene.error());
  return scene;
}

}  // namespace impinge
