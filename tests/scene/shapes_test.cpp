// Point clouds, scales and tracks in a scene.

#include <filesystem>

#include "impinge/scene/scene.h"
#include "world/world_support.h"

namespace impinge::testing {
namespace {

/// Saves and reads the scene halfway, and expects that to change nothing.
Scene run_with_a_break(const Scene& start, int steps) {
  Scene whole = start;
  Scene halves = start;
  for (int i = 0; i < steps; ++i) {
    if (i == steps / 2) halves = *scene_from_json(*to_json(halves));
    EXPECT_TRUE(succeeds(step(whole)) && succeeds(step(halves)));
  }
  EXPECT_EQ(*to_json(whole), *to_json(halves));
  EXPECT_TRUE(halves.warnings.empty());
  return halves;
}

TEST(SceneShapes, BodiesComeToRestOnCloudsAndScaledMeshesHoweverFast) {
  std::string points = "[0, 0, 0]";
  for (int i = 0; i < 21 * 21; ++i) {
    const int row = i / 21;
    points += ", [" + std::to_string(0.05 * (i % 21 - 10)) + ", " + std::to_string(0.05 * (row - 10)) + ", 0]";
  }
  const std::string wedge = R"({"type": "mesh", "vertices": [[-1, -1, 0], [2, -1, 0], [-1, 2, 0], [0, 0, -1]],
      "triangles": [[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]], "scale": )";
  const Scene scene = run_with_a_break(*scene_from_json(R"({"bodies": [
      {"name": "scan", "motion": "static", "shape": {"type": "points", "radius": 0.04, "points": [)" +
                                                        points + R"(]}},
      {"name": "crate", "position": [0, 0, 1], "velocity": [0, 0, -80],
       "shape": {"type": "box", "half_extents": [1, 1, 1], "scale": 0.2}},
      {"name": "rock", "motion": "static", "position": [9, 0, 0], "shape": )" +
                                                        wedge + R"([-3, 4, 0.01]}},
      {"name": "chip", "position": [9, 0, 0.1], "shape": )" +
                                                        wedge + R"([0.2, 0.3, -0.1]}},
      {"name": "ball", "position": [10, 1, 1], "velocity": [0, 0, -80], "shape": {"type": "sphere", "radius": 0.1}},
      {"name": "grit", "position": [9, -2, 0.5], "velocity": [0, 0, -40],
       "shape": {"type": "points", "radius": 0.05, "points": [[0.1, 0, 0], [-0.1, 0.1, 0], [-0.1, -0.1, 0]]}}]})"),
                                       120);
  const auto body = [&](const char* name) { return *scene.world.body(scene.body_names.at(name)); };
  for (const auto& [name, height] : {std::pair{"crate", 0.24}, {"chip", 0.0}, {"ball", 0.1}, {"grit", 0.05}}) {
    EXPECT_NEAR(body(name).pose.position.z, height, 0.002) << name;
  }
  const auto original = [&](const char* name) {
    return &std::get<Mesh>(std::get<Scaled>(body(name).shape).shape()).data();
  };
  EXPECT_EQ(original("rock"), original("chip"));
}

TEST(SceneShapes, ATrackContinuesBitForBit) {
  const Scene scene =
      run_with_a_break(*read_scene(std::filesystem::path(IMPINGE_SOURCE_DIR) / "examples/scenes/chicane.json"), 240);
  EXPECT_EQ(scene.vehicles[0].mass, 9000);
  EXPECT_EQ(scene.vehicle_options.barriers.polylines().size(), 2U);
  for (const vehicle::Body& car : scene.vehicles) EXPECT_LT(std::abs(car.position.y), 5);
}

TEST(SceneShapes, FaultsAreRefusedWithTheirPlace) {
  const auto with_shape = [](const std::string& shape) {
    return scene_from_json(R"({"bodies": [{"name": "x", "shape": )" + shape + "}]}");
  };
  EXPECT_TRUE(
      fails_with(with_shape(R"({"type": "sphere", "radius": 1, "scale": 0})"), "bodies[0].shape: the scale is zero"));
  EXPECT_TRUE(fails_with(with_shape(R"({"type": "points", "points": [[0, 0, 0]]})"), "bodies[0].shape.radius"));
  EXPECT_TRUE(fails_with(with_shape(R"({"type": "heightfield", "heights": [[0, 0], [0, 0]], "scale": 2})"),
                         "cannot be dynamic"));
  EXPECT_TRUE(fails_with(scene_from_json(R"({"barriers": [[[0, 0], [1]]]})"), "barriers[0][1]"));
  EXPECT_TRUE(fails_with(scene_from_json(R"({"barriers": 3})"), "barriers"));
  EXPECT_TRUE(fails_with(scene_from_json(R"({"vehicles": [{"name": "a", "mass": 0}]})"), "vehicles[0].mass"));
}

}  // namespace
}  // namespace impinge::testing
