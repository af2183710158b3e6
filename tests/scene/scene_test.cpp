#include "impinge/scene/scene.h"

#include <nlohmann/json.hpp>
#include <set>

#include "dynamics/worlds.h"
#include "files/files.h"
#include "impinge/scene/saved_world.h"

namespace impinge::testing {

using namespace detail;

namespace {

const std::filesystem::path source_root = IMPINGE_SOURCE_DIR;

Scene after_steps(Scene scene, int steps) {
  for (int i = 0; i < steps; ++i) EXPECT_TRUE(step(scene));
  return scene;
}

Scene example_scene(const std::string& name) { return *read_scene(source_root / "examples/scenes" / (name + ".json")); }
std::string stored_file(const char* name) { return *read_file(source_root / "tests/scene/stored" / name); }

template <typename T>
std::string refusal_of(const Result<T>& result) {
  return result ? "accepted" : result.error().message;
}

std::string with_value(const std::string& text, const char* pointer, const nlohmann::json& value) {
  nlohmann::json document = nlohmann::json::parse(text);
  document[nlohmann::json::json_pointer(pointer)] = value;
  return document.dump();
}

TEST(Scene, ABodyNeedsOnlyANameAndAShape) {
  const Scene scene =
      *scene_from_json(R"({"bodies": [{"name": "a", "shape": {"type": "box", "half_extents": [1, 1, 1]}}]})");
  const nlohmann::json written = nlohmann::json::parse(*to_json(scene));
  EXPECT_EQ(scene.settings, StepSettings{});
  EXPECT_EQ(written["bodies"][0]["mass"], 8000);
  EXPECT_EQ(written["bodies"][0]["motion"], "dynamic");
  EXPECT_EQ(written["bodies"][0]["friction"], 0.5);
  EXPECT_TRUE(scene_from_json("{}"));
}

TEST(Scene, ASavedRunContinuesBitForBitEvenIfReformatted) {
  for (const char* name : {"stack", "sensor", "pile_up"}) {
    const std::string half = *to_json(after_steps(example_scene(name), 50));
    const Scene resumed = *scene_from_json(nlohmann::json::parse(half).dump(2));
    EXPECT_TRUE(resumed.warnings.empty());
    EXPECT_EQ(*to_json(resumed), half);
    EXPECT_EQ(*to_json(after_steps(resumed, 70)), *to_json(after_steps(example_scene(name), 120)));
  }
}

TEST(Scene, TheExamplesDoWhatTheyShow) {
  const Scene stack = after_steps(example_scene("stack"), 300);
  EXPECT_NEAR(position_of(stack.world, stack.body_names.at("box 5")).z, 4.5, 0.01);
  const Scene sensor = after_steps(example_scene("sensor"), 180);
  const auto beam = sensor.world.contacts(sensor.body_names.at("beam"), sensor.body_names.at("crate"));
  ASSERT_EQ(beam->contacts.size(), 1U);
  EXPECT_NEAR(beam->contacts[0].ray_distance, 2.55, 1e-3);
  const Scene race = after_steps(example_scene("pile_up"), 120);
  EXPECT_GT(race.vehicles[0].position.x, 31);
}

TEST(Scene, EditedBodiesStartAfreshWithAWarning) {
  const std::string asleep = *to_json(after_steps(example_scene("stack"), 300));
  const Scene scene = after_steps(*scene_from_json(with_value(asleep, "/bodies/1/position/0", 9)), 120);
  EXPECT_EQ(scene.warnings.size(), 1U);
  EXPECT_NEAR(position_of(scene.world, scene.body_names.at("box 5")).z, 3.5, 0.01);
  EXPECT_TRUE(scene_from_json(with_value(asleep, "/gravity/2", -1))->warnings.empty());
}

TEST(Scene, VehiclesKeepUpWhenABodyHasToBeStopped) {
  Scene scene;
  scene.settings.dt = 10;
  scene.vehicles = {{.forward_speed = 1}};
  ASSERT_TRUE(scene.world.add({.shape = cube, .velocity = {1e30, 0, 0}}));
  EXPECT_TRUE(refusal_of(step(scene)).starts_with("body 0 was stopped"));
  scene.settings.dt = -1;
  EXPECT_FALSE(step(scene));
  EXPECT_EQ(scene.steps_done, 1U);
  EXPECT_EQ(scene.vehicles[0].position.x, 10);
}

TEST(Scene, AMisspeltKeyIsNamed) {
  const Scene scene = *scene_from_json(R"({"vehicles": [{"name": "a", "headding": 1}]})");
  EXPECT_EQ(scene.warnings, std::vector<std::string>{R"(vehicles[0]: the key "headding" is unknown, and was ignored)"});
}

TEST(Scene, SoIsOneOfAShapeOrItsParts) {
  const Scene scene = *scene_from_json(R"({"bodies": [{"name": "a", "shape": {"type": "compound", "children": [
      {"shape": {"type": "sphere", "radius": 1, "sclae": 2}, "postion": [1, 0, 0]}]}}]})");
  ASSERT_EQ(scene.warnings.size(), 2U);
  EXPECT_TRUE(scene.warnings[0].starts_with(R"(bodies[0].shape.children[0].shape: the key "sclae")"));
  EXPECT_TRUE(scene.warnings[1].starts_with(R"(bodies[0].shape.children[0]: the key "postion")"));
}

TEST(Scene, BadInputIsRefusedWithItsPlaceAndCause) {
  const auto body = [](const std::string& keys) {
    return R"({"bodies": [{"name": "a", "shape": {"type": "sphere", "radius": 1})" + keys + "}]}";
  };
  const std::pair<std::string, std::string> cases[] = {
      {"", "line 1: not valid JSON"},
      {"{\n\"dt\": 1e999}", "line 2: not valid JSON: number overflow"},
      {R"({"dt": NaN, "substeps": 1})", R"(line 1: not valid JSON: invalid literal "NaN")"},
      {"[]", "a scene must be a JSON object"},
      {std::string(100000, '['), "nested more than"},
      {R"({"dt": 1, "dt": 2})", R"(the key "dt" occurs twice)"},
      {R"({"dt": 0})", "dt: must be positive"},
      {R"({"version": 2})", "reads version 1, not 2"},
      {R"({"format": "impinge-clash"})", R"(format: must be "impinge-scene")"},
      {R"({"bodies": {}})", "bodies: must be a list, not an object"},
      {R"({"bodies": [{"name": "a"}]})", "bodies[0].shape: is missing"},
      {R"({"bodies": [{"name": "a", "shape": {"type": "sphere", "radius": -1}}]})",
       "bodies[0].shape: the sphere's radius"},
      {body(R"(, "position": [1, 2])"), "bodies[0].position: must be a list of 3 numbers, not a list of 2"},
      {body(R"(, "velocity": [1, "2", 3])"), R"(bodies[0].velocity[1]: must be a number, not "2")"},
      {body(R"(, "motion": "fixed")"), "must be static, kinematic or dynamic"},
      {body(R"(, "mass": -1)"), R"(bodies[0] ("a"): )"},
      {body(R"(, "ignore": ["b"])"), R"(no body is named "b")"},
      {R"({"vehicles": [{"name": "a"}, {"name": "a"}]})", R"(vehicles[1].name: "a" is used twice)"},
      {R"({"vehicle_shape": {"radius": 0}})", "vehicle_shape.radius: must be positive"},
      {R"({"vehicle_restitution": 2})", "vehicle_restitution: must be from 0 to 1"},
  };
  for (const auto& [text, cause] : cases) {
    const std::string message = refusal_of(scene_from_json(text));
    EXPECT_NE(message.find(cause), std::string::npos) << message;
  }
}

TEST(Scene, AStoredFileOfVersionOneStillContinues) {
  const std::string text = stored_file("scene_1.json");
  const Scene scene = *scene_from_json(text);
  EXPECT_TRUE(scene.warnings.empty());
  EXPECT_EQ(scene.steps_done, 5U);
  EXPECT_EQ(scene.settings.dt, 0.02);
  EXPECT_EQ(scene.world.contacts().size(), 12U);
  std::set<std::size_t> kinds;
  for (const BodyId id : scene.world.bodies()) kinds.insert(scene.world.body(id)->shape.index());
  EXPECT_EQ(kinds.size(), 13U) << "it has every shape of its version";
  EXPECT_EQ(scene.world.body(scene.body_names.at("crate"))->user_data, 7U);
  EXPECT_EQ(scene.vehicles.at(1).heading, 0.3);
  EXPECT_NEAR(position_of(after_steps(scene, 60).world, scene.body_names.at("hat")).z, 0.8, 0.002);
  for (const char* pointer : {"/state/pairs/0/a", "/state/bodies/1/rest_time"}) {
    EXPECT_TRUE(refusal_of(scene_from_json(with_value(text, pointer, 77))).starts_with("state is damaged"));
  }
}

TEST(SavedWorld, ContinuesBitForBitWithItsHandlesAndEvents) {
  World world = heap(2, 4, 8);
  ASSERT_TRUE(world.add({.pose = {{0, 0, 6}}, .shape = cube, .user_data = 0xffffffffffffffff}));
  run(world, 70);
  const BodyId gone = world.body_at(5);
  ASSERT_TRUE(world.remove(gone) && world.set_ignored(world.body_at(6), world.body_at(7)));
  ASSERT_TRUE(world.add_force(world.body_at(8), {900, 0, 0}));
  World restored = *world_from_json(to_json(world));
  EXPECT_FALSE(restored.contains(gone));
  EXPECT_FALSE(world_from_json(with_value(to_json(world), "/bodies/20/user_data", 0xfffffffffffffffe)));
  for (int i = 0; i < 40; ++i) {
    run(world, 1);
    run(restored, 1);
    ASSERT_TRUE(
        std::equal(world.events().begin(), world.events().end(), restored.events().begin(), restored.events().end()));
  }
  EXPECT_EQ(*world.add({.shape = cube}), *restored.add({.shape = cube}));
  EXPECT_TRUE(to_json(world) == to_json(restored));
}

TEST(SavedWorld, AnUnknownMotionIsWrittenAsItIsAndThenRefused) {
  WorldState state;
  state.bodies.push_back({.def = {.motion = static_cast<BodyMotion>(200)}});
  EXPECT_EQ(refusal_of(world_state_from_json(to_json(state))),
            R"(bodies[0].motion: must be static, kinematic or dynamic, not "200")");
}

TEST(SavedWorld, NeedsItsPairFilterAgain) {
  World world;
  const PairFilter none = [](BodyId, BodyId) { return false; };
  world.set_pair_filter(none);
  EXPECT_FALSE(world_from_json(to_json(world)));
  EXPECT_TRUE(world_from_json(to_json(world), none));
}

TEST(SavedWorld, AStoredFileOfVersionOneIsReadAndAnyDamageToItRefused) {
  const std::string text = stored_file("world_1.json");
  World world = *world_from_json(text);
  EXPECT_EQ(world.contacts().size(), 3U);
  run(world, 1);
  ASSERT_EQ(world.events().size(), 1U);
  EXPECT_EQ(world.events()[0], (ContactEvent{ContactChange::end, {0, 0}, {2, 0}}));
  EXPECT_EQ(*world.add({.shape = cube}), (BodyId{2, 1}));
  EXPECT_EQ(refusal_of(world_from_json(with_value(text, "/bodies/1/torque", nullptr))), "bodies[1].torque: is missing");
  const nlohmann::json leaves = nlohmann::json::parse(text).flatten();
  Random random(1);
  for (auto leaf = leaves.begin(); leaf != leaves.end(); ++leaf) {
    const nlohmann::json wrong[] = {77, -1.5, 1e300, 4294967294U, "x"};
    EXPECT_FALSE(world_from_json(with_value(text, leaf.key().c_str(), wrong[random.integer(0, 4)]))) << leaf.key();
  }
  for (std::size_t size = 0; size + 2 < text.size(); size += 97) EXPECT_FALSE(world_from_json(text.substr(0, size)));
}

TEST(SceneEvents, AreWrittenByNameAndNotReadBack) {
  Scene scene = *scene_from_json(R"({"bodies": [
      {"name": "floor", "motion": "static", "shape": {"type": "halfspace", "normal": [0, 0, 1], "offset": 0}},
      {"name": "ball", "position": [0, 0, 1], "velocity": [0, 0, -2], "shape": {"type": "sphere", "radius": 1}}]})");
  ASSERT_TRUE(step(scene));
  ASSERT_EQ(scene.world.events().size(), 1U);
  const std::vector<SceneEvent> events{{scene.steps_done, scene.world.events()[0]}};
  const std::string text = *to_json(scene, events);
  for (const char* part : {"\"begin\"", "\"speed\"", "\"impulse\""})
    EXPECT_NE(text.find(part), std::string::npos) << part;
  const Scene again = *scene_from_json(text);
  EXPECT_TRUE(again.warnings.empty());
  EXPECT_EQ(*to_json(again), *to_json(scene));
}

}  // namespace
}  // namespace impinge::testing
