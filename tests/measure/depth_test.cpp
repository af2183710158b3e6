#include <gtest/gtest.h>

#include "impinge/query/overlap.h"
#include "query/cells/depth_search.h"
#include "solid/mesh_data.h"
#include "support/box_unions.h"

namespace impinge {

using namespace detail;

namespace {

using testing::BoxUnion;

constexpr double test_floor = 1e-6;

ProvenDepth depth_of(const Mesh& a, const Mesh& b, const Pose& b_in_a = {},
                     std::uint64_t budget = DepthSearch::default_budget) {
  SolidPair pair(a.data().solid(), b.data().solid(), b_in_a, test_floor);
  DepthSearch search(pair, 0, budget);
  search.run();
  return search.result();
}

bool is_clear(const BoxUnion& a, const BoxUnion& b, const Vec3& move, double slack) {
  for (const Aabb& p : a.boxes) {
    for (const Aabb& q : b.boxes) {
      if (min_coordinate(min(p.max + move - q.min, q.max - p.min - move)) > slack) return false;
    }
  }
  return true;
}

/// Every side of every blocked box of moves is at a whole number, and so is the nearest free move.
double counted_depth(const BoxUnion& a, const BoxUnion& b) {
  constexpr int reach = BoxUnion::side;
  double least = reach;
  for (int x = -reach; x <= reach; ++x) {
    for (int y = -reach; y <= reach; ++y) {
      for (int z = -reach; z <= reach; ++z) {
        const Vec3 move{1.0 * x, 1.0 * y, 1.0 * z};
        if (length(move) < least && is_clear(a, b, move, 0)) least = length(move);
      }
    }
  }
  return least;
}

TEST(Depth, IsTheCountedOneWhateverThePoseTessellationOrOrder) {
  testing::Random random(6);
  for (int i = 0; i < 80; ++i) {
    const BoxUnion a = BoxUnion::random(random, 2 + i % 7);
    const BoxUnion b = BoxUnion::random(random, 2 + i % 5);
    const double exact = counted_depth(a, b);
    const Pose frame_a = random.pose(5);
    const Pose frame_b = random.pose(5);
    const Mesh mesh_a = *Mesh::create(testing::placed(i % 2 == 0 ? a.skin() : a.shells(), frame_a));
    const Mesh mesh_b = *Mesh::create(testing::placed(i % 3 == 0 ? b.shells() : b.skin(), frame_b));
    const Pose b_in_a = frame_a * inverse(frame_b);
    for (const ProvenDepth& depth : {depth_of(mesh_a, mesh_b, b_in_a), depth_of(mesh_b, mesh_a, inverse(b_in_a))}) {
      EXPECT_LE(depth.lower, exact) << i;
      EXPECT_NEAR(depth.lower, exact, 1e-5) << i;
      EXPECT_NEAR(depth.upper, exact, 1e-8) << i;
    }
    const Vec3 move = rotate(inverse(frame_a.rotation), depth_of(mesh_a, mesh_b, b_in_a).separation);
    EXPECT_TRUE(is_clear(a, b, move, 2 * test_floor)) << i;
  }
}

TEST(Depth, MovingBySeparationClearsAndNothingShorterDoes) {
  testing::Random random(7);
  const Mesh ring = *Mesh::create(testing::torus_triangles(3, 1, 10, 6));
  for (int i = 0; i < 30; ++i) {
    const Mesh a = *Mesh::create(BoxUnion::random(random, 3).skin());
    const Mesh b = i % 2 == 0 ? ring : *Mesh::create(BoxUnion::random(random, 4).shells());
    const Pose b_in_a{Vec3{4, 4, 4} + random.point(2), random.rotation()};
    const ProvenDepth depth = depth_of(a, b, b_in_a);
    SolidPair pair(a.data().solid(), b.data().solid(), b_in_a, test_floor);
    EXPECT_LT(depth.upper - depth.lower, 1e-4) << i;
    EXPECT_FALSE(pair.overlaps(depth.separation)) << i;
    if (depth.upper == 0) continue;
    EXPECT_TRUE(pair.overlaps(depth.separation * (0.99 * depth.lower / depth.upper))) << i;
    for (int k = 0; k < 50; ++k) EXPECT_TRUE(pair.overlaps(random.direction() * (0.99 * depth.lower))) << i;
    EXPECT_LT(a.data().tree().closest_point(depth.point_b - depth.separation)->distance, 1e-4) << i;
    EXPECT_LT(b.data().tree().closest_point(to_local(b_in_a, depth.point_b))->distance, 1e-4) << i;
  }
}

TEST(Depth, OfATubeInItsLikeIsItsWidthAndTakesFewNodes) {
  // A ring with four sides across is a tube once they are squared up.
  TriangleMesh tube = testing::torus_triangles(9.5, 0.5, 24, 4);
  for (std::size_t v = 0; v < tube.vertices.size(); ++v) {
    const Vec3 outward = normalized(Vec3{tube.vertices[v].x, tube.vertices[v].y, 0});
    tube.vertices[v] = outward * (v % 4 < 2 ? 10 : 9) + Vec3{0, 0, v % 4 == 1 || v % 4 == 2 ? 500.0 : -500.0};
  }
  const Mesh mesh = *Mesh::create(tube);
  for (const double tilt : {0.0, 1e-9}) {
    const Pose b_in_a{{0, 0, 300}, Quat::from_axis_angle({1, 2, 0}, tilt)};
    const ProvenDepth depth = depth_of(mesh, mesh, b_in_a, DepthSearch::default_budget / 50);
    EXPECT_NEAR(depth.upper, 20 * std::cos(std::numbers::pi / 24), 1e-5);
    EXPECT_NEAR(depth.lower, depth.upper, 1e-5);
  }
}

TEST(Depth, ASmallBudgetWidensTheBoundsButKeepsThemTrue) {
  const Mesh ring = *Mesh::create(testing::torus_triangles(3, 1, 12, 8));
  const Pose shifted{{0.3, 0.2, 0.1}, Quat::from_axis_angle({1, 2, 0}, 0.3)};
  const ProvenDepth exact = depth_of(ring, ring, shifted);
  const ProvenDepth rough = depth_of(ring, ring, shifted, 1);
  EXPECT_LT(rough.lower, exact.lower);
  EXPECT_GE(rough.upper, exact.upper);
  EXPECT_FALSE(SolidPair(ring.data().solid(), ring.data().solid(), shifted, test_floor).overlaps(rough.separation));
}

TEST(Depth, ASheetOnTheWallBetweenTwoCellsIsInside) {
  const Mesh stack = *Mesh::create(BoxUnion{{{{0, 0, 0}, {4, 4, 1}}, {{0, 0, 1}, {4, 4, 3}}}}.shells());
  const Mesh sheet = *Mesh::create({{{1.5, 1.5, 1}, {2.5, 1.5, 1}, {2, 2.5, 1}}, {{0, 1, 2}}});
  EXPECT_NEAR(depth_of(sheet, stack).upper, 1, 1e-9);
  EXPECT_NEAR(depth_of(stack, sheet, {{0, 0, 0.3}, {}}).upper, 1.3, 1e-9);
  EXPECT_EQ(depth_of(stack, sheet, {{0, 0, 2}, {}}).upper, 0);
}

TEST(Depth, SheetsThatCrossAlongTheirOwnEdgesOverlap) {
  TriangleMesh grid{{{-1, -1, 0}, {0, -1, 0}, {1, -1, 0}, {-1, 1, 0}, {0, 1, 0}, {1, 1, 0}}, {}};
  testing::add_quad(grid, 0, 1, 4, 3);
  testing::add_quad(grid, 1, 2, 5, 4);
  const Mesh sheet = *Mesh::create(grid);
  EXPECT_NEAR(depth_of(sheet, sheet, {{}, Quat::from_axis_angle({0, 1, 0}, std::numbers::pi / 2)}).upper, 1, 1e-6);
}

TEST(Overlap, HasTheCountedVolumeAndAPointInBoth) {
  testing::Random random(8);
  for (int i = 0; i < 60; ++i) {
    const BoxUnion a = BoxUnion::random(random, 4);
    const BoxUnion b = BoxUnion::random(random, 4);
    double volume = 0;
    BoxUnion::for_each_unit_cube([&](const Vec3& p) { volume += a.contains(p) && b.contains(p) ? 1 : 0; });
    const Pose pose = random.pose(100);
    const Mesh mesh_a = *Mesh::create(a.shells());
    const Mesh mesh_b = *Mesh::create(i % 2 == 0 ? b.skin() : b.shells());
    const std::optional<Overlap> shared = *overlap(mesh_a, pose, mesh_b, pose, test_floor);
    ASSERT_EQ(shared.has_value(), volume > 0) << i;
    if (!shared) continue;
    EXPECT_NEAR(shared->volume, volume, 1e-8) << i;
    EXPECT_TRUE(a.contains(to_local(pose, shared->point)) && b.contains(to_local(pose, shared->point))) << i;
    EXPECT_GE(shared->thickness, 0.9) << i;
    EXPECT_GE(shared->extents[0] * shared->extents[1] * shared->extents[2], volume - 1e-8) << i;
    EXPECT_NEAR(*Mesh::create(*overlap_surface(mesh_a, pose, mesh_b, pose, test_floor))->volume(), volume, 1e-6) << i;
  }
}

TEST(Overlap, RefusesABadPose) {
  const Mesh cube = *Mesh::create(testing::box_triangles({0, 0, 0}, {1, 1, 1}));
  EXPECT_EQ(overlap(cube, {{}, {0, 0, 0, 0}}, cube, {}).error().message, "a rotation is the zero quaternion");
}

}  // namespace
}  // namespace impinge
