#include <gtest/gtest.h>

#include <vector>

#include "base/arc_tangent.h"
#include "base/sin_cos.h"
#include "impinge/base/aabb.h"
#include "impinge/base/result.h"
#include "impinge/base/triangle_mesh.h"
#include "support/random.h"

namespace impinge {
namespace {

TEST(Trigonometry, AgreesWithTheCLibrary) {
  testing::Random random(2);
  for (int i = 0; i < 20000; ++i) {
    const Vec3 v = random.point(1);
    const double y = std::ldexp(v.y, random.integer(-40, 40));
    ASSERT_DOUBLE_EQ(detail::arc_tangent(y, v.x), std::atan2(y, v.x));
    ASSERT_DOUBLE_EQ(detail::arc_tangent(v.y, v.x), std::atan2(v.y, v.x));
    ASSERT_DOUBLE_EQ(detail::arc_cosine(v.z), std::acos(v.z));
    ASSERT_NEAR(detail::tangent_of(1.5 * v.z) / std::tan(1.5 * v.z), 1, 2e-15);
  }
  for (const double y : {0.0, -0.0, 1.0, -1.0, HUGE_VAL}) {
    for (const double x : {0.0, -0.0, 1.0, -1.0, HUGE_VAL}) EXPECT_EQ(detail::arc_tangent(y, x), std::atan2(y, x));
  }
  EXPECT_GT(detail::tangent_of(std::numbers::pi / 2), 1e16);
  EXPECT_EQ(0 * detail::tangent_of(std::numbers::pi / 2), 0);
}

TEST(Quat, AgreesWithItsMatrixBothWays) {
  testing::Random random(1);
  for (int i = 0; i < 200; ++i) {
    const Quat q = random.rotation();
    const Vec3 v = random.point(1);
    EXPECT_LT(length(rotate(q, v) - to_matrix(q) * v), 1e-14);
    EXPECT_NEAR(std::abs(dot(Quat::from_matrix(to_matrix(q)), q)), 1, 1e-14);
  }
}

TEST(Mat3, InverseUndoesIt) {
  const Mat3 m{{2, 1, 0}, {-1, 3, 1}, {0.5, 0, 4}};
  EXPECT_LT(length(inverse(m) * (m * Vec3{1, 2, 3}) - Vec3{1, 2, 3}), 1e-14);
}

TEST(Pose, RelativeKeepsItsDigitsFarFromTheOrigin) {
  const Quat turn = Quat::from_axis_angle({1, 2, 3}, 0.7);
  const Pose near = relative({{0, 0, 0}, turn}, {{0.25, 0.5, 1}, {}});
  EXPECT_EQ(relative({{5e6, 4e6, 0}, turn}, {{5e6 + 0.25, 4e6 + 0.5, 1}, {}}), near);
}

TEST(Aabb, TransformedHoldsEveryPoint) {
  testing::Random random(2);
  for (int i = 0; i < 200; ++i) {
    const Pose pose = random.pose(5);
    EXPECT_TRUE(transformed({{-1, -1, -1}, {1, 1, 1}}, pose).contains(to_world(pose, random.point(1))));
  }
}

TEST(TriangleMesh, CanBeAppendedToItself) {
  TriangleMesh mesh{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}};
  mesh.append(mesh);
  EXPECT_EQ(mesh.triangles, (std::vector<TriangleIndices>{{0, 1, 2}, {3, 4, 5}}));
  EXPECT_EQ(mesh.vertices[4], (Vec3{1, 0, 0}));
}

TEST(Result, HoldsAValueOrItsCause) {
  EXPECT_EQ(*Result<int>(3), 3);
  const Result<int> failed = Error{"no radius"};
  ASSERT_FALSE(failed);
  EXPECT_EQ(failed.error().message, "no radius");
}

}  // namespace
}  // namespace impinge
