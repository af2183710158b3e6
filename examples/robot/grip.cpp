// The arm, as bodies and joints, takes a mug from a table and lifts it. Only friction holds the mug, and every setting
// of the world and of the step is the default. Given a file's name, it also writes a page that plays the run.

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <numbers>

#include "impinge/page/playback.h"
#include "impinge/report/write.h"
#include "impinge/robot/robot_bodies.h"
#include "impinge/robot_file/robot_file.h"

using namespace impinge;

namespace {

/// A cup of 80 by 95 mm with a wall of 5 mm, turned about z, and a handle.
Shape mug() {
  constexpr std::uint32_t sides = 24;
  const std::vector<Vec3> profile{{0, 0, 0},         {0.04, 0, 0},      {0.04, 0, 0.095},
                                  {0.035, 0, 0.095}, {0.035, 0, 0.006}, {0, 0, 0.006}};
  TriangleMesh cup;
  for (std::uint32_t side = 0; side < sides; ++side) {
    const Quat turn = Quat::from_axis_angle({0, 0, 1}, 2 * std::numbers::pi * (side + 0.5) / sides);
    for (const Vec3& point : profile) cup.vertices.push_back(rotate(turn, point));
    for (std::uint32_t i = 0; i < 5; ++i) {
      const std::uint32_t here = 6 * side + i;
      const std::uint32_t next = 6 * ((side + 1) % sides) + i;
      if (i > 0) cup.triangles.push_back({here, next, next + 1});
      if (i < 4) cup.triangles.push_back({here, next + 1, here + 1});
    }
  }
  const Quat level = Quat::from_axis_angle({0, 1, 0}, std::numbers::pi / 2);
  return *Compound::create({{*Mesh::create(cup), {}},
                            {Capsule{0.005, 0.013}, {{0.055, 0, 0.075}, level}},
                            {Capsule{0.005, 0.013}, {{0.055, 0, 0.025}, level}},
                            {Capsule{0.005, 0.025}, {{0.068, 0, 0.05}, {}}}});
}

/// The state in which the fingers point down, with their tips at `height` and 0.45 m from the base.
std::vector<double> hand_at(double waist, double height, double grip) {
  constexpr double upper = 0.4;
  constexpr double lower = 0.35;
  constexpr double out = 0.45;
  const double up = height + 0.21 - 0.22;  // from the shoulder to the wrist
  const double elbow = std::acos((out * out + up * up - upper * upper - lower * lower) / (2 * upper * lower));
  const double shoulder = std::atan2(out, up) - std::atan2(lower * std::sin(elbow), upper + lower * std::cos(elbow));
  return {waist, shoulder, elbow, 0, std::numbers::pi - shoulder - elbow, 0, grip};
}

template <typename T>
T need(Result<T> result) {
  if (!result) {
    std::fprintf(stderr, "%s\n", result.error().message.c_str());
    std::exit(1);
  }
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

}  // namespace

int main(int argc, char** argv) {
  const Robot robot = need(read_robot(EXAMPLES "/robot/arm.urdf", {.srdf = EXAMPLES "/robot/arm.srdf"})).robot;
  Scene scene;
  World& world = scene.world;
  scene.body_names["table"] = need(world.add({.shape = HalfSpace{}, .motion = BodyMotion::fixed}));
  scene.body_names["mug"] = need(world.add({.pose = {{0.45, 0, 0}, {}}, .shape = mug(), .mass = 0.35}));

  // One second each: down, shut, up, round, and still. The fingers are told to shut fully, and stall at their 20 N.
  const std::vector<Vec3> stops{{0, 0.2, 0.055}, {0, 0.03, 0.055}, {0, 0.03, 0},
                                {0, 0.28, 0},    {0.8, 0.28, 0},   {0.8, 0.28, 0}};
  const RobotBodies arm = need(RobotBodies::add(world, robot, hand_at(stops[0].x, stops[0].y, stops[0].z)));
  for (const RobotLink& link : robot.links()) scene.body_names[link.name] = need(arm.body(link.name));

  const std::uint64_t steps = 60 * (stops.size() - 1);
  Playback playback("An arm lifts a mug", scene, steps);
  for (std::uint64_t done = 0; done < steps; ++done) {
    const double share = static_cast<double>(done % 60 + 1) / 60;
    const Vec3 now = lerp(stops[done / 60], stops[done / 60 + 1], share * share * (3 - 2 * share));
    need(arm.drive(world, hand_at(now.x, now.y, now.z), scene.settings.dt));
    need(step(world));
    playback.record(done + 1, scene);
  }
  const Pose end = need(world.pose(scene.body_names["mug"]));
  const double tilt = std::acos(std::min(rotate(end.rotation, {0, 0, 1}).z, 1.0)) * 180 / std::numbers::pi;
  std::printf("the mug is %.3f m above the table, and leans by %.1f degrees\n", end.position.z, tilt);
  if (argc > 1) need(write_output(argv[1], need(playback.to_html())));
}
