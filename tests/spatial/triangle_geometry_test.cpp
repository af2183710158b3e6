#include "spatial/triangle_geometry.h"

#include <gtest/gtest.h>

#include "spatial/triangle_ray.h"
#include "support/random.h"

namespace impinge {

using namespace detail;

namespace {

using testing::Random;

// Small whole coordinates make coplanar, collinear, repeated and touching cases common.
TriangleCorners awkward_triangle(Random& random, int kind) {
  TriangleCorners t{random.point(1), random.point(1), random.point(1)};
  if (kind == 1)
    t[2] = lerp(t[0], t[1], random.uniform(0, 1)) + random.direction() * std::pow(10.0, -random.uniform(4, 17));
  if (kind < 2) return t;
  for (Vec3& corner : t)
    corner = {std::round(corner.x * 2), std::round(corner.y * 2), kind == 2 ? 0 : std::round(corner.z)};
  return t;
}

Vec3 point_within(Random& random, const TriangleCorners& t) {
  const auto share = [&] { return std::clamp(random.uniform(-0.3, 1.3), 0.0, 1.0); };
  const Vec3 on_edge = lerp(t[0], t[1], share());
  return lerp(on_edge, t[2], share());
}

TEST(TriangleGeometry, NearestPointHasAllCornersBehindIt) {
  Random random(1);
  for (int i = 0; i < 20000; ++i) {
    const TriangleCorners t = awkward_triangle(random, i % 4);
    const Vec3 point = random.point(2);
    const Vec3 nearest = nearest_on_triangle(t, point);
    for (const Vec3& corner : t) ASSERT_LT(dot(point - nearest, corner - nearest), 1e-7) << i;
    const Vec3 inside = point_within(random, t);
    ASSERT_LE(length(point - nearest), length(point - inside) + 1e-14) << i;
    ASSERT_LT(length(nearest_on_triangle(t, inside) - inside), 1e-14) << i;
  }
}

TEST(TriangleGeometry, ClosestPointsLieOnBothAndProveTheGap) {
  Random random(2);
  for (int i = 0; i < 40000; ++i) {
    const TriangleCorners a = awkward_triangle(random, i % 4);
    const TriangleCorners b = awkward_triangle(random, i / 4 % 4);
    const NearestPoints nearest = nearest_between_triangles(a, b).value_or(NearestPoints{{9, 9, 9}, {}, 0});
    ASSERT_LT(length(nearest_on_triangle(a, nearest.on_a) - nearest.on_a), 1e-14) << i;
    ASSERT_LT(length(nearest_on_triangle(b, nearest.on_b) - nearest.on_b), 1e-14) << i;
    const Vec3 gap = nearest.on_b - nearest.on_a;
    ASSERT_EQ(nearest.distance_squared, length_squared(gap));
    for (const Vec3& corner : a) ASSERT_LT(dot(gap, corner - nearest.on_a), 1e-7) << i;
    for (const Vec3& corner : b) ASSERT_GT(dot(gap, corner - nearest.on_b), -1e-7) << i;
    ASSERT_TRUE(nearest_between_triangles(a, b, length(gap) * (1 + 1e-14))) << i;
    ASSERT_TRUE(length(gap) == 0 || !nearest_between_triangles(a, b, length(gap) * 0.99)) << i;
  }
}

TEST(TriangleGeometry, TrianglesWithACommonPointTouchInAnyFrame) {
  Random random(3);
  for (int i = 0; i < 40000; ++i) {
    TriangleCorners a = awkward_triangle(random, i % 4);
    TriangleCorners b = awkward_triangle(random, i / 4 % 4);
    const Vec3 shift = point_within(random, a) - point_within(random, b);
    const Pose pose = random.pose(i % 3 ? 10 : 5e6);
    for (Vec3& corner : a) corner = to_world(pose, corner);
    for (Vec3& corner : b) corner = to_world(pose, corner + shift);
    ASSERT_TRUE(nearest_between_triangles(a, b, 0)) << i;
  }
}

TEST(TriangleGeometry, BoxTestSeesPastTheTrianglesBounds) {
  const TriangleCorners t{{{3, 0, 0}, {0, 3, 0}, {0, 0, 3}}};
  EXPECT_TRUE(triangle_meets_box(t, {{}, {1, 1, 1}}));
  EXPECT_FALSE(triangle_meets_box(t, {{}, {1, 1, 0.99}}));
  EXPECT_FALSE(triangle_meets_box(t, {{1.6, 1.6, -1}, {2, 2, 1}}));
  EXPECT_TRUE(triangle_meets_box(t, {Aabb{}.max, Aabb{}.min}));
}

TEST(TriangleRay, TellsFrontFromBackOnEveryAxis) {
  Random random(4);
  for (int i = 0; i < 500; ++i) {
    const TriangleCorners t = awkward_triangle(random, 0);
    const Vec3 direction = random.direction() * 3;
    const auto crossing =
        TriangleRay((t[0] + t[1] + t[2]) / 3 - direction * 2, direction).crossing(t).value_or(RayCrossing{});
    EXPECT_NEAR(crossing.t, 2, 1e-9);
    EXPECT_EQ(crossing.front, dot(direction, cross(t[1] - t[0], t[2] - t[0])) < 0);
  }
}

TEST(TriangleRay, ARayInThePlaneNeverHitsOffTheTriangle) {
  Random random(5);
  for (int i = 0; i < 20000; ++i) {
    const TriangleCorners t = awkward_triangle(random, 0);
    const auto in_plane = [&] { return (t[1] - t[0]) * random.uniform(-2, 2) + (t[2] - t[0]) * random.uniform(-2, 2); };
    const Vec3 origin = t[0] + in_plane();
    const Vec3 direction = in_plane();
    if (const auto crossing = TriangleRay(origin, direction).crossing(t)) {
      const Vec3 point = origin + direction * crossing->t;
      ASSERT_LT(length(nearest_on_triangle(t, point) - point), 1e-12) << i;
    }
  }
}

}  // namespace
}  // namespace impinge
