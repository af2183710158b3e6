// A ragdoll is pushed from the top of a flight of stairs. The run is written as a page that plays it back.

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <string>

#include "impinge/page/playback.h"

using namespace impinge;

int main(int argc, char** argv) {
  Scene scene;
  World& world = scene.world;
  scene.body_names["floor"] = *world.add({.shape = HalfSpace{}, .motion = BodyMotion::fixed});
  for (int i = 0; i < 10; ++i) {
    const double half = 0.11 * (10 - i);
    scene.body_names["stair " + std::to_string(i)] = *world.add({.pose = {{0, -0.25 * i, half}},
                                                                 .shape = Box{{1.2, 0.125, half}},
                                                                 .motion = BodyMotion::fixed,
                                                                 .friction = 0.3});
  }

  // A capsule from one point to another, and a joint to its parent at the first. The feet are on the top stair.
  const Vec3 feet{0, 0, 2.2};
  const auto limb = [&](const std::string& name, BodyId parent, Vec3 from, Vec3 to, double radius, JointDef joint) {
    const Vec3 along = normalized(to - from);
    const Vec3 across = perpendicular(along);
    joint.a = parent;
    joint.b = scene.body_names[name] =
        *world.add({.pose = {feet + (from + to) / 2, Quat::from_matrix({across, cross(along, across), along})},
                    .shape = Capsule{radius, length(to - from) / 2 - radius}});
    joint.anchor = feet + from;
    if (joint.type == JointType::ball) joint.axis = along;
    if (parent != BodyId{}) scene.joint_names[name] = *world.add_joint(joint);
    return joint.b;
  };
  // A motor with no speed is friction in the joint.
  const JointMotor stiff{.max_force = 0.5};
  const auto ball = [&](double cone) {
    return JointDef{.type = JointType::ball, .motor = stiff, .cone = cone, .twist = JointLimits{-0.5, 0.5}};
  };
  const auto hinge = [&](const Vec3& axis) {
    return JointDef{.type = JointType::hinge, .axis = axis, .limits = JointLimits{0, 2.3}, .motor = stiff};
  };
  const BodyId hips = limb("hips", {}, {-0.18, 0, 1.02}, {0.18, 0, 1.02}, 0.12, {});
  const BodyId chest = limb("chest", hips, {0, 0, 1.14}, {0, 0, 1.54}, 0.14, ball(0.5));
  limb("head", chest, {0, 0, 1.54}, {0, 0, 1.8}, 0.1, ball(0.6));
  for (const double x : {-1.0, 1.0}) {
    const std::string side = x < 0 ? "left " : "right ";
    const BodyId arm = limb(side + "arm", chest, {0.16 * x, 0, 1.44}, {0.46 * x, 0, 1.44}, 0.055, ball(1.4));
    limb(side + "forearm", arm, {0.46 * x, 0, 1.44}, {0.82 * x, 0, 1.44}, 0.05, hinge({0, 0, -x}));
    const BodyId thigh = limb(side + "thigh", hips, {0.1 * x, 0, 0.94}, {0.1 * x, 0, 0.48}, 0.08, ball(1));
    limb(side + "shin", thigh, {0.1 * x, 0, 0.48}, {0.1 * x, 0, 0}, 0.06, hinge({1, 0, 0}));
  }
  if (!world.add_impulse(chest, {10, -90, 0})) return 1;

  constexpr int steps = 420;
  Playback playback("A ragdoll on stairs", scene, steps);
  double widest = 0;
  for (int frame = 1; frame <= steps; ++frame) {
    if (const auto stepped = step(scene); !stepped) return std::puts(stepped.error().message.c_str()), 1;
    playback.record(frame, scene);
    for (const auto& [name, joint] : scene.joint_names) widest = std::max(widest, world.joint_reading(joint)->gap);
  }

  const char* page = argc > 1 ? argv[1] : "ragdoll.html";
  if (!(std::ofstream(page) << *playback.to_html())) return std::printf("%s cannot be written\n", page), 1;
  std::printf("its hips lie %.1f m high, no joint opened by over %.1f mm, and %zu bodies are awake: see %s\n",
              world.pose(hips)->position.z, widest * 1000, world.counts().awake, page);
}
