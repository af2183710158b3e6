// A character in levels that stand still, against closed forms.

#include "character/course.h"

namespace impinge::testing {
namespace {

const CompoundChild ground_slab = block({-30, -30, -1}, {30, 30, 0});
constexpr double skin = 0.3 / 128;

class Walking : public ::testing::TestWithParam<Form>, protected Course {
 protected:
  void start(const std::vector<CompoundChild>& solids, const Vec3& feet = {}, const CharacterSettings& size = {}) {
    world = {};
    build(solids, GetParam());
    enter(feet, size);
  }
};

TEST_P(Walking, NoSeamOfAFloorOrAWallSlowsIt) {
  std::vector<CompoundChild> tiles;
  for (int i = -2; i < 24; ++i) {
    for (int j = -2; j < 2; ++j) tiles.push_back(block({0.5 * i, 0.5 * j, -0.2}, {0.5 * i + 0.5, 0.5 * j + 0.5, 0}));
    for (int k = 0; k < 4; ++k) tiles.push_back(block({0.5 * i, 1, 0.5 * k}, {0.5 * i + 0.5, 1.2, 0.5 * k + 0.5}));
  }
  start(tiles);
  for (int i = 0; i < 150; ++i) {
    EXPECT_EQ(run(1, {.walk = {3.7, 2, 0}}), 0);
    ASSERT_NEAR(last.velocity.x, 3.7, 1e-6);
    ASSERT_NEAR(hero.position.z, skin, 1e-6);
  }
  EXPECT_NEAR(hero.position.y, 0.7 - skin, 1e-6);
  EXPECT_NEAR(last.wall->normal.y, -1, 1e-6);
}

TEST_P(Walking, ItTakesAStepUpToItsLimitAtAnySpeed) {
  for (const double speed : {0.3, 4.0, 25.0}) {
    for (const double height : {0.02, 0.2, 0.31, 0.35, 0.36, 0.5}) {
      SCOPED_TRACE(::testing::Message() << speed << " m/s, " << height << " m");
      start({ground_slab, block({0.4, -9, 0}, {9, 9, height})});
      const int steps = static_cast<int>(60 / speed);
      EXPECT_EQ(run(steps, {.walk = {speed, speed, 0}}), 0);
      const double way = steps * speed / 60;
      EXPECT_NEAR(hero.position.x, height <= 0.35 ? way : 0.1 - skin, 1e-3);
      EXPECT_NEAR(hero.position.y, way, 1e-3);
      EXPECT_NEAR(hero.position.z, (height <= 0.35 ? height : 0) + skin, 1e-5);
      EXPECT_EQ(run(steps, {.walk = {-speed, 0, 0}}), 0);
      EXPECT_NEAR(hero.position.z, skin, 1e-5);
    }
  }
}

TEST_P(Walking, StairsKeepItsSpeedAndItCanRestOnThem) {
  for (const auto& [tread, riser] : {std::pair{0.28, 0.18}, {0.2, 0.22}, {0.4, 0.34}}) {
    for (const double thickness : {0.04, 5.0}) {
      SCOPED_TRACE(::testing::Message() << tread << " by " << riser << ", " << thickness << " thick");
      std::vector<CompoundChild> stairs{ground_slab};
      for (int i = 1; i <= 10; ++i) {
        stairs.push_back(
            block({0.5 + tread * i, -1, riser * i - thickness}, {0.5 + tread * (i + (i < 10 ? 1 : 30)), 1, riser * i}));
      }
      start(stairs);
      EXPECT_EQ(run(35, {.walk = {3, 0, 0}}), 0);
      const Vec3 halfway = hero.position;
      EXPECT_EQ(run(10), 0);
      EXPECT_LT(length(hero.position - halfway), 1e-5);
      EXPECT_EQ(run(65, {.walk = {3, 0, 0}}), 0);
      EXPECT_LT(length(hero.position - Vec3{5, 0, 10 * riser + skin}), 1e-3);
      EXPECT_EQ(run(50, {.walk = {-6, 0, 0}}), 0);
      EXPECT_LT(length(hero.position - Vec3{0, 0, skin}), 1e-3);
    }
  }
}

TEST_P(Walking, ItClimbsASlopeUpToItsLimitAndSlidesOffOneBeyond) {
  for (const double angle : {10 * degree, 45 * degree, 0.875, 0.88, 70 * degree}) {
    SCOPED_TRACE(angle / degree);
    start({ground_slab, ramp({0.5, 0, 0}, angle, 6)});
    EXPECT_EQ(run(60, {.walk = {3, 0.5, 0}}), 0);
    EXPECT_NEAR(hero.position.y, 0.5, 1e-3);
    if (angle <= 0.875) {
      run(10);
      EXPECT_NEAR(hero.position.x, 3, 1e-4);
      EXPECT_EQ(run(20, {.walk = {-9, 0, 0}}), 0);
      EXPECT_NEAR(hero.position.x, 0, 1e-4);
    } else {
      EXPECT_LT(hero.position.z, 0.01);
      hero = {{0.5 + 3 / std::tan(angle), 0, 4}, {}, {}, {1, 0, 0}, hero.body};
      EXPECT_GT(run(150, {.walk = {3, 0, 0}}), 30);
    }
    EXPECT_NEAR(hero.position.z, skin, 1e-4);
  }
}

TEST_P(Walking, AKerbAtAGlancingAngleDoesNotTurnIt) {
  start({ground_slab, block({-9, 0.3, 0}, {30, 9, 0.2})});
  EXPECT_EQ(run(120, {.walk = {6, 0.1, 0}}), 0);
  EXPECT_NEAR(hero.position.y, 0.2, 1e-3);
}

TEST_P(Walking, APlinthDoesNotSpoilAStep) {
  for (const double ledge : {0.02, 0.05, 0.1}) {
    start({ground_slab, block({0.4, -2, 0}, {3, 2, 0.14}), block({0.4 + ledge, -2, 0}, {3, 2, 0.34})});
    EXPECT_EQ(run(120, {.walk = {0.4, 0, 0}}), 0);
    EXPECT_LT(length(hero.position - Vec3{0.8, 0, 0.34 + skin}), 0.01);
  }
}

TEST_P(Walking, NarrowLedgesAreNoLadder) {
  std::vector<CompoundChild> wall{ground_slab};
  for (int i = 0; i < 10; ++i) wall.push_back(block({0.5 + 0.06 * i, -2, 0.25 * i}, {3, 2, 0.25 * i + 0.25}));
  start(wall);
  run(60, {.walk = {4, 0, 0}});
  EXPECT_LT(hero.position.z, 0.01);
}

TEST_P(Walking, ItCrossesAPipeARailAndAThresholdUnderALintel) {
  const CompoundChild pipe{Cylinder{0.12, 3}, {{1, 0, 0.12}, Quat::from_axis_angle({1, 0, 0}, 90 * degree)}};
  start({ground_slab, pipe, block({2, -3, 0}, {2.02, 3, 0.3}), block({3.4, -3, 0}, {3.6, 3, 0.15}),
         block({3.4, -3, 2}, {3.6, 3, 3})});
  EXPECT_EQ(run(150, {.walk = {2, 0, 0}}), 0);
  EXPECT_NEAR(hero.position.x, 5, 0.02);
}

TEST_P(Walking, ItRestsInASharpCornerAndWalksOutAgain) {
  const auto side = [](double sign) {
    const Pose turn{{6, 0, 1}, Quat::from_axis_angle({0, 0, 1}, sign * 6 * degree)};
    return CompoundChild{Box{{5, 0.1, 1}}, turn * Pose{{-4, -sign * 0.1, 0}}};
  };
  const CompoundChild roof{Box{{5, 2, 0.1}}, {{3, 10, 1.9}, Quat::from_axis_angle({0, 1, 0}, 8 * degree)}};
  for (const Vec3& feet : {Vec3{0, 0.1, 0}, Vec3{0, 10, 0}}) {
    start({ground_slab, side(1), side(-1), roof}, feet);
    run(90, {.walk = {5, 0, 0}});
    const Vec3 corner = hero.position;
    EXPECT_EQ(run(30, {.walk = {5, 0, 0}}), 0);
    EXPECT_LT(length(hero.position - corner), 1e-4);
    run(6, {.walk = {-5, 0, 0}});
    EXPECT_NEAR(hero.position.x, corner.x - 0.5, 1e-4);
  }
}

TEST_P(Walking, ItStandsInASteepGrooveAndWalksAlongIt) {
  CompoundChild other = ramp({}, 65 * degree, 3);
  other.pose.rotation = {0, 0, 1, 0};
  start({ramp({}, 65 * degree, 3), other}, {0.3, -2, 2});
  run(90);
  EXPECT_EQ(run(60, {.walk = {0.5, 3, 0}}), 0);
  EXPECT_LT(length(hero.position - Vec3{0, 1, (0.3 + skin) / std::cos(65 * degree) - 0.3}), 1e-3);
}

TEST_P(Walking, ItFallsOffACliffAndJumpsAsAStoneFlies) {
  start({ground_slab, block({-2, -2, 0}, {1, 2, 3}), block({9, -2, 2.3}, {12, 2, 3})}, {0, 0, 3});
  EXPECT_GT(run(120, {.walk = {2, 0, 0}}), 40);
  EXPECT_NEAR(hero.position.x, 4, 0.05);
  run(1, {.jump = 4.905});
  EXPECT_TRUE(last.jumped);
  run(29, {.jump = 4.905});
  EXPECT_NEAR(hero.position.z, 9.81 / 8 + skin, 1e-9);
  while (!hero.ground) run(1);
  EXPECT_NEAR(last.landing_speed, 4.905, 0.01);

  hero.position.x = 10;
  for (int i = 0; i < 20 && !last.ceiling; ++i) run(1, {.jump = 5});
  EXPECT_NEAR(hero.position.z, 0.5 - skin, 1e-6);
  EXPECT_NEAR(hero.velocity.z, 0, 1e-9);
}

TEST_P(Walking, NoSpeedTakesItThroughAThinWallOrFloor) {
  start({block({-30, -30, -0.001}, {30, 30, 0}), block({5, -9, 0}, {5.001, 9, 9})}, {0, 0, 3});
  hero.velocity = {0, 0, -1e4};
  run(2, {.walk = {1e4, 0, 0}});
  EXPECT_LT(length(hero.position - Vec3{4.7 - skin, 0, skin}), 1e-5);
}

TEST_P(Walking, PutInTheFloorItComesOutOnTop) {
  for (const double sunk : {0.1, 0.6}) {
    start({ground_slab}, {0, 0, -sunk});
    run(3);
    EXPECT_LT(length(hero.position - Vec3{0, 0, skin}), 1e-5);
  }
}

INSTANTIATE_TEST_SUITE_P(EachForm, Walking, ::testing::ValuesIn(all_forms));

TEST(Character, AnySizeAnyWayUpAndFarFromTheOrigin) {
  Random random(1);
  for (const double size : {0.01, 1.0, 50.0}) {
    Course course;
    const Pose place{random.direction() * (5e5 * size), random.rotation()};
    course.settings.gravity = rotate(place.rotation, {0, 0, -9.81 * size});
    std::vector<CompoundChild> solids{ground_slab, block({1, -2, 0}, {9, 2, 0.3}), block({3, -2, 0}, {9, 2, 3})};
    for (CompoundChild& solid : solids) solid = {*scaled(solid.shape, size), {solid.pose.position * size}};
    course.build(solids, Form::bodies, place);
    course.enter(place.position, {0.3 * size, 1.8 * size, 0.35 * size});
    EXPECT_EQ(course.run(60, {.walk = rotate(place.rotation, {4 * size, size, 0})}), 0);
    EXPECT_LT(length(to_local(place, course.hero.position) / size - Vec3{2.7 - skin, 1, 0.3 + skin}), 1e-3);
  }
}

TEST(Character, WalksOverTerrainAndAScanAndOutOfABuriedStart) {
  HeightGrid grid{40, 8, 0.5, 0.5};
  std::vector<Vec3> scan;
  const auto height = [](double x, double y) { return 0.6 * std::sin(x) + 0.2 * std::cos(2 * y); };
  for (int row = 0; row < 8; ++row) {
    for (int column = 0; column < 40; ++column) grid.heights.push_back(height(0.5 * column, 0.5 * row));
  }
  for (int i = 0; i < 200; ++i) {
    for (int j = 10; j < 30; ++j) scan.push_back({0.1 * i, 0.1 * j, height(0.1 * i, 0.1 * j)});
  }
  for (const Shape& terrain : {Shape(*HeightField::create(grid)), Shape(*PointCloud::create(scan, 0.04))}) {
    Course course;
    course.fix({terrain});
    course.enter({1, 2, std::holds_alternative<HeightField>(terrain) ? -3 : 0.7});
    course.run(40);
    const Vec3 start = course.hero.position;
    EXPECT_EQ(course.run(180, {.walk = {5, 0, 0}}), 0);
    EXPECT_NEAR(course.hero.position.x, start.x + 15, 0.02);
  }
}

TEST(Character, BadInputIsRefusedAndChangesNothing) {
  Course course;
  EXPECT_TRUE(fails_with(add_character(course.world, {{}, {.radius = 0}}), "radius: must be positive"));
  EXPECT_TRUE(fails_with(add_character(course.world, {{}, {.height = 0.5}}), "at least twice the radius"));
  EXPECT_TRUE(fails_with(add_character(course.world, {{}, {.max_slope = 45}}), "max_slope: must be from 0 to 1.55"));
  EXPECT_TRUE(fails_with(add_character(course.world, {{}, {.up = Vec3{}}}), "up: must be finite and not zero"));
  EXPECT_EQ(course.world.counts().bodies, 0U);
  course.enter({});
  const Character before = course.hero;
  EXPECT_TRUE(fails_with(move_character(course.world, course.hero, {.walk = {std::nan(""), 0, 0}}), "walk"));
  EXPECT_TRUE(fails_with(move_character(course.world, course.hero, {.jump = -1}), "jump"));
  EXPECT_TRUE(fails_with(move_character(course.world, course.hero, {}, {.dt = 0}), "dt"));
  EXPECT_TRUE(
      fails_with(move_character(course.world, course.hero, {.walk = {1e30, 0, 0}}, {.dt = 9}), "after the move"));
  ASSERT_TRUE(course.world.remove(course.hero.body));
  EXPECT_TRUE(fails_with(move_character(course.world, course.hero), "the character's body"));
  EXPECT_TRUE(course.hero == before);
}

}  // namespace
}  // namespace impinge::testing
