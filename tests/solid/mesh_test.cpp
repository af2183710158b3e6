#include "impinge/solid/mesh.h"

#include <gtest/gtest.h>

#include <numbers>

#include "solid/mesh_data.h"
#include "support/box_unions.h"

namespace impinge {

using namespace detail;

namespace {

using testing::box_triangles;
using testing::BoxUnion;

TriangleMesh unit_cube() { return box_triangles({0, 0, 0}, {1, 1, 1}); }

TriangleMesh inside_out(TriangleMesh mesh) {
  for (TriangleIndices& t : mesh.triangles) std::swap(t[0], t[1]);
  return mesh;
}

void expect_solid(const TriangleMesh& triangles, MeshKind kind, double volume) {
  const Mesh mesh = *Mesh::create(triangles);
  EXPECT_EQ(mesh.kind(), kind);
  EXPECT_NEAR(mesh.volume().value_or(0), volume, 1e-9);
}

TEST(Mesh, RefusesBadInputWithItsCause) {
  EXPECT_EQ(Mesh::create({}).error().message, "the mesh has no triangles");
  EXPECT_EQ(Mesh::create({{{}, {}}, {{0, 1, 2}}}).error().message, "triangle 0 uses vertex 2, but the mesh has 2");
  EXPECT_EQ(Mesh::create({{{}, {NAN, 0, 0}, {}}, {{0, 1, 2}}}).error().message, "vertex 1 of the mesh is not finite");
}

TEST(Mesh, BoundsLeaveOutUnusedVertices) {
  TriangleMesh cube = unit_cube();
  cube.vertices.push_back({9, 9, 9});
  EXPECT_EQ(Mesh::create(cube)->bounds({{1, 0, 0}, {}}), (Aabb{{1, 0, 0}, {2, 1, 1}}));
}

TEST(Mending, TakesAnyWinding) {
  expect_solid(unit_cube(), MeshKind::closed, 1);
  expect_solid(inside_out(unit_cube()), MeshKind::closed, 1);
  TriangleMesh mixed = unit_cube();
  for (const std::size_t t : {0U, 3U, 4U, 9U, 10U, 11U}) std::swap(mixed.triangles[t][0], mixed.triangles[t][1]);
  expect_solid(mixed, MeshKind::mended, 1);
}

TEST(Mending, CapsOpenEnds) {
  TriangleMesh tube = unit_cube();
  tube.triangles.erase(tube.triangles.begin(), tube.triangles.begin() + 4);
  expect_solid(tube, MeshKind::mended, 1);
}

TEST(Mending, LeavesSheetsAsSurfaces) {
  TriangleMesh folded = unit_cube();
  folded.triangles = {folded.triangles[0], folded.triangles[1], folded.triangles[4], folded.triangles[5]};
  expect_solid(folded, MeshKind::surface, 0);
  folded.triangles.resize(2);
  expect_solid(folded, MeshKind::surface, 0);
  EXPECT_EQ(Mesh::create(unit_cube(), {.surface_only = true})->kind(), MeshKind::surface);
}

TEST(Mending, JoinsTJunctionsAndIgnoresTrianglesWithNoArea) {
  TriangleMesh cube = unit_cube();
  const TriangleIndices t = cube.triangles[0];
  cube.vertices.push_back(lerp(cube.vertices[t[0]], cube.vertices[t[1]], 0.3));
  cube.triangles[0] = {t[0], 8, t[2]};
  cube.triangles.push_back({8, t[1], t[2]});
  cube.triangles.push_back({1, 1, 2});
  expect_solid(cube, MeshKind::mended, 1);
  EXPECT_EQ(Mesh::create(cube)->data().boundary().triangles.size(), cube.triangles.size()) << "it needs no cap";
}

TEST(Mending, FacesDrawnFromBothSidesDoNotCancel) {
  TriangleMesh shared = unit_cube();
  for (const TriangleIndices& t : inside_out(unit_cube()).triangles) shared.triangles.push_back(t);
  expect_solid(shared, MeshKind::mended, 1);
  TriangleMesh apart = unit_cube();
  apart.append(inside_out(unit_cube()));
  expect_solid(apart, MeshKind::closed, 1);
}

TEST(Mending, OnlyAShellOfTheOtherWindingIsACavity) {
  TriangleMesh hollow = box_triangles({-1, -1, -1}, {2, 2, 2});
  TriangleMesh filled = hollow;
  hollow.append(inside_out(unit_cube()));
  filled.append(unit_cube());
  expect_solid(hollow, MeshKind::closed, 26);
  expect_solid(inside_out(hollow), MeshKind::closed, 26);
  expect_solid(filled, MeshKind::closed, 27);
}

TEST(Mending, AFinStaysASurfaceBesideItsSolid) {
  TriangleMesh finned = unit_cube();
  finned.vertices.push_back({0.5, -1, -1});
  finned.triangles.push_back({0, 1, 8});
  expect_solid(finned, MeshKind::mended, 1);
  EXPECT_TRUE(Mesh::create(finned)->data().solid().has_surface());
}

TEST(Cells, FillAnyUnionOfBoxesInAnyPoseAndTessellation) {
  testing::Random random(3);
  for (int i = 0; i < 40; ++i) {
    const BoxUnion boxes = BoxUnion::random(random, 1 + i % 6);
    const Pose pose = random.pose(i % 4 == 0 ? 5e6 : 10);
    for (const TriangleMesh& triangles : {boxes.shells(), boxes.skin(), inside_out(boxes.skin())}) {
      const Mesh mesh = *Mesh::create(testing::placed(triangles, pose));
      ASSERT_NEAR(mesh.volume().value_or(0), boxes.volume(), 1e-4) << i;
      BoxUnion::for_each_unit_cube(
          [&](const Vec3& point) { ASSERT_EQ(mesh.contains(to_world(pose, point)), boxes.contains(point)) << i; });
    }
  }
}

TEST(Cells, StayOnTheMeshWhenItsCoordinatesWereRounded) {
  testing::Random random(4);
  for (int i = 0; i < 100; ++i) {
    const BoxUnion boxes = BoxUnion::random(random, 3);
    const Pose pose = random.pose(1);
    TriangleMesh triangles = testing::placed(boxes.skin(), pose);
    for (Vec3& v : triangles.vertices)
      v = Vec3{std::round(v.x * 1e5), std::round(v.y * 1e5), std::round(v.z * 1e5)} / 1e5;
    const Mesh mesh = *Mesh::create(triangles);
    EXPECT_NEAR(mesh.volume().value_or(0), boxes.volume(), 1e-2) << i;
    const Solid& solid = mesh.data().solid();
    solid.for_each_cell(solid.bounds(), [&](const CellId& id) {
      for (const Vec3& vertex : solid.cell(id).vertices) {
        const auto holds = [&](const Aabb& box) { return inflated(box, 2e-4).contains(to_local(pose, vertex)); };
        EXPECT_TRUE(std::any_of(boxes.boxes.begin(), boxes.boxes.end(), holds)) << i;
      }
      return true;
    });
  }
}

TEST(Cells, OfALargeRingAddUpToItsVolume) {
  const Mesh ring = *Mesh::create(testing::torus_triangles(1, 0.3, 48, 24));
  const double polygon_shrink = std::sin(std::numbers::pi / 24) * 24 * std::sin(std::numbers::pi / 12) * 12;
  const double exact = 2 * 0.09 * polygon_shrink;
  ASSERT_GT(ring.data().solid().members().size(), 1);
  double volume = 0;
  for (const Cell& cell : disjoint_cells(ring.data().solid())) volume += mass_of(cell).volume;
  EXPECT_NEAR(volume, exact, 1e-5);
  EXPECT_NEAR(ring.volume().value_or(0), exact, 1e-9);
  EXPECT_FALSE(ring.contains({0, 0, 0}));
}

}  // namespace
}  // namespace impinge
