#include "scene/scene_fields.h"

#include <nlohmann/json.hpp>

#include "scene/vehicle_fields.h"
#include "scene/world_fields.h"

namespace impinge::detail {
namespace {

void describe_step_settings(Fields& fields, StepSettings& settings) {
  fields("dt", settings.dt);
  fields("gravity", settings.gravity);
  fields("substeps", settings.substeps);
  fields("max_push_speed", settings.max_push_speed);
  fields("bounce_speed", settings.bounce_speed);
  fields("sleep_speed", settings.sleep_speed);
  fields("sleep_time", settings.sleep_time);
  fields.check(validate(settings));
}

void describe_scene_body(Fields& fields, SceneBody& body) {
  fields.require("name");
  fields("name", body.name);
  describe_body(fields, body.def);
  fields("ignore", body.ignore);
}

}  // namespace

void describe_scene(Fields& fields, Scene& scene, SceneWorld& world) {
  describe_format(fields, "impinge-scene", 1);
  fields("steps_done", scene.steps_done);
  describe_step_settings(fields, scene.settings);
  describe_settings(fields, world.settings);
  fields.list("bodies", world.bodies, describe_scene_body);
  fields.list("joints", world.joints, describe_scene_joint);
  describe_vehicles(fields, scene);
}

void describe_state(Fields& fields, SceneState& state) {
  fields.require_all_keys();
  fields("bodies_digest", state.bodies_digest);
  fields.list("bodies", state.world.bodies, describe_hidden_body);
  fields("masses_from_density", state.masses_from_density);
  if (fields.wants("joints", !state.world.joints.empty()))
    fields.list("joints", state.world.joints, describe_hidden_joint);
  describe_hidden_world(fields, state.world);
  fields.ignore("digest");
}

std::string bodies_digest_of(const nlohmann::ordered_json& document) {
  nlohmann::ordered_json parts = nlohmann::ordered_json::array();
  for (const char* key : {"box_margin", "contact_margin", "reuse_distance", "bodies"}) {
    parts.push_back(document.contains(key) ? digest_of(document[key]) : "");
  }
  if (document.contains("joints") && !document["joints"].empty()) parts.push_back(digest_of(document["joints"]));
  return digest_of(parts);
}

}  // namespace impinge::detail
