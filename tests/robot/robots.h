#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "impinge/query/pair.h"
#include "impinge/robot/checker.h"
#include "support/meshes.h"
#include "support/random.h"

namespace impinge::testing {

/// A mesh with a deep notch, so that its hull is a poor stand-in for it.
inline Mesh fork_mesh(double size) {
  TriangleMesh all = box_triangles(Vec3{-1, -1, -0.2} * size, Vec3{-0.6, 1, 0.2} * size);
  all.append(box_triangles(Vec3{-0.8, -0.9, -0.15} * size, Vec3{1, -0.6, 0.15} * size));
  all.append(box_triangles(Vec3{-0.8, 0.6, -0.15} * size, Vec3{1, 0.9, 0.15} * size));
  return *Mesh::create(all);
}

inline Shape some_shape(Random& random, double size) {
  const auto side = [&] { return size * random.uniform(0.1, 1); };
  switch (random.integer(0, 8)) {
    case 0:
      return Sphere{side()};
    case 1:
      return Capsule{side() / 2, side()};
    case 2:
      return Box{{side(), side(), side()}};
    case 3:
      return Cylinder{side(), side()};
    case 4:
      return *ConvexHull::create({random.point(size), random.point(size), random.point(size), random.point(size)});
    case 5:
      return *Mesh::create(torus_triangles(size, size / 5, 7, 3));
    case 6:
      return *scaled(fork_mesh(1), {side(), -side(), size});
    case 7:
      return *PointCloud::create({random.point(size), random.point(size), random.point(size)}, size / 4);
    default:
      return fork_mesh(size);
  }
}

/// A tree with every kind of joint and shape.
inline Robot some_robot(Random& random) {
  using enum RobotJointType;
  RobotDef def{.base = std::array{fixed, fixed, planar, floating}[random.bits() % 4], .pose = random.pose(0.3)};
  for (int i = 0; i < 7; ++i) {
    RobotLink link{"link" + std::to_string(i)};
    for (int count = std::array{0, 1, 1, 1, 2}[random.bits() % 5] + (i == 6 ? 1 : 0); count > 0; --count) {
      link.shapes.push_back({some_shape(random, 0.08), random.pose(0.08)});
    }
    def.links.push_back(link);
    if (i == 0) continue;
    const RobotJointType type =
        i == 1 ? revolute : std::array{revolute, continuous, prismatic, fixed}[random.bits() % 4];
    RobotJoint joint{"joint" + std::to_string(i),
                     type,
                     def.links[static_cast<std::size_t>(random.integer(std::max(i - 2, 0), i - 1))].name,
                     link.name,
                     {random.direction() * 0.3, random.rotation()},
                     random.direction()};
    if (i == 4) joint.mimic = {"joint1", random.uniform(-1, 1) * (type == prismatic ? 0.1 : 2), 0.1};
    def.joints.push_back(joint);
  }
  return *Robot::create(def);
}

inline std::vector<Obstacle> some_obstacles(Random& random, int count) {
  std::vector<Obstacle> obstacles{{"floor", HalfSpace{{0.1, 0, 1}, -0.7}, random.pose(0.1)}};
  for (int i = 1; i < count; ++i) {
    const double size = count > 20 ? 0.06 : 0.2;
    Shape shape = some_shape(random, size);
    if (i % 3 == 0) shape = *Compound::create({{shape, random.pose(size)}, {Box{{size, 0.001, 0.001}}, {}}});
    obstacles.push_back({"obstacle" + std::to_string(i), shape, random.pose(0.9)});
  }
  return obstacles;
}

inline std::vector<double> some_state(Random& random, const Robot& robot) {
  std::vector<double> state;
  for (const RobotVariable& variable : robot.variables())
    state.push_back(random.uniform(-1, 1) * (variable.is_angle ? 3 : 0.3));
  return state;
}

inline std::vector<double> between(std::vector<double> a, const std::vector<double>& b, double time) {
  for (std::size_t i = 0; i < a.size(); ++i) a[i] += (b[i] - a[i]) * time;
  return a;
}

inline bool has_cloud(const Shape& shape) {
  const auto* compound = std::get_if<Compound>(&shape);
  if (compound == nullptr) return std::holds_alternative<PointCloud>(shape);
  return std::ranges::any_of(compound->parts(), [](const CompoundPart& part) { return has_cloud(part.shape); });
}

/// The least of `closest_points` over every pair that is to be checked. `is_of_cloud` says whether a pair that
/// overlaps has a point cloud, whose depth is defined otherwise.
inline double brute_distance(const RobotChecker& checker, const std::vector<double>& state, bool& is_of_cloud) {
  const Robot& robot = checker.robot();
  const std::vector<Pose> poses = *robot.link_poses(state);
  const auto shape_of = [&](std::size_t link) { return Shape(*Compound::create(robot.links()[link].shapes)); };
  double least = Aabb::unbounded;
  const auto measure = [&](std::size_t link, const Shape& other, const Pose& pose) {
    const double distance = -closest_points(shape_of(link), poses[link], other, pose).depth;
    is_of_cloud = is_of_cloud || (distance < 0 && (has_cloud(shape_of(link)) || has_cloud(other)));
    least = std::min(least, distance);
  };
  for (const LinkNames& pair : robot.checked_pairs()) {
    measure(*robot.link_index(pair.a), shape_of(*robot.link_index(pair.b)), poses[*robot.link_index(pair.b)]);
  }
  for (std::size_t link = 0; link < poses.size(); ++link) {
    const std::vector<double> rows = *robot.jacobian(state, link);
    if (robot.links()[link].shapes.empty() || std::ranges::all_of(rows, [](double x) { return x == 0; })) continue;
    for (const Obstacle& obstacle : checker.obstacles()) measure(link, obstacle.shape, obstacle.pose);
  }
  return least;
}

/// A bar of 1 m along x that turns about z, with `tip` at its end on a slide.
inline RobotDef pointer(const Shape& tip) {
  return {.links = {{"base"}, {"bar"}, {"tip", {{tip, {}}}}},
          .joints = {{"turn", RobotJointType::continuous, "base", "bar"},
                     {"reach", RobotJointType::prismatic, "bar", "tip", {{1, 0, 0}, {}}, {1, 0, 0}}}};
}

}  // namespace impinge::testing
