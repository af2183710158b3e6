#include <algorithm>

#include "impinge/query/pair.h"
#include "world_support.h"

namespace impinge::testing {
namespace {

// A world with moves that no update has seen, and the bodies that a plain query should find in it.
class ScatteredWorld : public ::testing::TestWithParam<double> {
 protected:
  Random random{5};
  Vec3 centre{GetParam(), -GetParam(), 0};
  World world;
  std::vector<std::pair<BodyId, BodyDef>> solids;

  Pose random_pose() { return {centre + random.point(7), random.rotation()}; }

  void SetUp() override {
    ASSERT_TRUE(
        succeeds(world.add({.pose = {centre}, .shape = HalfSpace{{0, 0, 1}, -7}, .motion = BodyMotion::fixed})));
    for (int i = 0; i < 80; ++i) {
      ASSERT_TRUE(
          succeeds(world.add({random_pose(), random_solid(random), static_cast<BodyMotion>(i % 3), i % 10 == 0})));
    }
    world.update();
    for (const BodyId id : world.bodies()) {
      ASSERT_TRUE(id.index % 2 == 0 || world.set_pose(id, random_pose()));
      if (!world.body(id)->sensor) solids.emplace_back(id, *world.body(id));
    }
    ASSERT_TRUE(succeeds(world.add({random_pose(), Ray{{}, {1, 0, 0}, 9}, BodyMotion::kinematic})));
  }
};

TEST_P(ScatteredWorld, RaysMatchBruteForce) {
  for (int i = 0; i < 100; ++i) {
    const Ray ray{random_pose().position, random.direction() * 3, i % 2 ? 6 : Aabb::unbounded};
    std::vector<std::pair<double, BodyId>> expected;
    for (const auto& [id, def] : solids) {
      const RayHit hit = *cast_ray(ray, def.shape, def.pose);
      if (hit.outcome != RayOutcome::miss) expected.emplace_back(hit.distance, id);
    }
    std::sort(expected.begin(), expected.end());
    std::vector<std::pair<double, BodyId>> found;
    for (const BodyRayHit& hit : *world.cast_ray_all(ray)) found.emplace_back(hit.hit.distance, hit.body);
    ASSERT_TRUE(found == expected) << i;
    ASSERT_EQ(world.cast_ray(ray)->body, expected.empty() ? BodyId{} : expected[0].second);
    ASSERT_EQ(world.cast_ray_any(ray)->body == BodyId{}, expected.empty());
  }
}

TEST_P(ScatteredWorld, OverlapsNearestAndCastsMatchBruteForce) {
  for (int i = 0; i < 30; ++i) {
    const Shape shape = random_solid(random);
    const Pose pose = random_pose();
    const Vec3 move = random.point(8);
    std::vector<BodyId> overlapped;
    double depth = -Aabb::unbounded;
    double time = 1;
    for (const auto& [id, def] : solids) {
      if (intersects(shape, pose, def.shape, def.pose)) overlapped.push_back(id);
      depth = std::max(depth, closest_points(shape, pose, def.shape, def.pose).depth);
      time = std::min(time, cast_shape(shape, pose, move, def.shape, def.pose)->time);
    }
    ASSERT_TRUE(*world.overlapping(shape, pose) == overlapped) << i;
    ASSERT_EQ(world.nearest_body(shape, pose)->value_or(NearestBody{}).contact.depth, depth);
    ASSERT_EQ(world.nearest_body(shape, pose, 0.3)->has_value(), depth >= -0.3);
    ASSERT_EQ(world.cast_shape(shape, pose, move)->hit.time, time);
  }
}

INSTANTIATE_TEST_SUITE_P(NearAndFar, ScatteredWorld, ::testing::Values(0.0, 5e6));

TEST(WorldQueries, FiltersChooseTheBodies) {
  World world;
  const BodyId sensor = *world.add({.pose = {{0, 0, 2}}, .shape = Sphere{0.5}, .sensor = true});
  const BodyId first = *world.add(ball_at({0, 0, 4}));
  const BodyId twin = *world.add(ball_at({0, 0, 4}, BodyMotion::fixed));
  const BodyId other_layer = *world.add({.pose = {{0, 0, 6}}, .shape = Sphere{0.5}, .layers = 2});
  EXPECT_EQ(world.cast_ray({})->body, first);
  EXPECT_EQ(world.cast_ray({}, {.sensors = true})->body, sensor);
  EXPECT_EQ(world.cast_ray({}, {.except = first})->body, twin);
  EXPECT_EQ(world.cast_ray({}, {.mask = 2})->body, other_layer);
  EXPECT_EQ(world.cast_ray({}, {.accept = [](BodyId) { return false; }})->hit.outcome, RayOutcome::miss);
}

TEST(WorldQueries, BadInputAndMeaninglessPairsAreRefused) {
  World world;
  EXPECT_TRUE(fails_with(world.cast_ray({{}, {}}), "direction"));
  EXPECT_TRUE(fails_with(world.overlapping(Sphere{-1}, {}), "radius"));
  EXPECT_TRUE(fails_with(world.cast_shape(Sphere{1}, {}, {Aabb::unbounded, 0, 0}), "translation"));
  EXPECT_TRUE(fails_with(world.nearest_body(Sphere{1}, {}, -1), "max_distance"));
  const BodyId ball = *world.add(ball_at({1e6, 0, 0}));
  EXPECT_EQ(*world.overlapping(HalfSpace{}, {}), std::vector{ball});
  ASSERT_TRUE(succeeds(world.add({.shape = HalfSpace{}, .motion = BodyMotion::fixed})));
  EXPECT_TRUE(fails_with(world.overlapping(HalfSpace{}, {}), "against body 1"));
}

}  // namespace
}  // namespace impinge::testing
