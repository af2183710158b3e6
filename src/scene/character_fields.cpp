#include "scene/character_fields.h"

#include <nlohmann/json.hpp>
#include <set>

#include "base/ranges.h"
#include "impinge/scene/saved_character.h"
#include "scene/json_text.h"
#include "scene/world_fields.h"
#include "shape/checks.h"
#include "text/characters.h"

namespace impinge {

using namespace detail;

namespace {

/// A scene names a body, and a saved character gives its handle.
using DescribeBody = FunctionRef<void(Fields&, const char* key, BodyId&)>;

void describe_character(Fields& fields, Character& character, DescribeBody describe_body) {
  CharacterSettings& settings = character.settings;
  fields("position", character.position);
  fields("radius", settings.radius);
  fields("height", settings.height);
  fields("step_height", settings.step_height);
  fields("max_slope", settings.max_slope);
  fields("mass", settings.mass);
  fields("push_force", settings.push_force);
  fields("velocity", character.velocity);
  fields("facing", character.facing);
  fields.if_set("up", settings.up, [&](Vec3& up) { fields("up", up); });
  if (fields.wants("pushed", character.pushed != BodyId{})) describe_body(fields, "pushed", character.pushed);
  fields.if_set("ground", character.ground, [&](CharacterTouch& ground) {
    fields.object("ground", [&](Fields& inner) {
      inner.require_all_keys();
      describe_body(inner, "body", ground.body);
      inner("point", ground.point);
      inner("normal", ground.normal);
      inner.indices("feature", {&ground.feature.child, &ground.feature.triangle});
      inner("position", character.ground_pose.position);
      inner("rotation", character.ground_pose.rotation);
    });
  });
  fields.check(validate(character));
}

Result<> validate_orders(const SceneCharacter& entry) {
  if (!is_usable(entry.walk)) return Error{"walk: must be finite and within 1e30"};
  return validate_ranges({{"jump", entry.jump, Allowed::not_negative}});
}

void describe_scene_character(Fields& fields, SceneCharacter& entry, std::string& body, DescribeBody describe_body) {
  fields.require("name");
  fields("name", entry.name);
  if (fields.is_reading()) body = entry.name;
  fields("body", body);
  fields("walk", entry.walk);
  fields("jump", entry.jump);
  fields.check(validate_orders(entry));
  describe_character(fields, entry.character, describe_body);
}

void describe_saved_character(Fields& fields, Character& character) {
  const auto describe_handle = [](Fields& inner, const char* key, BodyId& id) {
    inner.indices(key, {&id.index, &id.generation});
  };
  describe_format(fields, "impinge-character", 1);
  describe_handle(fields, "body", character.body);
  describe_character(fields, character, describe_handle);
}

}  // namespace

Result<> detail::write_characters(Fields& fields, const Scene& scene,
                                  const std::map<std::uint32_t, std::string>& names) {
  if (scene.characters.empty()) return {};
  std::vector<SceneCharacter> entries = scene.characters;
  std::set<std::string> seen;
  std::set<BodyId> bodies;
  for (SceneCharacter& entry : entries) {
    Character& character = entry.character;
    const std::string place = "character " + quoted_excerpt(entry.name = repair_utf8(entry.name));
    if (!seen.insert(entry.name).second) return Error{place + ": the name is used twice"};
    if (!bodies.insert(character.body).second) return Error{place + ": its body is another character's"};
    if (const Result<> valid = validate_orders(entry); !valid) return within(place, valid.error());
    if (const Result<bool> valid = has_room(scene.world, character, scene.settings); !valid)
      return within(place, valid.error());
    if (character.ground && !scene.world.contains(character.ground->body)) character.ground.reset();
    if (!scene.world.contains(character.pushed)) character.pushed = {};
  }
  fields.list("characters", entries, [&](Fields& inner, SceneCharacter& entry) {
    std::string body = names.at(entry.character.body.index);
    describe_scene_character(inner, entry, body, [&](Fields& owner, const char* key, BodyId& id) {
      std::string name = names.at(id.index);
      owner(key, name);
    });
  });
  return {};
}

void detail::read_characters(Fields& fields, Scene& scene, bool continues) {
  const auto find_body = [&](Fields& owner, const char* key, BodyId& id) {
    std::string name;
    owner(key, name);
    const auto found = scene.body_names.find(name);
    id = continues && found != scene.body_names.end() ? found->second : BodyId{};
  };
  std::set<std::string> names;
  std::set<std::string> bodies;
  fields.list("characters", scene.characters, [&](Fields& inner, SceneCharacter& entry) {
    std::string body;
    describe_scene_character(inner, entry, body, find_body);
    Character& character = entry.character;
    if (character.ground && character.ground->body == BodyId{}) character.ground.reset();
    if (!names.insert(entry.name).second) inner.fail("name: " + quoted_excerpt(entry.name) + " is used twice");
    if (!bodies.insert(body).second) inner.fail("body: " + quoted_excerpt(body) + " is another character's");
    if (const auto given = scene.body_names.find(body); given != scene.body_names.end()) {
      const Result<BodyDef> def = scene.world.body(given->second);
      if (def->motion != BodyMotion::kinematic || !std::holds_alternative<Capsule>(def->shape)) {
        inner.fail("body: " + quoted_excerpt(body) + " is the name of a body that is not a kinematic capsule");
      }
      character.body = given->second;
      return;
    }
    const Result<Character> added = add_character(scene.world, character, scene.settings);
    if (!added) inner.fail("position: " + added.error().message);
    character = *added;
    scene.body_names[body] = character.body;
  });
}

Result<std::string> to_json(const Character& character) {
  if (const Result<> valid = validate(character); !valid) return valid.error();
  nlohmann::ordered_json document;
  Fields fields(document);
  Character described = character;
  describe_saved_character(fields, described);
  seal(document);
  return to_lines(document);
}

Result<Character> character_from_json(std::string_view text) {
  const auto read = [](const JsonPlace& root) -> Result<Character> {
    if (!root.is_object()) return Error{"a saved character must be a JSON object"};
    Reading reading;
    Fields fields(root, reading, true);
    Character character;
    describe_saved_character(fields, character);
    if (const Result<> sealed = check_seal(root.value()); !sealed) return sealed.error();
    return character;
  };
  return read_json(text, read, JsonPlace::RepeatedKeys::refused);
}

}  // namespace impinge
