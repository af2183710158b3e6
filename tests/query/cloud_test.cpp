// Large point clouds against brute force. The table of pairs has small ones.

#include "impinge/query/ray.h"
#include "query/samples.h"

namespace impinge::testing {
namespace {

/// A wavy sheet, with a heap of equal points and a stray one far off.
std::vector<Vec3> camera_points(Random& random) {
  std::vector<Vec3> points(4000);
  for (Vec3& point : points) {
    point = random.point(1);
    point.z = 0.2 * std::sin(3 * point.x);
  }
  points.insert(points.end(), 100, {0.5, 0.5, 0.5});
  points.push_back({1e7, 0, 0});
  return points;
}

TEST(PointCloud, DistancesAndRaysAgreeWithEachBall) {
  Random random = seeded(81);
  const PointCloud cloud = *PointCloud::create(camera_points(random), 0.01);
  const Pose pose = random.pose(1);
  for (const Type type : {Type::sphere, Type::box, Type::hull, Type::mesh, Type::compound, Type::cloud, Type::scaled}) {
    const Shape other = sample_of(type, random, 0.2).shape;
    const Pose place = pose * Pose{random.point(0.5) - Vec3{0, 0, 1.2}, random.rotation()};
    const Ray ray{place.position, to_world(pose, cloud.points()[random.bits() % 4000]) - place.position};
    double depth = -Aabb::unbounded;
    double distance = Aabb::unbounded;
    std::size_t crossed = 0;
    for (const Vec3& point : cloud.points()) {
      const Pose ball{to_world(pose, point)};
      depth = std::max(depth, closest_points(Sphere{0.01}, ball, other, place).depth);
      const RayHit hit = *cast_ray(ray, Sphere{0.01}, ball);
      distance = std::min(distance, hit.distance);
      crossed += hit.outcome == RayOutcome::hit ? 1 : 0;
    }
    const ClosestPoints nearest = closest_points(cloud, pose, other, place);
    EXPECT_NEAR(nearest.depth, depth, 1e-9);
    EXPECT_NEAR(length(nearest.local_a - cloud.points()[nearest.feature_a.triangle]), 0.01, 1e-9);
    EXPECT_NEAR(cast_ray(ray, cloud, pose)->distance, distance, 1e-9);
    EXPECT_EQ(cast_ray_all(ray, cloud, pose)->size(), crossed);
  }
}

TEST(PointCloud, ABoxOnThousandsOfBallsHasFewPatches) {
  std::vector<Vec3> points;
  for (int i = -50; i <= 50; ++i) {
    for (int j = -50; j <= 50; ++j) points.push_back({0.01 * i, 0.01 * j, 0});
  }
  const PointCloud cloud = *PointCloud::create(points, 0.01);
  const ContactSet flat = *contacts(cloud, {}, Box{{1, 1, 0.1}}, {{0, 0, 0.109}});
  ASSERT_EQ(flat.size(), 4U);
  for (const Contact& contact : flat) {
    EXPECT_NEAR(contact.depth, 0.001, 1e-12);
    EXPECT_NEAR(std::abs(contact.point_a.x * contact.point_a.y), 0.25, 1e-12);
  }
  const ContactSet sunk = *contacts(Sphere{0.4}, {{0, 0, 0.1}}, cloud, {});
  EXPECT_LT(sunk.size(), 400U);
  EXPECT_NEAR(sunk.deepest()->depth, 0.31, 1e-12);
}

TEST(PointCloud, TheDepthInADenseWallIsItsWayOut) {
  Random random = seeded(82);
  std::vector<Vec3> points;
  for (int i = -25; i <= 25; ++i) {
    for (int j = -25; j <= 25; ++j) points.push_back({0.02 * i, 0.02 * j, 0});
  }
  const PointCloud wall = *PointCloud::create(points, 0.02);
  for (const Type type : {Type::sphere, Type::box, Type::mesh, Type::compound}) {
    const Shape other = sample_of(type, random, 0.15).shape;
    const Pose pose{{}, random.rotation()};
    const ClosestPoints found = closest_points(wall, {}, other, pose, {.budget = 10'000'000});
    // The balls fill a slab of 0.014 to either side, and lie within one of 0.02.
    const Aabb box = bounds(other, pose);
    const double reach = std::min(box.max.z, -box.min.z);
    EXPECT_LE(found.lower, reach + 0.02);
    EXPECT_GE(found.upper, reach + 0.014);
    EXPECT_LE(found.upper, reach + 0.025);
    EXPECT_GT(found.lower, 0.7 * found.upper);
    EXPECT_NEAR(closest_points(wall, {}, other, shifted(pose, found.normal * found.depth)).depth, 0, 1e-4);
    EXPECT_GT(contacts(other, pose, wall, {})->deepest()->depth, 0.02);
  }
}

TEST(PointCloud, InACompoundItNamesBothThePartAndThePoint) {
  const PointCloud cloud = *PointCloud::create({{0, 0, 0}, {1, 0, 0}, {2, 0, 0}}, 0.1);
  const Compound both = *Compound::create({{Sphere{0.1}, {{0, 9, 0}}}, {cloud, {{0, 0, 1}}}});
  const Feature expected{1, 2};
  EXPECT_EQ(closest_points(both, {}, Sphere{}, {{2, 0, 2}}).feature_a, expected);
  EXPECT_EQ(contacts(Sphere{0.95}, {{2, 0, 2}}, both, {})->deepest()->feature_b, expected);
  EXPECT_EQ(cast_ray({{2, 0, 0}}, both)->feature, expected);
}

TEST(PointCloud, BadInputIsRefused) {
  EXPECT_EQ(PointCloud::create({}, 1).error().message, "a point cloud needs at least one point");
  EXPECT_EQ(PointCloud::create({{}, {0, std::nan(""), 0}}, 1).error().message, "point 1 of the cloud is not finite");
  EXPECT_EQ(PointCloud::create({{}}, -1).error().message, "the radius of the points is negative: -1");
}

}  // namespace
}  // namespace impinge::testing
