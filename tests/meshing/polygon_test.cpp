#include "base/planar/polygon.h"

#include <gtest/gtest.h>

#include "base/polygon_triangulation.h"
#include "meshing/affine.h"
#include "meshing/fineness.h"
#include "support/random.h"
#include "support/shells.h"

namespace impinge::detail::meshing {
namespace {

using Rings = std::vector<std::vector<Vec2>>;

/// Checks that the triangles and the reversed rings together leave no open edge; returns the backward area.
double expect_every_side_kept(const Rings& rings, double* area = nullptr) {
  std::vector<Vec2> points;
  std::vector<std::uint32_t> ends;
  std::map<std::pair<std::uint32_t, std::uint32_t>, int> balance;
  const auto count = [&](std::uint32_t a, std::uint32_t b, int by) { balance[std::minmax(a, b)] += a < b ? by : -by; };
  for (const std::vector<Vec2>& ring : rings) {
    const auto begin = static_cast<std::uint32_t>(points.size());
    const auto size = static_cast<std::uint32_t>(ring.size());
    const int by = (signed_area(ring) >= 0) == ends.empty() ? -1 : 1;
    for (std::uint32_t i = 0; i < size; ++i) count(begin + i, begin + (i + 1) % size, by);
    points.insert(points.end(), ring.begin(), ring.end());
    ends.push_back(begin + size);
  }
  std::vector<TriangleIndices> triangles;
  const double backward = triangulate(points, ends, triangles).value_or(-1);
  for (const TriangleIndices& t : triangles) {
    for (std::size_t i = 0; i < 3; ++i) count(t[i], t[(i + 1) % 3], 1);
    if (area != nullptr) *area += std::abs(turn(points[t[0]], points[t[1]], points[t[2]])) / 2;
  }
  EXPECT_TRUE(std::all_of(balance.begin(), balance.end(), [](const auto& side) { return side.second == 0; }));
  return backward;
}

void expect_filled(const Rings& rings) {
  double wanted = 2 * std::abs(signed_area(rings[0]));
  for (const std::vector<Vec2>& ring : rings) wanted -= std::abs(signed_area(ring));
  double area = 0;
  EXPECT_NEAR(expect_every_side_kept(rings, &area), 0, 1e-9);
  EXPECT_NEAR(area, wanted, 1e-9 * wanted);
}

std::vector<Vec2> star(testing::Random& random, const Vec2& centre, double least, double most, int corners) {
  std::vector<Vec2> ring(static_cast<std::size_t>(corners));
  const double way = random.integer(0, 1) == 0 ? full_turn : -full_turn;
  for (std::size_t i = 0; i < ring.size(); ++i)
    ring[i] = centre + heading(way * static_cast<double>(i) / corners) * random.uniform(least, most);
  return ring;
}

std::vector<Vec2> square(double x, double y, double side) {
  return {{x, y}, {x + side, y}, {x + side, y + side}, {x, y + side}};
}

TEST(Triangulation, FillsStarsWithHoles) {
  testing::Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    Rings rings{star(random, {}, 10, 30, random.integer(12, 90))};
    for (const double x : {-4, 0, 4}) {
      for (const double y : {-4, 0, 4}) {
        if (random.integer(0, 1) == 0) rings.push_back(star(random, {x, y}, 0.3, 1.9, random.integer(3, 12)));
      }
    }
    expect_filled(rings);
  }
}

TEST(Triangulation, FillsRoundOutlinesAndTubesHoweverTheyRun) {
  testing::Random random(5);
  for (int trial = 0; trial < 600; ++trial) {
    const int corners = 3 + trial / 6;
    const double least = trial % 2 == 0 ? 10 : 9.8;
    Rings rings{star(random, {}, least, 10, corners)};
    if (trial % 3 != 0) rings.push_back(star(random, {random.uniform(0, 2), 0}, least / 4, 2.5, corners));
    std::rotate(rings.back().begin(), rings.back().begin() + random.integer(0, corners - 1), rings.back().end());
    SCOPED_TRACE(trial);
    expect_filled(rings);
  }
}

TEST(Triangulation, FillsGridsWhereCornersAreInLineAndHolesTouch) {
  testing::Random random(2);
  for (int trial = 0; trial < 1500; ++trial) {
    Rings rings{{{0, 0}, {3, 0}, {4, 0}, {6, 0}, {6, 2}, {6, 6}, {1, 6}, {0, 6}}};
    const int inset = trial % 3 == 0 ? 0 : 1;
    for (int x = inset; x < 6 - inset; ++x) {
      for (int y = inset; y < 6 - inset; ++y) {
        if ((x + y) % 2 == 0 && random.integer(0, 2) == 0) rings.push_back(square(x, y, 1));
      }
    }
    if (trial % 2 == 1) {
      const Vec2 by = heading(random.uniform(0, full_turn));
      for (std::vector<Vec2>& ring : rings) {
        for (Vec2& p : ring) p = by * p.x + left_of(by) * p.y;
      }
    }
    SCOPED_TRACE(trial);
    expect_filled(rings);
  }
}

TEST(Triangulation, FillsKeyholesSpikesAndRepeatedPoints) {
  expect_filled({{{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}}});
  expect_filled({{{0, 0}, {4, 0}, {4, 0}, {6, 0}, {4, 0}, {4, 4}, {2, 2}, {4, 4}, {0, 4}}});
}

TEST(Triangulation, KeepsEverySideOfATangle) {
  testing::Random random(3);
  for (int trial = 0; trial < 300; ++trial) {
    Rings rings(static_cast<std::size_t>(random.integer(1, 3)));
    for (std::vector<Vec2>& ring : rings) {
      ring.resize(static_cast<std::size_t>(random.integer(3, 30)));
      for (Vec2& p : ring) p = {static_cast<double>(random.integer(0, 5)), static_cast<double>(random.integer(0, 5))};
    }
    EXPECT_GE(expect_every_side_kept(rings), 0);
  }
}

TEST(Triangulation, FillsAPerforatedPlate) {
  testing::Random random(4);
  Rings rings{square(0, 0, 21)};
  for (int x = 1; x <= 20; ++x) {
    for (int y = 1; y <= 20; ++y) rings.push_back(star(random, {1.0 * x, 1.0 * y}, 0.3, 0.3, 24));
  }
  expect_filled(rings);
}

TEST(Triangulation, TellsHolesFromIslandsByHowTheyNest) {
  TriangleMesh mesh;
  FaceLoops loops;
  for (const std::vector<Vec2>& ring : {square(2, 2, 1), square(0, 0, 5), square(7, 0, 2), square(1, 1, 3)}) {
    for (const Vec2& p : ring) {
      loops.add(static_cast<std::uint32_t>(mesh.vertices.size()));
      mesh.vertices.push_back({p.x, 7, p.y});
    }
    loops.close();
  }
  ASSERT_TRUE(triangulate_face(loops, mesh));
  EXPECT_NEAR(testing::surface_area(mesh), 1 + 25 + 4 - 9, 1e-12);
}

TEST(Triangulation, SplitsADartInside) {
  TriangleMesh mesh{{{0, 0, 0}, {2, 1, 0}, {4, 0, 0}, {2, 3, 0}}, {}};
  const std::uint32_t corners[] = {0, 1, 2, 3};
  ASSERT_TRUE(triangulate_polygon(corners, mesh));
  EXPECT_NEAR(testing::surface_area(mesh), 4, 1e-12);
}

}  // namespace
}  // namespace impinge::detail::meshing
