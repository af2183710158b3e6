// Random walks through random levels. `--gtest_random_seed=N` tries others.

#include "character/course.h"

namespace impinge::testing {
namespace {

Random level_seed(int level) { return Random(level + 1000003ULL * GTEST_FLAG_GET(random_seed)); }

Pose upright_place(Random& random, double reach) {
  return {{random.uniform(-reach, reach), random.uniform(-reach, reach), 0},
          Quat::from_axis_angle({0, 0, 1}, random.uniform(0, 7))};
}

/// Tiles over a square of 12 m, whose heights differ by at most `unevenness`.
std::vector<CompoundChild> tiled_floor(Random& random, double unevenness) {
  std::vector<CompoundChild> tiles;
  for (int i = -4; i < 4; ++i) {
    for (int j = -4; j < 4; ++j) {
      tiles.push_back(block({1.5 * i, 1.5 * j, -0.5}, {1.5 * i + 1.5, 1.5 * j + 1.5, random.uniform(0, unevenness)}));
    }
  }
  return tiles;
}

/// Centred on the origin, with samples a metre apart.
CompoundChild hills(Random& random, double height) {
  HeightGrid grid{13, 13};
  for (int i = 0; i < 169; ++i) grid.heights.push_back(random.uniform(0, height));
  return {*HeightField::create(grid), {{-6, -6, 0}}};
}

std::vector<CompoundChild> random_obstacle(Random& random) {
  std::vector<CompoundChild> solids;
  const Vec3 size{random.uniform(0.05, 1), random.uniform(0.05, 1), random.uniform(0.05, 1)};
  switch (random.integer(0, 5)) {
    case 0:
      for (int i = 0; i < 6; ++i) solids.push_back(block({0.4 * size.x * i, -1, 0}, {3, 1, 0.45 * size.z * (i + 1)}));
      return solids;
    case 1:
      return {ramp({}, random.uniform(0.3, 1.4), 2 * size.z)};
    case 2:  // a wedge between two walls
      for (const double sign : {-1, 1}) {
        solids.push_back(
            {Box{{2, 0.05, 1}}, Pose{{}, Quat::from_axis_angle({0, 0, 1}, sign * size.x / 2)} * Pose{{2, 0, 1}}});
      }
      return solids;
    case 3:  // and one under a roof
      return {{Box{{2, 1, 0.05}}, {{0, 0, 1.9}, Quat::from_axis_angle({0, 1, 0}, size.x)}}};
    default:
      const std::array<Shape, 5> shapes{Box{size}, Cylinder{size.x, size.y}, Cone{size.x, size.y}, Ellipsoid{size},
                                        Capsule{size.x / 2, size.y}};
      return {{shapes[random.bits() % 5], {{0, 0, random.uniform(-0.3, 1)}, random.rotation()}}};
  }
}

Vec3 random_walk(Random& random, const Vec3& from) {
  const Vec3 goal = upright_place(random, 5).position;
  return normalized(Vec3{goal.x - from.x, goal.y - from.y, 0}) * std::array{0.3, 2.0, 5.0, 12.0}[random.bits() % 4];
}

TEST(RandomLevels, WithinItsLimitsNothingHoldsItBack) {
  for (int level = 0; level < 15; ++level) {
    SCOPED_TRACE(level);
    Random random = level_seed(level);
    Course course;
    if (level % 3 == 2) {
      course.fix(hills(random, 0.8));
    } else {
      course.build(tiled_floor(random, level % 3 == 0 ? 1e-3 : 0.34), all_forms[level % 5],
                   {{}, upright_place(random, 0).rotation});
    }
    course.enter({0, 0, 1});
    course.run(40);
    Vec3 walk;
    for (int i = 0; i < 300; ++i) {
      const Vec3 at = course.hero.position;
      if (i % 20 == 0 || at.x * at.x + at.y * at.y > 25) walk = random_walk(random, at);
      if (length(Vec3{at.x, at.y, 0} + walk / 60) > 5.4) continue;
      ASSERT_EQ(course.run(1, {.walk = walk}), 0) << i;
      const Vec3 lost = walk - course.last.velocity;
      ASSERT_LT(length({lost.x, lost.y, 0}), 0.01 * length(walk)) << i;
    }
  }
}

TEST(RandomLevels, ItIsNeverInsideAnythingNorThroughAnythingNorStuck) {
  for (int level = 0; level < 20; ++level) {
    SCOPED_TRACE(level);
    Random random = level_seed(100 + level);
    Course course;
    course.build(tiled_floor(random, 0.5), all_forms[level % 5]);
    if (level % 2 == 0) course.fix(hills(random, level % 4 == 0 ? 2 : 0.8));
    for (const Vec3& side : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, -1, 0}})
      course.fix({HalfSpace{side, -6}});
    for (int i = 0; i < 8; ++i)
      course.build(random_obstacle(random), all_forms[random.bits() % 3], upright_place(random, 5));
    const bool is_still = level % 3 == 0;
    std::vector<BodyId> platforms;
    for (int i = 0; i < 3 && !is_still; ++i) {
      platforms.push_back(*course.world.add({.pose = upright_place(random, 4) * Pose{{0, 0, random.uniform(0.3, 2)}},
                                             .shape = Box{{1.5, 1, 0.15}},
                                             .motion = BodyMotion::kinematic}));
    }
    course.enter({0, 0, 4});
    CharacterInput input;
    for (int i = 0; i < 400; ++i) {
      SCOPED_TRACE(i);
      if (i % 25 == 0) input.walk = random_walk(random, course.hero.position);
      input.jump = random.bits() % 40 == 0 ? 5 : 0;
      for (const BodyId platform : platforms) {
        const Vec3 homeward = Vec3{0, 0, 1} - course.world.pose(platform)->position;
        const Vec3 spin = multiply(random.point(1), {0.2, 0.2, 2});
        ASSERT_TRUE(i % 50 != 0 || course.world.set_velocity(platform, random.point(1.5) + homeward / 3, spin));
      }
      const Vec3 before = course.hero.position;
      course.run(1, input);
      ASSERT_FALSE(HasFailure());
      ASSERT_TRUE(succeeds(course.world.validate()));
      ASSERT_GT(course.hero.position.z, -1e-9);
      if (!is_still) continue;
      ASSERT_FALSE(course.last.crushed);
      const Vec3 move = course.hero.position - before;
      const Ray path{before + Vec3{0, 0, 0.9}, normalized(move), length(move)};
      ASSERT_EQ(course.world.cast_ray(path, {.except = course.hero.body})->hit.outcome, RayOutcome::miss);
      // If a capsule can go straight there, then so can the character.
      const Vec3 stride = input.walk / 60;
      const BodyCastHit ahead = *course.world.cast_shape(Capsule{0.301, 0.6}, {before + Vec3{0, 0, 0.9}}, stride * 1.2,
                                                         {.except = course.hero.body});
      if (ahead.hit.outcome == CastOutcome::miss && !course.last.wall && course.hero.ground &&
          course.last.landing_speed == 0) {
        ASSERT_GT(dot(move, stride), 0.5 * length_squared(stride));
      }
    }
  }
}

}  // namespace
}  // namespace impinge::testing
