#include "impinge/solid/booleans.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "solid/mend/patches.h"
#include "solid/mesh_data.h"
#include "solid/subtraction.h"
#include "support/box_unions.h"

namespace impinge {

using namespace detail;

namespace {

Mesh box_mesh(const Vec3& low, const Vec3& high) { return *Mesh::create(testing::box_triangles(low, high)); }

double volume_or_zero(const std::optional<Mesh>& mesh) { return mesh ? mesh->volume().value_or(0) : 0; }

TEST(Booleans, MatchCountedVolumesAndSurviveATripThroughTriangles) {
  testing::Random random(5);
  for (int i = 0; i < 60; ++i) {
    const auto a = testing::BoxUnion::random(random, 1 + i % 3);
    const auto b = testing::BoxUnion::random(random, 1 + i % 4);
    double shared = 0;
    testing::BoxUnion::for_each_unit_cube([&](const Vec3& p) { shared += a.contains(p) && b.contains(p) ? 1 : 0; });
    const Pose pose = random.pose(10);
    const std::array meshes{*Mesh::create(testing::placed(i % 2 == 0 ? a.skin() : a.shells(), pose)),
                            *Mesh::create(testing::placed(b.shells(), pose))};
    const std::optional<Mesh> rest = *subtract(meshes[0], std::span(meshes).last(1));
    EXPECT_NEAR(volume_or_zero(rest), a.volume() - shared, 1e-6) << i;
    EXPECT_NEAR(volume_or_zero(*intersect(meshes[0], meshes[1])), shared, 1e-6) << i;
    EXPECT_NEAR(volume_or_zero(*unite(meshes)), a.volume() + b.volume() - shared, 1e-6) << i;
    if (rest) {
      EXPECT_NEAR(volume_or_zero(*Mesh::create(rest->triangles())), a.volume() - shared, 1e-6) << i;
    }
  }
}

TEST(Booleans, ManyHolesMakeAFewCellsEachWhicheverWayTheyLie) {
  testing::Random random(9);
  const Quat slant = Quat::from_axis_angle({0, 0, 1}, 0.7);
  std::vector<Mesh> holes;
  std::vector<Mesh> slots;
  for (int n = 0; n < 2500; ++n) {
    const int row = n / 50;
    const Vec3 centre = Vec3{n % 50 - 24.5, row - 24.5, 0} + random.point(0.3);
    const Pose pose{centre, Quat::from_axis_angle({0, 0, 1}, random.uniform(0, 2))};
    holes.push_back(*Mesh::create(testing::placed(testing::box_triangles({-0.1, -0.1, -1}, {0.1, 0.1, 1}), pose)));
    const double y = 0.01 * (n * 7 % 2500) - 12.5;
    slots.push_back(
        *Mesh::create(testing::placed(testing::box_triangles({-10, y, -1}, {10, y + 0.002, 1}), {{}, slant})));
  }
  for (const std::vector<Mesh>& cutters : {holes, slots}) {
    const Mesh slab = **subtract(box_mesh({-25, -25, 0}, {25, 25, 0.5}), cutters);
    EXPECT_NEAR(*slab.volume(), 0.5 * 2500 * (1 - 0.04), 1e-3);
    EXPECT_LT(slab.data().solid().block(0).cells().cells.size(), 8 * cutters.size());
  }
}

TEST(Booleans, ACurvedBoreLeavesItsLining) {
  const Mesh outer = *Mesh::create(testing::torus_triangles(20, 3.3, 40, 24));
  const std::array bore{*Mesh::create(testing::torus_triangles(20, 3, 37, 22))};
  const Mesh lining = **subtract(outer, bore);
  EXPECT_NEAR(*lining.volume(), *outer.volume() - *bore[0].volume(), 1e-2);
  EXPECT_FALSE(lining.contains({20, 0.1, 0.2}));
}

TEST(Booleans, ACutterThatFailsCostsNoOtherItsCut) {
  const std::array cutters{box_mesh({0, 0, 0}, {1, 1, 1}), *Mesh::create({{{}, {1, 2, 0}, {0, 2, 1}}, {{0, 1, 2}}}),
                           box_mesh({1, 1, 1}, {2, 2, 2})};
  const Subtraction result = subtract_each(box_mesh({0, 0, 0}, {2, 2, 2}), cutters);
  EXPECT_NEAR(volume_or_zero(result.left), 6, 1e-12);
  EXPECT_TRUE(result.outcomes[0] && !result.outcomes[1] && result.outcomes[2]);
}

TEST(Booleans, ATangleOfCuttersThatIsTooIntricateCostsNoOtherItsCut) {
  testing::Random random(1);
  std::vector<Mesh> cutters;
  cutters.reserve(280);
  for (int i = 0; i < 20; ++i) cutters.push_back(box_mesh({10.0 + i, 0, -2}, {10.5 + i, 0.5, 2}));
  const TriangleMesh plate = testing::box_triangles({-3, -3, 0}, {3, 3, 0.0005});
  for (int i = 0; i < 260; ++i) cutters.push_back(*Mesh::create(testing::placed(plate, random.pose(0.5))));
  const Subtraction result = subtract_each(box_mesh({-1, -1, -1}, {40, 1, 1}), cutters);
  for (std::size_t i = 0; i < 20; ++i) {
    EXPECT_TRUE(result.outcomes[i] && !result.left->contains(cutters[i].bounds().centre())) << i;
  }
  EXPECT_FALSE(std::ranges::all_of(result.outcomes, &Result<>::ok));
}

TEST(Booleans, LeaveNoInnerWallsAndNoFilmInAFlushOpening) {
  const std::array opening{box_mesh({1, 3e-6, 1}, {2, 0.2 - 3e-6, 2})};
  const Mesh wall = **subtract(box_mesh({0, 0, 0}, {4, 0.2, 3}), opening);
  std::vector<std::uint32_t> all(wall.triangles().triangles.size());
  for (std::uint32_t t = 0; t < all.size(); ++t) all[t] = t;
  EXPECT_NEAR(area_of(wall.triangles(), all), 2 * 11 + 0.2 * 14 + 0.2 * 4, 1e-4);
  EXPECT_FALSE(wall.contains({1.5, 1e-6, 1.5}));
}

TEST(Booleans, ClipKeepsWhatIsBehindThePlane) {
  const Mesh cube = box_mesh({0, 0, 0}, {1, 1, 1});
  EXPECT_NEAR(volume_or_zero(*clip(cube, Plane::through({1, 0, 0}, normalized(Vec3{1, 1, 1})))), 1.0 / 6, 1e-12);
  EXPECT_FALSE(*clip(cube, {{0, 0, 1}, 0}));
}

TEST(Booleans, RefuseASurfaceAsTheTool) {
  const std::array sheet{*Mesh::create({{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}})};
  EXPECT_FALSE(subtract(box_mesh({0, 0, 0}, {1, 1, 1}), sheet));
}

TEST(Booleans, MirroringKeepsTheVolumePositive) {
  const Mesh wedge = **clip(box_mesh({0, 0, 0}, {1, 1, 1}), Plane::through({1, 0, 0}, normalized(Vec3{1, 1, 0})));
  const Mesh mirrored = *transformed(wedge, Mat3::diagonal({-2, 1, 3}), {1, 1, 1});
  EXPECT_NEAR(volume_or_zero(mirrored), 3, 1e-12);
  EXPECT_TRUE(mirrored.contains({0.9, 1.1, 2}));
  EXPECT_FALSE(transformed(wedge, Mat3::diagonal({1, 0, 1}), {}));
}

TEST(Booleans, FacesUnitedOneByOneEncloseAVolume) {
  const TriangleMesh cube = testing::box_triangles({0, 0, 0}, {1, 2, 3});
  std::vector<Mesh> faces;
  for (const TriangleIndices& t : cube.triangles) faces.push_back(*Mesh::create({cube.vertices, {t}}));
  EXPECT_NEAR(volume_or_zero(*unite(faces)), 6, 1e-12);
}

}  // namespace
}  // namespace impinge
