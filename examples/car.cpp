// A car on four wheel joints drives over hills, turns, and brakes. The run is written as a page that plays it back.

#include <cmath>
#include <cstdio>
#include <fstream>
#include <numbers>
#include <string>
#include <vector>

#include "impinge/page/playback.h"

using namespace impinge;

int main(int argc, char** argv) {
  Scene scene;
  World& world = scene.world;
  HeightGrid hills{.columns = 101, .rows = 101};
  for (int i = 0; i < 101 * 101; ++i) {
    const int row = i / 101;
    const double x = i % 101 - 10;
    const double y = row - 30;
    hills.heights.push_back(0.9 * std::sin(x / 7) * std::sin(y / 6 + 1) + 0.06 * std::sin(1.3 * x) * std::cos(y));
  }
  scene.body_names["hills"] = *world.add(
      {.pose = {{-10, -30, 0}}, .shape = *HeightField::create(hills), .motion = BodyMotion::fixed, .friction = 1});

  const Shape body = *Compound::create({{Box{{2, 0.7, 0.2}}}, {Box{{0.9, 0.65, 0.25}}, {{-0.3, 0, 0.45}}}});
  const BodyId car = scene.body_names["car"] =
      *world.add({.pose = {{0, 0, 1.1}}, .shape = body, .mass = 1200, .centre_of_mass = Vec3{0, 0, -0.1}});
  std::vector<JointId> wheels;
  for (const Vec3& hub : {Vec3{1.4, 0.9, 0.7}, Vec3{1.4, -0.9, 0.7}, Vec3{-1.4, 0.9, 0.7}, Vec3{-1.4, -0.9, 0.7}}) {
    const std::string name = std::string(hub.x > 0 ? "front " : "rear ") + (hub.y > 0 ? "left" : "right");
    const BodyId tyre = scene.body_names[name] =
        *world.add({.pose = {hub, Quat::from_axis_angle({1, 0, 0}, std::numbers::pi / 2)},
                    .shape = Cylinder{0.38, 0.12},
                    .mass = 25,
                    .friction = 1});
    wheels.push_back(scene.joint_names[name] =
                         *world.add_joint({.type = JointType::wheel,
                                           .a = car,
                                           .b = tyre,
                                           .anchor = hub,
                                           .axis = {0, 0, 1},
                                           .axis_b = Vec3{0, 1, 0},
                                           .limits = JointLimits{-0.1, 0.25},
                                           .spring = JointSpring{.stiffness = 30000, .damping = 3000}}));
  }

  constexpr int steps = 780;
  Playback playback("A car with suspension", scene, steps);
  double fastest = 0;
  for (int frame = 1; frame <= steps; ++frame) {
    const bool brakes = frame < 30 || frame > 600;
    for (std::size_t i = 0; i < wheels.size(); ++i) {
      JointDef wheel = *world.joint(wheels[i]);
      wheel.motor = brakes ? JointMotor{.max_force = 800} : JointMotor{.speed = 26, .max_force = 350};
      if (i < 2) wheel.steering = JointMotor{.speed = 0.5, .position = frame > 300 ? 0.12 : 0};
      if (!world.set_joint(wheels[i], wheel)) return 1;
    }
    if (const auto stepped = step(scene); !stepped) return std::puts(stepped.error().message.c_str()), 1;
    playback.record(frame, scene);
    fastest = std::max(fastest, length(world.velocity(car)->linear));
  }

  const char* page = argc > 1 ? argv[1] : "car.html";
  if (!(std::ofstream(page) << *playback.to_html())) return std::printf("%s cannot be written\n", page), 1;
  const Pose end = *world.pose(car);
  std::printf("the car reached %.0f m/s, and stands %s at (%.0f, %.0f) with %zu bodies awake: see %s\n", fastest,
              rotate(end.rotation, {0, 0, 1}).z > 0.9 ? "upright" : "overturned", end.position.x, end.position.y,
              world.counts().awake, page);
}
