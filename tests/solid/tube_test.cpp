#include <gtest/gtest.h>

#include <numeric>

#include "solid/mend/winding.h"
#include "solid/mesh_data.h"
#include "support/meshes.h"
#include "support/random.h"

namespace impinge::testing {
namespace {

using namespace detail;

/// A bar bent through `turns` of a circle, with flat ends. Each ring is turned by `twist` more than the last.
TriangleMesh bent_bar(double turns, double twist, std::uint32_t rings, std::uint32_t sides) {
  TriangleMesh mesh;
  const auto at = [&](std::uint32_t i, std::uint32_t j) { return i * sides + j % sides; };
  for (std::uint32_t i = 0; i < rings; ++i) {
    for (std::uint32_t j = 0; j < sides; ++j) {
      const double u = 2 * std::numbers::pi * turns * i / (rings - 1);
      const double v = 2 * std::numbers::pi * j / sides + twist * i;
      const double radius = 1 + 0.3 * std::cos(v);
      mesh.vertices.push_back({radius * std::cos(u), radius * std::sin(u), 0.3 * std::sin(v) + 0.02 * u * twist});
      if (i > 0) add_quad(mesh, at(i - 1, j), at(i, j), at(i, j + 1), at(i - 1, j + 1));
    }
  }
  for (std::uint32_t j = 2; j < sides; ++j) {
    mesh.triangles.push_back({at(0, 0), at(0, j - 1), at(0, j)});
    mesh.triangles.push_back({at(rings - 1, 0), at(rings - 1, j), at(rings - 1, j - 1)});
  }
  return mesh;
}

TEST(Tubes, AreCutBandByBandIntoWhatTheirTrianglesEnclose) {
  Random random(3);
  for (const auto& [turns, twist] : {std::pair(0.4, 0.0), {0.4, 0.1}, {1.13, 0.0}, {1.13, 0.07}}) {
    const TriangleMesh triangles = bent_bar(turns, twist, 17, 10);
    const Mesh mesh = *Mesh::create(triangles);
    const Solid& solid = mesh.data().solid();
    ASSERT_EQ(solid.members().size(), 16U);
    EXPECT_EQ(solid.block(5).cells().cells.size() == 1, twist == 0);
    EXPECT_EQ(solid.members().back().group > 0, turns > 1);
    std::vector<std::uint32_t> all(triangles.triangles.size());
    std::iota(all.begin(), all.end(), 0);
    const Winding winding(triangles, all, true);
    constexpr int samples = 20000;
    int inside = 0;
    for (int i = 0; i < samples; ++i) {
      const Vec3 point{random.uniform(-1.3, 1.3), random.uniform(-1.3, 1.3), random.uniform(-0.35, 0.35)};
      ASSERT_EQ(mesh.contains(point), winding.encloses(point)) << turns << ' ' << twist;
      inside += int{mesh.contains(point)};
    }
    EXPECT_NEAR(mesh.volume().value_or(0), 2.6 * 2.6 * 0.7 * inside / samples, 0.05) << turns << ' ' << twist;
  }
}

TEST(Tubes, WithRaggedRingsAreCutRegionByRegion) {
  Random random(4);
  TriangleMesh triangles = bent_bar(0.4, 0.1, 17, 10);
  for (Vec3& vertex : triangles.vertices) vertex += random.point(0.005);
  const Mesh mesh = *Mesh::create(triangles);
  EXPECT_GT(mesh.data().solid().members().size(), 2U);
  double volume = 0;
  for (const Cell& cell : disjoint_cells(mesh.data().solid())) volume += mass_of(cell).volume;
  EXPECT_NEAR(volume, mesh.data().mended()->shells.at(0).volume, 1e-4);
}

}  // namespace
}  // namespace impinge::testing
