#include "solid/cells/prism.h"

#include <gtest/gtest.h>

#include <numeric>

#include "base/polygon_triangulation.h"
#include "impinge/solid/mesh.h"
#include "solid/cells/polygon.h"
#include "solid/measure/thickness.h"
#include "support/box_unions.h"

namespace impinge {

using namespace detail;

namespace {

using Ring = std::vector<Vec3>;

/// A star about `centre`, whose corners lie between two radii.
Ring star(testing::Random& random, const Vec3& centre, double least, double most, int corners) {
  Ring ring;
  for (int i = 0; i < corners; ++i) {
    const double angle = 2 * std::numbers::pi * i / corners;
    ring.push_back(centre + Vec3{std::cos(angle), std::sin(angle), 0} * random.uniform(least, most));
  }
  return ring;
}

/// The first ring is the outline and the others are holes. All run anticlockwise.
TriangleMesh extruded(std::vector<Ring> rings, const Vec3& rise) {
  TriangleMesh mesh;
  FaceLoops loops;
  for (Ring& ring : rings) {
    if (&ring != rings.data()) std::reverse(ring.begin(), ring.end());
    for (const Vec3& corner : ring) {
      loops.add(static_cast<std::uint32_t>(mesh.vertices.size()));
      mesh.vertices.push_back(corner + rise);
    }
    loops.close();
  }
  EXPECT_TRUE(triangulate_face(loops, mesh));
  const auto count = static_cast<std::uint32_t>(mesh.vertices.size());
  for (std::uint32_t v = 0; v < count; ++v) mesh.vertices.push_back(mesh.vertices[v] - rise);
  for (const TriangleIndices& t : std::vector(mesh.triangles)) {
    mesh.triangles.push_back({t[0] + count, t[2] + count, t[1] + count});
  }
  for (std::size_t ring = 0; ring < rings.size(); ++ring) {
    for (std::size_t i = 0; i < loops[ring].size(); ++i) {
      const std::uint32_t from = loops[ring][i];
      const std::uint32_t to = loops[ring][(i + 1) % loops[ring].size()];
      testing::add_quad(mesh, from + count, to + count, to, from);
    }
  }
  return mesh;
}

std::vector<std::uint32_t> all_triangles(const TriangleMesh& mesh) {
  std::vector<std::uint32_t> all(mesh.triangles.size());
  std::iota(all.begin(), all.end(), 0);
  return all;
}

std::optional<Partition> prism_cells(const TriangleMesh& mesh) {
  return prism_partition(mesh, all_triangles(mesh), Resolution::of(bounds_of(mesh.vertices)));
}

TEST(Prism, CellsFillItOnceInAnyPoseAndOrderOfTriangles) {
  testing::Random random(1);
  for (int i = 0; i < 120; ++i) {
    std::vector<Ring> rings{star(random, {}, i % 5 == 0 ? 4 : 3, 4, random.integer(7, 30))};
    for (int hole = 0; hole < i % 3; ++hole) {
      rings.push_back(star(random, {2.2 * hole - 1.1, 0, 0}, 0.5, 1, random.integer(3, 12)));
    }
    const Vec3 rise = Vec3{0, 0, random.uniform(0.5, 9)} + random.point(i % 2 == 0 ? 0 : 0.4);
    double volume = 0;
    for (const Ring& ring : rings) volume += dot(area_vector(ring), rise) * (&ring == rings.data() ? 1 : -1);
    TriangleMesh mesh = testing::placed(extruded(rings, rise), random.pose(i % 4 == 0 ? 1000 : 1));
    std::rotate(mesh.triangles.begin(), mesh.triangles.begin() + random.integer(0, 20), mesh.triangles.end());

    std::optional<Partition> prism = prism_cells(mesh);
    ASSERT_TRUE(prism) << i;
    for (const CellMass& mass : sort_by_volume(prism->cells)) volume -= mass.volume;
    EXPECT_NEAR(volume, 0, 1e-8) << i;
    const Aabb box = bounds_of(mesh.vertices);
    const std::vector<std::uint32_t> triangles = all_triangles(mesh);
    const Winding winding(mesh, triangles, true);
    for (int k = 0; k < 100; ++k) {
      const Vec3 point = box.centre() + multiply(random.point(0.5), box.size());
      const auto holds = [&](const Cell& cell) { return is_within(cell, point, 0); };
      EXPECT_EQ(std::count_if(prism->cells.begin(), prism->cells.end(), holds), winding.encloses(point) ? 1 : 0) << i;
    }
    EXPECT_LE(thickness_of(prism->cells, 99, 0, Resolution::of(box)), 1.001 * prism->thickness) << i;
  }
}

TEST(Prism, ATubeHasACellForEachSideAndTheThicknessOfItsWall) {
  testing::Random random(2);
  const auto tube = prism_cells(extruded({star(random, {}, 10, 10, 24), star(random, {}, 9, 9, 24)}, {0, 0, 300}));
  ASSERT_TRUE(tube);
  EXPECT_EQ(tube->cells.size(), 24U);
  EXPECT_NEAR(tube->thickness, 1, 1e-9);
}

TEST(Prism, CornersOnAStraightSideAddNoFaces) {
  const auto box =
      prism_cells(extruded({{{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}, {3, 1, 0}, {0, 1, 0}}}, {0, 0, 2}));
  ASSERT_TRUE(box);
  ASSERT_EQ(box->cells.size(), 1U);
  EXPECT_EQ(box->cells[0].faces.size(), 6U);
}

TEST(Prism, OtherShellsAreLeftToThePartitionInSpace) {
  EXPECT_FALSE(prism_cells(testing::torus_triangles(3, 1, 8, 4)));
  testing::Random random(3);
  TriangleMesh tapered = extruded({star(random, {}, 1, 1, 7)}, {0, 0, 1});
  for (Vec3& vertex : std::span(tapered.vertices).first(7)) vertex = multiply(vertex, {0.999999, 0.999999, 1});
  EXPECT_FALSE(prism_cells(tapered));
}

TEST(Prism, AProfileThatLapsOrTouchesItselfIsLeftToo) {
  for (const int steps : {12, 14}) {
    // A strip that goes round in twelve steps.
    TriangleMesh mesh;
    for (int step = 0; step <= steps; ++step) {
      const Vec3 outward{std::cos(step * std::numbers::pi / 6), std::sin(step * std::numbers::pi / 6), 0};
      const Vec3 up{0, 0, 1};
      mesh.vertices.insert(mesh.vertices.end(), {outward * 2, outward * 3, outward * 3 + up, outward * 2 + up});
    }
    const auto last = static_cast<std::uint32_t>(4 * steps);
    for (std::uint32_t v = 0; v < last; ++v) {
      const std::uint32_t next = v % 4 == 3 ? v - 3 : v + 1;
      testing::add_quad(mesh, v, v + 4, next + 4, next);
    }
    testing::add_quad(mesh, 0, 1, 2, 3);
    testing::add_quad(mesh, last + 3, last + 2, last + 1, last);
    EXPECT_FALSE(prism_cells(mesh)) << steps;
    EXPECT_NEAR(*Mesh::create(mesh)->volume(), 3 * (9 - 4), 1e-6) << steps;
  }
}

}  // namespace
}  // namespace impinge
