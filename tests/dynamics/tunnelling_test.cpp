#include "dynamics/worlds.h"
#include "impinge/query/pair.h"
#include "support/meshes.h"

namespace impinge::testing {
namespace {

/// Each lies in the plane z = 0, or just under it.
std::vector<Shape> thin_floors() {
  const Box sheet{{400, 400, 0.001}};
  TriangleMesh surface = floor_triangles(8);
  for (Vec3& vertex : surface.vertices) vertex *= 100;
  const HeightGrid flat{
      .columns = 2, .rows = 2, .spacing_x = 800, .spacing_y = 800, .heights = {0, 0, 0, 0}, .thickness = 0.001};
  return {sheet, *Mesh::create(surface), *Compound::create({{sheet, {}}, {cube, {{900, 0, 0}}}}),
          *Compound::create({{*HeightField::create(flat), {{-400, -400, 0}}}})};
}

TEST(Tunnelling, NoShapePassesAThinFloorAtAnySpeedOrSpin) {
  std::vector<Shape> movers = assorted_shapes(0.1);
  movers.insert(movers.end(), {Capsule{0.01, 0.5}, Box{{0.3, 0.3, 0.005}}, Sphere{0.002},
                               *Mesh::create(box_triangles({-0.1, -0.1, -0.05}, {0.1, 0.1, 0.05}))});
  Random random(1);
  for (const Shape& floor : thin_floors()) {
    for (const Shape& shape : movers) {
      for (const double speed : {8.0, 60.0, 400.0, 3000.0}) {
        World world;
        add_fixed(world, floor);
        const BodyId id = *world.add({.pose = {{0, 0, random.uniform(0.6, 1)}, random.rotation()},
                                      .shape = shape,
                                      .velocity = (random.point(0.2) + Vec3{0, 0, -1}) * speed,
                                      .angular_velocity = random.point(30)});
        run(world, 15);
        EXPECT_GT(position_of(world, id).z, 0) << type_name(shape) << " at " << speed << " on " << type_name(floor);
      }
    }
  }
}

TEST(Tunnelling, OneHitAfterAnotherHammersNoRodOrPlateThrough) {
  Random random(2);
  for (const Shape& shape : {Shape{Capsule{0.01, 0.5}}, Shape{Box{{0.3, 0.3, 0.005}}}, Shape{Box{{0.3, 0.3, 0}}}}) {
    for (int i = 0; i < 60; ++i) {
      World world;
      add_fixed(world, Box{{900, 900, 0.001}});
      const BodyId id = *world.add({.pose = {{0, 0, 1}, random.rotation()},
                                    .shape = shape,
                                    .velocity = (random.point(0.4) + Vec3{0, 0, -1}) * (i % 2 == 0 ? 60 : 400),
                                    .angular_velocity = random.point(30),
                                    .mass = 1});
      run(world, 30);
      EXPECT_GT(position_of(world, id).z, -0.001) << type_name(shape) << ' ' << i;
    }
  }
}

TEST(Tunnelling, ABodyWithoutThicknessIsStoppedToo) {
  for (const Shape& shape : {Shape{Sphere{0}}, Shape{Box{{0.3, 0.3, 0}}}}) {
    World world;
    add_fixed(world, Box{{9, 9, 0.001}});
    const BodyId id = *world.add({.pose = {{0, 0, 1}}, .shape = shape, .velocity = {0, 0, -100}, .mass = 1});
    run(world, 15);
    EXPECT_NEAR(position_of(world, id).z, 0, 0.02) << type_name(shape);
  }
}

TEST(Tunnelling, NothingWithoutThicknessPassesASurfaceWithoutAny) {
  const Shape triangle = Triangle{{Vec3{-900, -900, 0}, {900, -900, 0}, {0, 900, 0}}};
  Random random(3);
  for (const Shape& floor : {triangle, thin_floors()[1], thin_floors()[3]}) {
    for (const Shape& shape : {Shape{Sphere{0}}, Shape{Capsule{0, 0.3}}, Shape{Box{{0.3, 0.3, 0}}}}) {
      for (const double speed : {0.0, 0.1, 8.0, 8.0, 60.0, 60.0, 400.0, 400.0}) {
        World world;
        add_fixed(world, floor);
        const BodyId id = *world.add({.pose = {{0, 0, 1}, random.rotation()},
                                      .shape = shape,
                                      .velocity = (random.point(0.2) + Vec3{0, 0, -1}) * speed,
                                      .angular_velocity = random.point(speed > 1 ? 30 : 0),
                                      .mass = 1});
        run(world, 150);
        const double height = position_of(world, id).z;
        EXPECT_GT(height, 0) << type_name(shape) << " at " << speed << " on " << type_name(floor);
        EXPECT_TRUE(speed > 1 || height < 0.005) << type_name(shape) << " rests at " << height;
      }
    }
  }
}

TEST(Tunnelling, NorDoesANeedleThatSkidsCreepThroughOne) {
  Random random(4);
  for (int i = 0; i < 400; ++i) {
    World world;
    add_fixed(world, Triangle{{Vec3{-900, -900, 0}, {900, -900, 0}, {0, 900, 0}}});
    const BodyId id = *world.add({.pose = {{0, 0, 1}, random.rotation()},
                                  .shape = Capsule{0, 0.3},
                                  .velocity = (random.point(0.2) + Vec3{0, 0, -1}) * random.uniform(5, 400),
                                  .angular_velocity = random.point(30),
                                  .mass = 1});
    run(world, 100);
    EXPECT_GT(bounds(Capsule{0, 0.3}, *world.pose(id)).min.z, 1e-6) << i;
  }
}

/// Throws one shape at another, and gives how deep the first touch goes.
double first_depth(Random& random, const BodyDef& target, const Shape& shape) {
  World world;
  const BodyId still = *world.add(target);
  const Vec3 side = random.direction();
  const BodyId id = *world.add({.pose = {side * 2.1, random.rotation()},
                                .shape = shape,
                                .velocity = (random.point(0.4) - side) * random.uniform(5, 60),
                                .angular_velocity = random.point(30)});
  double depth = 0;
  for (int i = 0; i < 20 && world.events().empty(); ++i) {
    run(world, 1, {.gravity = {}});
    depth = std::max(depth, closest_points(target.shape, *world.pose(still), shape, *world.pose(id)).depth);
  }
  return depth;
}

TEST(Tunnelling, NothingLandsDeepOnTheCornerOfAMesh) {
  Random random(5);
  const BodyDef post{.shape = *Mesh::create(box_triangles({-0.2, -0.2, -0.9}, {0.2, 0.2, 0.9})),
                     .motion = BodyMotion::fixed};
  const std::vector<Shape> shapes = assorted_shapes(1);
  for (std::size_t i = 0; i < 300; ++i) EXPECT_LT(first_depth(random, post, shapes[i % shapes.size()]), 0.02) << i;
}

TEST(Tunnelling, NorInARoundBodyThatSpinsAboutATiltedAxis) {
  Random random(6);
  for (int i = 0; i < 300; ++i) {
    const BodyDef spinner{.shape = i % 2 == 0 ? Shape{Capsule{0.3, 0.7}} : Shape{Cone{0.6, 0.6}},
                          .motion = i % 3 == 0 ? BodyMotion::kinematic : BodyMotion::dynamic,
                          .angular_velocity = random.point(120)};
    EXPECT_LT(first_depth(random, spinner, Sphere{0.3}), 0.02) << i;
  }
}

TEST(Tunnelling, ABodyThatSlidesOnAMeshStopsAtItsWall) {
  TriangleMesh level = floor_triangles(30);
  level.append({{{10, -9, -1}, {10, 9, -1}, {10, 0, 9}}, {{0, 1, 2}}});
  World world;
  add_fixed(world, *Mesh::create(level), {}, 0);
  const BodyId id = *world.add({.pose = {{-10, 0.3, 0.0999}}, .shape = Box{{0.1, 0.1, 0.1}}, .velocity = {90, 0, 0}});
  run(world, 10);
  EXPECT_NEAR(position_of(world, id).x, 5, 1e-6) << "the floor must not hold it back";
  run(world, 10);
  EXPECT_NEAR(position_of(world, id).x, 9.9, 0.05);
}

TEST(Tunnelling, ABallThatRollsOnAMeshDoesNotSinkIntoItsWall) {
  Random random(3);
  for (int i = 0; i < 20; ++i) {
    World world;
    add_fixed(world, room_of(4), {}, 0);
    const BodyId ball =
        *world.add({.pose = {{0, 0, -3.5}}, .shape = Sphere{0.5}, .velocity = {random.uniform(4, 10), 0, 0}});
    for (int k = 0; k < 60; ++k) {
      run(world, 1);
      ASSERT_LT(position_of(world, ball).x, 3.5 + 0.01) << i;
    }
  }
}

TEST(Tunnelling, NorDoesAnyShapeThatSlidesOnItsFloor) {
  Random random(5);
  const Shape corner = *Compound::create({{Box{{5, 5, 0.5}}, {{0, 0, -4.5}}}, {Box{{0.5, 5, 5}}, {{4.5, 0, 0}}}});
  for (const Shape& ground : {Shape{room_of(4)}, corner}) {
    for (const Shape& shape : assorted_shapes(0.6)) {
      for (const double speed : {3.0, 4.5, 8.0}) {
        World world;
        add_fixed(world, ground, {{0, 0, 4}}, 0.05);
        const Vec3 start{random.uniform(2.5, 2.9), 0, -bounds(shape).min.z};
        const BodyId id = *world.add({.pose = {start}, .shape = shape, .velocity = {speed, 0, 0}});
        for (int i = 0; i < 30; ++i) {
          run(world, 1);
          ASSERT_LT(bounds(shape, *world.pose(id)).max.x, 4.01) << type_name(shape) << ' ' << speed;
        }
      }
    }
  }
}

TEST(Tunnelling, ANearMissIsNotDeflected) {
  World world;
  add_fixed(world, cube);
  const BodyId id = *world.add({.pose = {{-5, 0.551, 0}}, .shape = Sphere{0.05}, .velocity = {200, 0, 0}});
  run(world, 3, {.gravity = {}});
  EXPECT_LT(length(position_of(world, id) - Vec3{5, 0.551, 0}), 1e-12);
}

TEST(Tunnelling, ASpinningBladeHitsAPost) {
  World world;
  add_fixed(world, Capsule{0.02, 1}, {{0, 0.9, 0}});
  const BodyId id = *world.add({.shape = Box{{1, 0.02, 0.02}}, .angular_velocity = {0, 0, 150}});
  run(world, 2, {.gravity = {}});
  EXPECT_LT(world.body(id)->angular_velocity.z, 75);
}

TEST(Tunnelling, ASmallSlowSensorPassesIntoTheGround) {
  World world;
  add_fixed(world);
  const BodyId id = *world.add(
      {.pose = {{0, 0, 0.06}}, .shape = Sphere{0.05}, .sensor = true, .velocity = {0, 0, -0.5}, .gravity_scale = 0});
  run(world, 60);
  EXPECT_NEAR(position_of(world, id).z, -0.44, 1e-9);
}

TEST(Tunnelling, ABodyThatCreptUpToAWallIsNotKnockedIntoIt) {
  for (const double speed : {0.6, 0.9, 1.1, 3.0}) {
    World world;
    add_fixed(world, cube, {{1.009, 0, 0}});
    const BodyId id = *world.add({.shape = cube, .velocity = {0.07, 0, 0}});
    run(world, 2, {.gravity = {}});
    ASSERT_TRUE(world.set_velocity(id, {speed, 0, 0}, {}));
    run(world, 1, {.gravity = {}});
    EXPECT_LT(position_of(world, id).x, 0.009 + 0.005) << speed;
  }
}

TEST(Tunnelling, ASmallBodyIsLiftedByWhatRisesUnderIt) {
  for (const BodyMotion motion : {BodyMotion::kinematic, BodyMotion::dynamic}) {
    for (const double speed : {1.0, 5.0, 30.0}) {
      World world;
      const BodyId bead = *world.add({.shape = Sphere{0.002}});
      const BodyId tray = *world.add({.pose = {{0, 0, -speed / 200}},
                                      .shape = Box{{0.2, 0.2, 0.001}},
                                      .motion = motion,
                                      .velocity = {0, 0, speed}});
      for (int i = 0; i < 5; ++i) {
        run(world, 1);
        ASSERT_GT(position_of(world, bead).z, position_of(world, tray).z + 0.002) << speed << ' ' << i;
      }
    }
  }
}

TEST(Tunnelling, FilteredPairsPassThroughEachOther) {
  World world;
  const BodyId masked = *world.add({.pose = {{1, 0, 0}}, .shape = cube, .motion = BodyMotion::fixed, .mask = 0});
  const BodyId ignored = add_fixed(world, cube, {{3, 0, 0}});
  const BodyId filtered = add_fixed(world, cube, {{5, 0, 0}});
  const BodyId id = *world.add({.shape = Sphere{0.05}, .velocity = {600, 0, 0}});
  ASSERT_TRUE(world.contains(masked) && world.set_ignored(id, ignored));
  world.set_pair_filter([filtered](BodyId a, BodyId) { return a != filtered; });
  run(world, 1, {.gravity = {}});
  EXPECT_NEAR(position_of(world, id).x, 10, 1e-12);
}

}  // namespace
}  // namespace impinge::testing
