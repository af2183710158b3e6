#include "spatial/triangle_tree.h"

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <set>

#include "impinge/spatial/vector_target.h"
#include "spatial/triangle_ray.h"
#include "support/meshes.h"
#include "support/random.h"

namespace impinge {

using namespace detail;

namespace {

using testing::Random;

TriangleMesh moved_mesh(TriangleMesh mesh, const Pose& pose) {
  for (Vec3& vertex : mesh.vertices) vertex = to_world(pose, vertex);
  return mesh;
}

TEST(TriangleTree, RaysAndPointsMatchBruteForce) {
  Random random(1);
  for (const Vec3& centre : {Vec3{}, Vec3{5e6, 5e6, 0}}) {
    const TriangleTree tree(moved_mesh(testing::torus_triangles(1, 0.4, 20, 10), {centre, random.rotation()}));
    for (int i = 0; i < 200; ++i) {
      const Vec3 origin = centre + random.point(1.5);
      const Vec3 direction = random.direction();
      const TriangleRay ray(origin, direction);
      double first = Aabb::unbounded;
      double least = Aabb::unbounded;
      int hits = 0;
      for (std::uint32_t t = 0; t < tree.size(); ++t) {
        least = std::min(least, length(nearest_on_triangle(tree.corners(t), origin) - origin));
        const auto crossing = ray.crossing(tree.corners(t));
        if (!crossing || crossing->t < 0) continue;
        first = std::min(first, crossing->t);
        ++hits;
      }
      ASSERT_EQ(tree.closest_point(origin).value_or(TrianglePoint{}).distance, least);
      ASSERT_FALSE(tree.closest_point(origin, least * 0.99));
      ASSERT_EQ(tree.closest_hit(origin, direction).value_or(TriangleHit{0, Aabb::unbounded}).t, first);
      ASSERT_EQ(tree.any_hit(origin, direction, first).has_value(), hits > 0);
      ASSERT_FALSE(tree.any_hit(origin, direction, first * 0.99));
      tree.for_each_hit(origin, direction, Aabb::unbounded, [&](const TriangleHit&) { return --hits >= 0; });
      ASSERT_EQ(hits, 0);
    }
  }
}

TEST(TriangleTree, NoRayLeaksThroughAnEdgeOrACorner) {
  Random random(2);
  for (int i = 0; i < 300; ++i) {
    const Pose pose = i % 2 ? random.pose(100) : Pose{};
    const TriangleTree tree(moved_mesh(testing::box_triangles({-1, -1, -1}, {1, 1, 1}), pose));
    const Vec3 origin = pose.position + random.point(i % 4 ? 0.5 : 0);
    for (std::uint32_t t = 0; t < tree.size(); ++t) {
      for (double share : {0.0, 0.5, random.uniform(0, 1)}) {
        const Vec3 aim = lerp(tree.corners(t)[t % 3], tree.corners(t)[(t + 1) % 3], share);
        ASSERT_NEAR(tree.closest_hit(origin, aim - origin).value_or(TriangleHit{}).t, 1, 1e-12);
      }
    }
  }
}

TEST(TriangleTree, RaysAlongAxesFindEveryLayerOfALopsidedTree) {
  // Each square is twice the size of the last, so that the tree wants to be a chain.
  TriangleMesh mesh;
  constexpr std::uint32_t layers = 150;
  for (std::uint32_t i = 0; i < layers; ++i) {
    const double size = std::ldexp(1, static_cast<int>(i) - 100);
    mesh.vertices.insert(mesh.vertices.end(), {{0, 0, size}, {size, 0, size}, {size, size, size}, {0, size, size}});
    mesh.triangles.insert(mesh.triangles.end(), {{4 * i, 4 * i + 1, 4 * i + 2}, {4 * i, 4 * i + 2, 4 * i + 3}});
  }
  const TriangleTree tree(mesh);
  for (const double zero : {0.0, -0.0}) {
    std::uint32_t hits = 0;
    tree.for_each_hit({}, {zero, zero, 1}, Aabb::unbounded, [&](const TriangleHit&) { return ++hits > 0; });
    EXPECT_EQ(hits, 2 * layers);
    EXPECT_EQ(tree.closest_hit({0.75, 0, 0}, {zero, zero, 1}, 1).value_or(TriangleHit{}).t, 1);
    EXPECT_EQ(tree.closest_hit({1, 0.5, 1}, {zero, zero, -1}, 0).value_or(TriangleHit{}).triangle, 200U);
  }
}

TEST(TriangleTree, GapsMatchBruteForce) {
  Random random(3);
  const TriangleMesh ring = testing::torus_triangles(1, 0.2, 9, 5);
  for (int i = 0; i < 60; ++i) {
    const Vec3 centre = i % 2 ? Vec3{} : Vec3{5e6, -3e6, 10};
    const TriangleTree a(moved_mesh(ring, {centre}));
    const Pose b_in_a{centre + random.point(2), random.rotation()};
    const TriangleTree b(ring);
    const TriangleTree placed(moved_mesh(ring, b_in_a));
    double least = Aabb::unbounded;
    for (std::uint32_t s = 0; s < a.size(); ++s) {
      for (std::uint32_t t = 0; t < b.size(); ++t) {
        if (const auto nearest = nearest_between_triangles(a.corners(s), placed.corners(t), least))
          least = std::sqrt(nearest->distance_squared);
      }
    }
    const SurfaceGap gap = surface_gap(a, b, b_in_a).value_or(SurfaceGap{-1});
    ASSERT_NEAR(gap.distance, least, i % 2 ? 1e-14 : 1e-8);
    ASSERT_EQ(gap.distance, length(gap.point_a - gap.point_b));
    ASSERT_LT(length(nearest_on_triangle(placed.corners(gap.triangle_b), gap.point_b) - gap.point_b), 1e-7);
    ASSERT_EQ(surfaces_touch(a, b, b_in_a), least == 0);
    ASSERT_TRUE(surfaces_touch(a, b, b_in_a, least * 1.001));
    ASSERT_EQ(surface_gap(a, b, b_in_a, least * 0.999).has_value(), least == 0);
  }
}

TEST(TriangleTree, FaceToFaceTouchesAndTiesTakeTheLowestTriangles) {
  const TriangleTree big(testing::box_triangles({-2, -2, -1}, {2, 2, 0}));
  const TriangleTree small(testing::box_triangles({-1, -1, 0}, {1, 1, 1}));
  EXPECT_TRUE(surfaces_touch(big, small, {}));
  EXPECT_FALSE(surfaces_touch(big, small, {{0, 0, 1e-12}}));
  const SurfaceGap gap = surface_gap(big, small, {{0, 0, 0.25}}).value_or(SurfaceGap{});
  EXPECT_EQ(gap.distance, 0.25);
  EXPECT_EQ(gap.triangle_a, 2U);
  EXPECT_EQ(gap.triangle_b, 0U);

  std::set<std::uint32_t> in_box;
  big.for_each_in_box({{0.5, -1.5, -0.1}, {1.5, -0.5, 0.1}}, [&](std::uint32_t t) { return in_box.insert(t).second; });
  EXPECT_EQ(in_box, std::set<std::uint32_t>{2});
}

TEST(TriangleTree, AnswersAlikeAtAnyScaleAndFromAnyDistance) {
  const TriangleMesh ring = testing::torus_triangles(1, 0.4, 12, 6);
  const TriangleTree plain(ring);
  Random random(5);
  for (const double scale : {0x1p-80, 0x1p-40, 0x1p40, 0x1p80}) {
    TriangleMesh scaled = ring;
    for (Vec3& vertex : scaled.vertices) vertex *= scale;
    const TriangleTree tree(scaled);
    for (int i = 0; i < 40; ++i) {
      const Vec3 origin = random.direction() * std::pow(10, random.uniform(0, 9));
      const Vec3 direction = random.point(1) - origin;
      double first = Aabb::unbounded;
      for (std::uint32_t t = 0; t < tree.size(); ++t) {
        const auto crossing = TriangleRay(origin * scale, direction).crossing(tree.corners(t));
        if (crossing && crossing->t >= 0) first = std::min(first, crossing->t);
      }
      EXPECT_EQ(tree.closest_hit(origin * scale, direction).value_or(TriangleHit{0, Aabb::unbounded}).t, first);
    }
    const Pose pose = random.pose(4);
    EXPECT_EQ(surface_gap(tree, tree, {pose.position * scale, pose.rotation}).value_or(SurfaceGap{-1}).distance,
              surface_gap(plain, plain, pose).value_or(SurfaceGap{}).distance * scale);
  }
}

std::vector<std::uint32_t> visiting_order() {
  const TriangleTree triangles(testing::torus_triangles(1, 0.4, 16, 8));  // it keeps the target that it was built on
  const BoxTree& tree = triangles.boxes();
  Random random(4);
  std::vector<std::uint32_t> order;
  const auto note = [&](auto... items) {
    (order.push_back(items), ...);
    return 1;
  };
  tree.for_each_self_pair(note);
  for (int i = 0; i < 30; ++i) {
    const Pose pose = random.pose(1.5);
    tree.for_each_overlap(inflated({pose.position, pose.position}, 0.5), note);
    tree.for_each_nearest({pose.position, pose.position}, 2, note);
    tree.for_each_on_ray(pose.position, random.direction(), 2, note);
    tree.for_each_pair(tree, pose, 0.05, note);
    tree.for_each_nearest_pair(tree, pose, 0.2, note);
    triangles.packs().for_each_on_ray(pose.position, random.direction(), 2, note);
    triangles.packs().for_each_nearest_pair(triangles.packs(), pose, 0.2, note);
  }
  return order;
}

TEST(VectorTargets, AllVisitInTheSameOrder) {
  const std::vector<std::uint32_t> expected = visiting_order();
  const std::string_view best = vector_target();
  std::set<std::string_view> tried;
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    tried.insert(vector_target());
    EXPECT_TRUE(visiting_order() == expected) << vector_target();
  }
  hwy::SetSupportedTargetsForTest(0);
  EXPECT_TRUE(tried.contains(best));
  EXPECT_TRUE(best != "AVX2" || tried.size() == 3);
}

}  // namespace
}  // namespace impinge
