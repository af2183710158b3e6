#include <nlohmann/json.hpp>

#include "dynamics/worlds.h"
#include "impinge/scene/saved_world.h"
#include "impinge/scene/scene.h"

namespace impinge::testing {
namespace {

Scene linkages_after(int steps) {
  Scene scene = *read_scene(std::filesystem::path(IMPINGE_SOURCE_DIR) / "examples/scenes/linkages.json");
  EXPECT_TRUE(scene.warnings.empty());
  for (int i = 0; i < steps; ++i) EXPECT_TRUE(step(scene));
  return scene;
}

TEST(SceneJoints, ASceneAndASavedWorldContinueBitForBitBeforeAndAfterABreak) {
  const Scene whole = linkages_after(240);
  EXPECT_TRUE(whole.world.joint(whole.joint_names.at("thread"))->broken);
  for (const int steps : {0, 20, 200}) {
    const Scene half = linkages_after(steps);
    Scene scene = *scene_from_json(*to_json(half));
    EXPECT_TRUE(scene.warnings.empty());
    World world = *world_from_json(to_json(half.world));
    for (int i = steps; i < 240; ++i) ASSERT_TRUE(step(scene));
    run(world, 240 - steps);
    EXPECT_EQ(*to_json(scene), *to_json(whole));
    EXPECT_EQ(to_json(world), to_json(whole.world));
  }
}

TEST(SceneJoints, ASensorThatIsALinkContinuesBitForBit) {
  Scene whole = *scene_from_json(R"({"bodies": [
      {"name": "ground", "shape": {"type": "halfspace", "normal": [0, 0, 1]}, "motion": "static"},
      {"name": "eye", "shape": {"type": "sphere", "radius": 0.3}, "position": [0, 0, 2], "mass": 50, "sensor": true},
      {"name": "crate", "shape": {"type": "box", "half_extents": [0.3, 0.2, 0.25]}, "position": [0.4, 0, 0.5],
       "mass": 7, "velocity": [2, -2, -3]}],
    "joints": [{"name": "rail", "type": "slider", "a": "crate", "b": "eye", "anchor": [0.4, 0, 0.5]}]})");
  Scene broken_off = whole;
  for (int i = 0; i < 40; ++i) {
    if (i % 5 == 0) broken_off = *scene_from_json(*to_json(broken_off));
    ASSERT_TRUE(step(whole) && step(broken_off));
  }
  EXPECT_EQ(*to_json(broken_off), *to_json(whole));
}

TEST(SceneJoints, AnEditedRunKeepsItsPositionsAndWholeTurns) {
  const Scene before = linkages_after(200);
  nlohmann::json edited = nlohmann::json::parse(*to_json(before));
  EXPECT_GT(edited["joints"][1]["position"], 7);
  edited["joints"][1]["motor"]["speed"] = 0;
  const Scene after = *scene_from_json(edited.dump());
  EXPECT_EQ(after.warnings.size(), 1U);
  for (const char* name : {"flap's hinge", "shaft", "thread"}) {
    const JointReading was = *before.world.joint_reading(before.joint_names.at(name));
    const JointReading is = *after.world.joint_reading(after.joint_names.at(name));
    EXPECT_NEAR(is.position, was.position, 1e-9) << name;
    EXPECT_EQ(is.broken, was.broken);
  }
}

TEST(SceneJoints, EveryTypeAndBodySettingIsReadBackAsItWasWritten) {
  Scene scene;
  const BodyId ground = *scene.world.add({.shape = *Mesh::create(floor_triangles(1), {.surface_only = true}),
                                          .motion = BodyMotion::kinematic,
                                          .triangle_materials = *TriangleMaterials::create({{0.1, 0.2}, {}}, {1, 0}),
                                          .target = Pose{{0, 0, 0.01}}});
  const BodyId body = *scene.world.add({.pose = {{0, 0, 1}}, .shape = cube});
  for (const JointDef& def :
       {JointDef{.a = ground, .b = body, .break_torque = 3e9, .collide = true, .user_data = 5},
        JointDef{.type = JointType::slider, .b = body, .position = 0.5, .motor = JointMotor{1, 0.5, 2}},
        JointDef{.type = JointType::ball,
        .b = body,
        .axis_b = Vec3{0, 0.1, 1},
        .cone = 1,
        .twist = JointLimits{0, 1},
        .aim = {0.1, 0, 0}},
        JointDef{.type = JointType::wheel,
        .b = body,
        .axis_b = Vec3{0, 1, 0},
        .travel = 0.1,
        .steer = 0.2,
        .steering = JointMotor{}}}) {
    ASSERT_TRUE(scene.world.add_joint(def));
  }
  ASSERT_TRUE(scene.world.remove_joint(*scene.world.add_joint({.b = body})));
  const Result<Scene> again = scene_from_json(*to_json(scene));
  ASSERT_TRUE(again) << again.error().message;
  EXPECT_TRUE(again->warnings.empty());
  EXPECT_EQ(again->world.state().joints, scene.world.state().joints);
  EXPECT_EQ(to_json(again->world), to_json(scene.world));
  EXPECT_NEAR(again->world.joint(again->joint_names.at("joint 3"))->steer, 0.2, 1e-12);
}

TEST(SceneJoints, AFaultIsRefusedWithItsPlace) {
  const nlohmann::json start = nlohmann::json::parse(*to_json(linkages_after(0)));
  const std::tuple<const char*, nlohmann::json, const char*> cases[] = {
      {"/joints/0/b", "nobody", R"(joints[0] ("flap's hinge"): no body is named "nobody")"},
      {"/joints/0/b", nullptr, "joints[0].b: is missing"},
      {"/joints/0/type", "screw", "joints[0].type"},
      {"/joints/0/axis", {0, 0, 0}, "axis: must not be zero"},
      {"/joints/0/limits", {1, 0}, "limits: the lower is above the upper"},
      {"/joints/0/limits", {1}, "joints[0].limits"},
      {"/joints/1/name", "thread", "is used twice"},
      {"/bodies/1/lock", {"w"}, "bodies[1].lock"},
      {"/bodies/3/inertia", {1, 1, 5}, "inertia is impossible"},
      {"/bodies/3/inertia", {1, 1}, "bodies[3].inertia"},
      {"/state/joints/0/frame_a/rotation", {0, 0, 0, 0}, "state is damaged"},
  };
  for (const auto& [pointer, value, cause] : cases) {
    nlohmann::json document = start;
    document[nlohmann::json::json_pointer(pointer)] = value;
    const Result<Scene> scene = scene_from_json(document.dump());
    ASSERT_FALSE(scene) << pointer;
    EXPECT_NE(scene.error().message.find(cause), std::string::npos) << scene.error().message;
  }
}

}  // namespace
}  // namespace impinge::testing
