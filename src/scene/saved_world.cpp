#include "impinge/scene/saved_world.h"

#include <nlohmann/json.hpp>

#include "scene/joint_fields.h"
#include "scene/json_text.h"
#include "scene/world_fields.h"

namespace impinge {

using namespace detail;

namespace {

void describe_saved_world(Fields& fields, WorldState& world) {
  describe_format(fields, "impinge-world", 1);
  describe_settings(fields, world.settings);
  fields("has_pair_filter", world.has_pair_filter);
  fields.list("bodies", world.bodies, [](Fields& inner, BodyState& body) {
    describe_body(inner, body.def);
    describe_hidden_body(inner, body);
  });
  if (fields.wants("joints", !world.joints.empty())) {
    fields.list("joints", world.joints, [](Fields& inner, JointState& joint) {
      describe_joint(inner, joint.def, [&](const char* key, BodyId& id) { describe_id(inner, key, id); });
      describe_hidden_joint(inner, joint);
    });
  }
  describe_hidden_world(fields, world);
}

/// `damage` is the verdict of the digest. It is reported last, since any other check names the cause better.
Result<WorldState> read_saved_world(std::string_view text, Result<>& damage) {
  const auto read = [&](const JsonPlace& root) -> Result<WorldState> {
    if (!root.is_object()) return Error{"a saved world must be a JSON object"};
    Reading reading;
    Fields fields(root, reading, true);
    WorldState state;
    describe_saved_world(fields, state);
    damage = check_seal(root.value());
    return state;
  };
  return read_json(text, read, JsonPlace::RepeatedKeys::refused);
}

}  // namespace

std::string to_json(const WorldState& state) {
  nlohmann::ordered_json document;
  Fields fields(document);
  WorldState described = state;
  describe_saved_world(fields, described);
  seal(document);
  return to_lines(document);
}

Result<WorldState> world_state_from_json(std::string_view text) {
  Result<> damage;
  Result<WorldState> state = read_saved_world(text, damage);
  if (!damage) return damage.error();
  return state;
}

Result<World> world_from_json(std::string_view text, PairFilter filter) {
  Result<> damage;
  const Result<WorldState> state = read_saved_world(text, damage);
  if (!state) return state.error();
  Result<World> world = World::restore(*state, std::move(filter));
  if (world && !damage) return damage.error();
  return world;
}

}  // namespace impinge
