#include "impinge/scene/saved_character.h"
#include "impinge/scene/saved_world.h"
#include "impinge/scene/scene.h"
#include "support/executors.h"
#include "world/world_support.h"

namespace impinge::testing {
namespace {

constexpr const char* fairground = R"({
  "bodies": [{"name": "floor", "shape": {"type": "halfspace", "normal": [0, 0, 1]}, "motion": "static"},
    {"name": "table", "shape": {"type": "cylinder", "radius": 2, "half_length": 0.1}, "position": [3, 0, 0.1],
     "motion": "kinematic", "angular_velocity": [0, 0, 0.3]},
    {"name": "crate", "shape": {"type": "box", "half_extents": [0.3, 0.3, 0.3]}, "position": [3, 0, 0.5], "mass": 5}],
  "characters": [{"name": "ann", "walk": [2, 0, 0]}, {"name": "bo", "position": [3, 1.2, 1], "jump": 3, "height": 1.2}]})";

Scene run_scene(Scene scene, int steps, const Executor& executor = {}) {
  for (int i = 0; i < steps; ++i) EXPECT_TRUE(succeeds(step(scene, executor)));
  return scene;
}

TEST(CharacterScene, ContinuesBitForBitFromAnyStep) {
  const Scene start = *scene_from_json(fairground);
  EXPECT_TRUE(start.warnings.empty());
  Scene pieces = start;
  for (int i = 0; i < 12; ++i) pieces = *scene_from_json(*to_json(run_scene(pieces, 10, Backwards())));
  const Scene whole = run_scene(start, 120);
  EXPECT_EQ(*to_json(pieces), *to_json(whole));
  EXPECT_TRUE(pieces.warnings.empty());
  EXPECT_GT(whole.characters[0].character.position.x, 3);
  EXPECT_EQ(whole.characters[1].jump, 0);

  World world = *world_from_json(to_json(whole.world));
  const std::string saved = *to_json(whole.characters[1].character);
  EXPECT_TRUE(*character_from_json(saved) == whole.characters[1].character);
  EXPECT_TRUE(world.contains(character_from_json(saved)->ground->body));
  EXPECT_TRUE(fails_with(character_from_json(std::string(saved).replace(saved.find("1.2"), 3, "1.3")), "digest"));
}

TEST(CharacterScene, FaultsAreRefusedWithTheirPlace) {
  const auto with = [](const std::string& characters) {
    return scene_from_json(R"({"bodies": [{"name": "x", "shape": {"type": "sphere", "radius": 1}}], "characters": )" +
                           characters + "}");
  };
  EXPECT_TRUE(fails_with(with(R"([{"name": "a", "radius": -1}])"), "characters[0].radius: must be positive"));
  EXPECT_TRUE(fails_with(with(R"([{"name": "a"}, {"name": "a"}])"), "characters[1].name: \"a\" is used twice"));
  EXPECT_TRUE(fails_with(with(R"([{"name": "x"}])"), "not a kinematic capsule"));
  EXPECT_TRUE(fails_with(with(R"([{"name": "a", "jump": -1}])"), "characters[0].jump"));
  EXPECT_EQ(with(R"([{"name": "a", "speed": 1}])")->warnings.size(), 1U);
}

}  // namespace
}  // namespace impinge::testing
