#pragma once

#include <gtest/gtest.h>

#include <bit>

#include "impinge/dynamics/step.h"
#include "support/meshes.h"
#include "support/random.h"

namespace impinge::testing {

inline constexpr double gravity = 9.81;
inline const Box cube{{0.5, 0.5, 0.5}};

inline BodyId add_fixed(World& world, const Shape& shape = HalfSpace{}, const Pose& pose = {}, double friction = 0.5) {
  return *world.add({.pose = pose, .shape = shape, .motion = BodyMotion::fixed, .friction = friction});
}

inline void run(World& world, int steps, const StepSettings& settings = {}, const Executor& executor = {}) {
  for (int i = 0; i < steps; ++i) ASSERT_TRUE(step(world, settings, executor));
}

inline Vec3 position_of(const World& world, BodyId id) { return world.pose(id)->position; }
inline Vec3 velocity_of(const World& world, BodyId id) { return world.body(id)->velocity; }

/// Of the dynamic bodies. The angular momentum is about the origin, and heights count from `floor`.
struct Totals {
  double kinetic = 0, potential = 0;
  Vec3 momentum, angular_momentum;

  double energy() const { return kinetic + potential; }
};

inline Totals totals_of(const World& world, double floor = 0) {
  Totals sum;
  for (const BodyId id : world.bodies()) {
    const Result<MassProperties> mass = world.mass_properties(id);
    if (!mass) continue;
    const Pose pose = *world.pose(id);
    const auto [velocity, spin] = *world.velocity(id);
    const Vec3 centre = to_world(pose, mass->centre);
    const Vec3 own = rotate(pose.rotation, mass->inertia * rotate(inverse(pose.rotation), spin));
    sum.kinetic += (mass->mass * length_squared(velocity) + dot(spin, own)) / 2;
    sum.potential += mass->mass * gravity * (centre.z - floor);
    sum.momentum += velocity * mass->mass;
    sum.angular_momentum += own + cross(centre, velocity * mass->mass);
  }
  return sum;
}

/// `cells` by `cells` squares of 1 m about the origin.
inline TriangleMesh floor_triangles(std::uint32_t cells) {
  TriangleMesh mesh;
  for (std::uint32_t row = 0; row <= cells; ++row) {
    for (std::uint32_t column = 0; column <= cells; ++column) {
      const std::uint32_t here = row * (cells + 1) + column;
      mesh.vertices.push_back({column - cells / 2.0, row - cells / 2.0, 0});
      if (row == cells || column == cells) continue;
      mesh.triangles.push_back({here, here + 1, here + cells + 2});
      mesh.triangles.push_back({here, here + cells + 2, here + cells + 1});
    }
  }
  return mesh;
}

/// A cube that faces inward.
inline Mesh room_of(double half) {
  TriangleMesh walls = box_triangles({-half, -half, -half}, {half, half, half});
  for (TriangleIndices& t : walls.triangles) std::swap(t[0], t[1]);
  return *Mesh::create(walls);
}

/// One of each kind of convex solid and a compound, none reaching farther than `size` from its origin.
inline std::vector<Shape> assorted_shapes(double size) {
  Random random(7);
  std::vector<Vec3> points(14);
  for (Vec3& point : points) point = random.direction() * size;
  const Shape end = Sphere{0.4 * size};
  return {Sphere{0.7 * size},
          Box{Vec3{0.4, 0.5, 0.6} * size},
          Capsule{0.4 * size, 0.5 * size},
          *ConvexHull::create(points),
          Cylinder{0.6 * size, 0.5 * size},
          Cone{0.6 * size, 0.6 * size},
          Ellipsoid{Vec3{0.5, 0.6, 0.9} * size},
          *Compound::create({{end, {{0.5 * size, 0, 0}}}, {Box{Vec3{0.4, 0.3, 0.3} * size}, {{-0.3 * size, 0, 0}}}})};
}

/// Bodies of the first `kinds` assorted shapes, above a bin that holds `side` by `side` of them.
inline World heap(int side, int layers, std::size_t kinds) {
  World world;
  add_fixed(world);
  for (const Vec3& inward : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, -1, 0}}) {
    add_fixed(world, HalfSpace{inward, -0.5 * side});
  }
  const std::vector<Shape> shapes = assorted_shapes(0.55);
  Random random(3);
  for (int i = 0; i < side * side * layers; ++i) {
    const Vec3 cell{double(i % side), double(i / side % side), std::floor(i / double(side * side))};
    EXPECT_TRUE(world.add({.pose = {cell + Vec3{0.5 - 0.5 * side, 0.5 - 0.5 * side, 0.5}, random.rotation()},
                           .shape = shapes[random.bits() % kinds],
                           .restitution = i % 7 == 0 ? 0.3 : 0}));
  }
  return world;
}

/// Every pose and velocity, so that even the sign of a zero counts.
inline std::vector<std::uint64_t> motion_bits(const World& world) {
  std::vector<std::uint64_t> bits;
  for (const BodyId id : world.bodies()) {
    const BodyDef body = *world.body(id);
    const Quat& q = body.pose.rotation;
    for (const Vec3& v : {body.pose.position, body.velocity, body.angular_velocity, Vec3{q.x, q.y, q.z}, Vec3{q.w}}) {
      for (const double x : {v.x, v.y, v.z}) bits.push_back(std::bit_cast<std::uint64_t>(x));
    }
  }
  return bits;
}

}  // namespace impinge::testing
