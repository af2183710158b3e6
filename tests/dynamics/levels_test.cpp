#include <numbers>

#include "dynamics/worlds.h"
#include "impinge/query/pair.h"
#include "query/cells/nearest_point.h"
#include "support/meshes.h"

namespace impinge::testing {
namespace {

TEST(Levels, ACrateThatJustOverhangsIsNotPushedOffByTheSide) {
  const Mesh table = *Mesh::create(box_triangles({-1, -1, -0.2}, {1, 1, 0}));
  Random random(1);
  for (int i = 0; i < 500; ++i) {
    const Vec3 place{0.7 + random.uniform(-5e-5, 5e-5), 0, 0.05 - random.uniform(0, 2e-4)};
    const Quat tilt = Quat::from_axis_angle(random.direction(), random.uniform(0, 4e-4));
    const ContactSet found = *contacts(table, {}, Box{{0.3, 0.3, 0.05}}, {place, tilt}, 0.01);
    ASSERT_LT(found.deepest()->depth, 1e-3) << i;
  }
}

TEST(Levels, AScannedHullComesToRest) {
  Random random(2);
  for (int i = 0; i < 24; ++i) {
    World world;
    add_fixed(world,
              i % 2 == 0 ? Shape{HalfSpace{}} : Shape{*Mesh::create(floor_triangles(4), {.surface_only = true})});
    const double radius = random.uniform(0.03, 0.8);
    std::vector<Vec3> points;
    for (int k = 0; k < 200; ++k) {
      const Vec3 out = normalized(multiply(random.direction(), {1, 1, 0}));
      const double share = random.uniform(0, 1);
      points.push_back((out * std::sqrt(share) + Vec3{0, 0, random.uniform(0, 1e-3) + 2e-3 * share}) * radius);
      points.push_back((out + Vec3{0, 0, random.uniform(0.02, 2)}) * radius);
    }
    const BodyId id = *world.add({.pose = {{0, 0, 0.05 * radius}}, .shape = *ConvexHull::create(points)});
    run(world, 180);
    EXPECT_FALSE(world.body(id)->awake) << i;
  }
}

TEST(Levels, ABuriedBodyComesOutOfAMesh) {
  Random random(3);
  for (int i = 0; i < 300; ++i) {
    World world;
    const double size = random.uniform(0.02, 0.1);
    add_fixed(world, *Mesh::create(box_triangles(Vec3{-6, -6, -6} * size, Vec3{6, 6, 0} * size)));
    const Shape cone = Cone{0.6 * size, 0.6 * size};
    const BodyId id = *world.add({.pose = {{0, 0, -random.uniform(0, 0.6) * size}, random.rotation()}, .shape = cone});
    run(world, 40);
    ASSERT_GT(bounds(cone, *world.pose(id)).min.z, -0.003) << i;
  }
}

TEST(Levels, ABodyKeepsTheShapeThatWasGiven) {
  World world;
  const Mesh room = room_of(2);
  const BodyId id = add_fixed(world, room);
  ASSERT_TRUE(world.add({.shape = cube}));
  world.update();
  EXPECT_TRUE(world.contacts().empty());
  BodyDef def = *world.body(id);
  EXPECT_EQ(&std::get<Mesh>(def.shape).data(), &room.data());
  def.motion = BodyMotion::dynamic;
  ASSERT_TRUE(world.set_body(id, def));
  world.update();
  EXPECT_EQ(world.contacts().size(), 1U) << "a dynamic body is a solid";
}

/// A mesh of 64 sides about the z axis, from the four corners of its section, in millimetres.
Mesh turned_part(const std::array<Vec3, 4>& section) {
  TriangleMesh bush;
  constexpr std::uint32_t sides = 64;
  for (std::uint32_t i = 0; i < sides; ++i) {
    const Quat turn = Quat::from_axis_angle({0, 0, 1}, 2 * std::numbers::pi * i / sides);
    for (const Vec3& corner : section) bush.vertices.push_back(rotate(turn, corner / 1000));
    const std::uint32_t next = 4 * ((i + 1) % sides);
    for (std::uint32_t k = 0; k < 4; ++k) add_quad(bush, 4 * i + k, next + k, next + (k + 1) % 4, 4 * i + (k + 1) % 4);
  }
  return *Mesh::create(bush);
}

Mesh bush_with_hole() { return turned_part({{{4.05, 0, 0}, {12, 0, 0}, {12, 0, 9}, {4.05, 0, 9}}}); }

TEST(Levels, ATiltedMeshPegHasItsProvenDepth) {
  const Mesh bush = bush_with_hole();
  const Mesh peg = turned_part({{{1, 0, -25}, {4, 0, -25}, {4, 0, 25}, {1, 0, 25}}});
  Random random(1);
  for (int i = 0; i < 30; ++i) {
    const Quat tilt =
        Quat::from_axis_angle(normalized(Vec3{random.uniform(-1, 1), 1, 0}), random.uniform(-0.008, 0.008));
    const Pose pose{{random.uniform(2e-4, 4e-4), random.uniform(-2e-4, 2e-4), i % 2 == 0 ? 0.01 : 0.027},
                    tilt * Quat::from_axis_angle({0, 0, 1}, random.uniform(0, 1))};
    const ContactSet found = *contacts(bush, {}, peg, pose);
    ASSERT_FALSE(found.empty());
    const double proven = closest_points(bush, {}, peg, pose).depth;
    // The shortest way out may lead into the corner of two facets, and is then longer than that off either.
    std::vector<Plane> walls;
    for (const Contact& contact : found) walls.push_back({contact.normal, contact.depth});
    const std::optional<detail::NearestPoint> way_out = detail::nearest_in_front(walls, 1e-9, 1);
    ASSERT_TRUE(way_out) << i;
    EXPECT_NEAR(length(way_out->point), proven, 0.02 * proven) << i;
    EXPECT_NEAR(found.deepest()->depth, proven, 0.1 * proven) << i;
  }
}

TEST(Levels, APegThatLeansIntoTheWallOfItsHoleIsShallow) {
  for (const double height : {0.027, 0.01}) {
    const ContactSet found = *contacts(bush_with_hole(), {}, Cylinder{0.004, 0.025}, {{0.0003, 0, height}});
    ASSERT_FALSE(found.empty());
    EXPECT_NEAR(found.deepest()->depth, 0.000255, 5e-6);
  }
}

TEST(Levels, APegDropsIntoItsHole) {
  std::vector<CompoundChild> walls;
  for (int i = 0; i < 8; ++i) {
    const Quat turn = Quat::from_axis_angle({0, 0, 1}, i * std::numbers::pi / 4);
    walls.push_back({Box{{0.002, 0.003, 0.009}}, {rotate(turn, {0.00605, 0, 0}), turn}});
  }
  for (const double height : {0.0345, 0.036, 0.04}) {
    World world;
    add_fixed(world);
    add_fixed(world, *Compound::create(walls));
    const BodyId peg = *world.add({.pose = {{0, 0, height}}, .shape = Cylinder{0.004, 0.025}});
    run(world, 30);
    EXPECT_NEAR(position_of(world, peg).z, 0.025, 1e-4);
  }
}

}  // namespace
}  // namespace impinge::testing
