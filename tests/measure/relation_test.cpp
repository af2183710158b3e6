#include <gtest/gtest.h>

#include "impinge/clash/measurement.h"
#include "impinge/solid/booleans.h"
#include "support/box_unions.h"

namespace impinge {
namespace {

Mesh block(const Vec3& low, const Vec3& high) { return *Mesh::create(testing::box_triangles(low, high)); }

Mesh without(const Mesh& mesh, const Mesh& hole) { return **subtract(mesh, std::array{hole}); }

Mesh wall() { return block({-3, 0, 0}, {3, 0.3, 4}); }

Mesh wall_with_hole() { return without(wall(), block({-0.25, -1, 1}, {0.25, 1, 1.5})); }

/// The same in either order, and in any pose.
Measurement measured(const Mesh& a, const Mesh& b, const Criteria& criteria = {.touch = true}) {
  const Pose far{{4e5, 5e6, 200}, Quat::from_axis_angle({1, 2, 3}, 1)};
  Measurement result = measure(a, {}, b, {}, 1e-6, criteria).value();
  const Measurement swapped = measure(b, far, a, far, 1e-6, criteria).value();
  EXPECT_EQ(result.relation, swapped.relation);
  EXPECT_NEAR(result.distance, swapped.distance, 1e-6);
  return result;
}

void expect_relation(const Measurement& result, ClashStatus status, Relation relation, double distance) {
  EXPECT_EQ(result.status, status);
  EXPECT_EQ(result.relation, relation);
  EXPECT_NEAR(result.distance, distance, 1e-8);
}

TEST(Relation, Duplicate) {
  expect_relation(measured(wall(), wall()), ClashStatus::hard, Relation::duplicate, -0.3);
  const Mesh foil = block({0, 0, 0}, {1, 1, 0.0005});
  expect_relation(measured(foil, foil, {}), ClashStatus::hard, Relation::duplicate, -0.0005);
}

TEST(Relation, FlushGapAndShallow) {
  expect_relation(measured(block({0, 0.3, 0}, {1, 1, 1}), wall()), ClashStatus::touch, Relation::flush, 0);
  expect_relation(measured(block({0, 0.301, 0}, {1, 1, 1}), wall()), ClashStatus::touch, Relation::gap, 0.001);
  expect_relation(measured(block({0, 0.298, 0}, {1, 1, 1}), wall()), ClashStatus::touch, Relation::partial, -0.002);
  const Mesh duct = block({-0.2, -1, 1.03}, {0.2, 1, 1.4});
  expect_relation(measured(duct, wall_with_hole(), {.clearance = 0.05}), ClashStatus::clearance, Relation::gap, 0.03);
  EXPECT_FALSE(measure(duct, {}, wall_with_hole(), {}, 1e-6, {.clearance = 0.02, .touch = true}));
}

TEST(Relation, AThinThingDrivenInIsNoSkin) {
  const Mesh rod = block({1, -1, 2}, {1.0015, 0.2, 2.0015});
  for (const Mesh& host : {wall(), wall_with_hole()})
    expect_relation(measured(rod, host), ClashStatus::hard, Relation::partial, -0.2);
  const Mesh edge = block({0.24, 0.1, 0.5}, {0.26, 1, 0.9});
  EXPECT_EQ(measured(edge, wall_with_hole(), {.tolerance = 0.025}).status, ClashStatus::hard);
}

TEST(Relation, TubesThatShareMostOfTheirMetalAreNoSkin) {
  const auto tube = [](double inner, double outer) {
    return without(block({-outer, -outer, 0}, {outer, outer, 3}), block({-inner, -inner, -1}, {inner, inner, 4}));
  };
  EXPECT_EQ(measured(tube(0.01, 0.011), tube(0.0102, 0.0112)).status, ClashStatus::hard);
  EXPECT_EQ(measured(tube(0.01, 0.011), tube(0.0108, 0.0118)).relation, Relation::skin);
}

TEST(Relation, ASurfaceGivenTwiceIsADuplicate) {
  const auto sheet = [](double length) {
    return *Mesh::create({{{0, 0, 0}, {length, 0, 0}, {length, 1, 0}, {0, 1, 0}}, {{0, 1, 2}, {0, 2, 3}}});
  };
  expect_relation(measured(sheet(1), sheet(1), {}), ClashStatus::hard, Relation::duplicate, 0);
  EXPECT_EQ(measured(sheet(1), sheet(1.1)).relation, Relation::flush);
}

TEST(Relation, AClashThatRestsOnACapSaysSo) {
  TriangleMesh open = testing::box_triangles({0, 0, 0}, {2, 2, 1});
  open.triangles.erase(open.triangles.begin() + 2, open.triangles.begin() + 4);
  const Mesh basin = *Mesh::create(open);
  EXPECT_NE(measured(block({0.8, 0.8, 0.1}, {1.2, 1.2, 0.5}), basin).note.find("capped"), std::string::npos);
  EXPECT_NE(measured(block({0.8, 0.8, 1.01}, {1.2, 1.2, 2}), basin, {.clearance = 0.05}).note, "");
  EXPECT_EQ(measured(block({0.8, 0.8, -0.1}, {1.2, 1.2, 0.5}), basin).note, "");
}

TEST(Relation, Contained) {
  const Measurement result = measured(block({0, 0.1, 1}, {1, 0.101, 2}), wall());
  expect_relation(result, ClashStatus::hard, Relation::contained, -0.101);
  EXPECT_NEAR(result.overlap.thickness, 0.001, 1e-9);
}

TEST(Relation, AContainedElementHasItsOwnSizesWhereverItLies) {
  const Mesh cross = *unite(
      std::array{block({-0.1, -0.01, -0.02}, {0.1, 0.01, 0.02}), block({-0.01, -0.05, -0.02}, {0.01, 0.05, 0.02})});
  testing::Random random(10);
  for (int i = 0; i < 5; ++i) {
    const Measurement result = measure(cross, {{0, 0.15, 2}, random.rotation()}, wall(), {}, 1e-6, {}).value();
    EXPECT_EQ(result.relation, Relation::contained);
    EXPECT_NEAR(result.overlap.thickness, 0.02 * std::sqrt(2), 0.002);
    EXPECT_NEAR(result.overlap.extents[0], 0.04, 1e-9);
  }
}

TEST(Relation, ContainedSurvivesTheRoundingOfFlushFaces) {
  testing::Random random(9);
  for (int i = 0; i < 20; ++i) {
    const Pose turned = random.pose(20);
    const auto rounded = [&](const TriangleMesh& mesh) {
      TriangleMesh result = testing::placed(mesh, turned);
      for (Vec3& vertex : result.vertices) {
        for (std::size_t k = 0; k < 3; ++k) vertex[k] = std::round(vertex[k] * 1e6) / 1e6;
      }
      return *Mesh::create(result);
    };
    const Mesh ring = rounded(testing::torus_triangles(0.02, 0.005, 16, 4));
    const Mesh slab = rounded(testing::box_triangles({-1, -1, -0.005}, {1, 1, 0.005}));
    EXPECT_EQ(measure(ring, {}, slab, {}, 1e-6, {}).value().relation, Relation::contained) << i;
  }
}

TEST(Relation, AFoilThatSticksOutIsNotContained) {
  EXPECT_EQ(measured(block({0, 0.1, 1}, {1, 0.4, 1.00001}), wall()).relation, Relation::partial);
}

TEST(Relation, ThroughGivesTheThicknessCrossed) {
  const Measurement result = measured(block({0, -2, 2}, {0.1, 2, 2.1}), wall());
  expect_relation(result, ClashStatus::hard, Relation::through, -0.3);
  EXPECT_EQ(result.distance_kind, DistanceKind::crossed);
  EXPECT_NEAR(result.depth_upper, 2, 1e-8);
}

TEST(Relation, ATipThatBarelyShowsIsNotThrough) {
  expect_relation(measured(block({0, -2, 2}, {0.1, 0.301, 2.1}), wall()), ClashStatus::hard, Relation::partial, -0.301);
}

TEST(Relation, PiecesThatWereNeverJoinedAreNotSevered) {
  const Mesh studs = *unite(std::array{block({0, -1, 2}, {0.1, 0.05, 2.1}), block({0, 0.25, 2}, {0.1, 1, 2.1})});
  EXPECT_EQ(measured(studs, wall()).relation, Relation::partial);
}

TEST(Relation, ATightFitIsASkinUnlessItSwallowsASheet) {
  const Mesh duct = block({-0.2503, -1, 1.1}, {0.2503, 1, 1.4});
  expect_relation(measured(duct, wall_with_hole()), ClashStatus::touch, Relation::skin, 0);
  const Mesh sheet = block({-0.26, -1, 1.2}, {0.26, 1, 1.201});
  EXPECT_EQ(measured(sheet, wall_with_hole()).status, ClashStatus::hard);
}

TEST(Relation, AnExactFitIsFree) {
  const Measurement result = measured(block({-0.25, -1, 1.01}, {0.25, 1, 1.51}), wall_with_hole());
  expect_relation(result, ClashStatus::hard, Relation::partial, -0.01);
  EXPECT_NEAR(result.separation.z, -0.01, 1e-9);
  EXPECT_NEAR(result.overlap.extents[1], 0.3, 1e-9);
}

TEST(Relation, ALoneSurfaceIsNeverASkin) {
  const Mesh sheet = *Mesh::create({{{0, 0.25, 1}, {1, 1, 1}, {0, 1, 2}}, {{0, 1, 2}}});
  const Measurement result = measured(sheet, wall());
  expect_relation(result, ClashStatus::hard, Relation::partial, -0.05);
  EXPECT_EQ(result.overlap.volume, 0);
}

TEST(Relation, TheBoreOfAnOpenEndedTubeIsEmpty) {
  TriangleMesh outer = testing::box_triangles({-1, -1, 0}, {1, 1, 9});
  TriangleMesh inner = testing::box_triangles({0.9, -0.9, 0}, {-0.9, 0.9, 9});
  for (TriangleMesh* tube : {&outer, &inner})
    tube->triangles.erase(tube->triangles.begin(), tube->triangles.begin() + 4);
  outer.append(inner);
  const Measurement result = measured(block({0, 0, -1}, {0.8, 0.5, 10}), *Mesh::create(outer), {.clearance = 1});
  expect_relation(result, ClashStatus::clearance, Relation::gap, 0.1);
}

TEST(Relation, AnUnprovenDepthIsAnEstimateWithItsReason) {
  const Mesh ring = *Mesh::create(testing::torus_triangles(3, 1, 12, 8));
  const Measurement result = measure(ring, {}, ring, {{0.5, 0.2, 0.3}, {}}, 1e-6, {.budget = 1}).value();
  EXPECT_EQ(result.distance_kind, DistanceKind::estimate);
  EXPECT_FALSE(result.note.empty());
  EXPECT_GE(-result.distance, result.depth_lower);
  EXPECT_LE(-result.distance, result.depth_upper);
}

}  // namespace
}  // namespace impinge
