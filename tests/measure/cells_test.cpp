#include <gtest/gtest.h>

#include "query/cells/minkowski.h"
#include "query/cells/nearest_point.h"
#include "solid/cell_cutter.h"
#include "solid/inscribed_ball.h"
#include "solid/oriented_box.h"
#include "support/random.h"

namespace impinge {
namespace {

Cell random_cell(testing::Random& random, bool flat) {
  std::vector<Plane> planes(static_cast<std::size_t>(random.integer(0, 12)));
  for (Plane& plane : planes) plane = {random.direction(), random.uniform(0.2, 1)};
  const Cell blank = flat ? polygon_cell(std::array<Vec3, 3>{{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}}, {0, 0, 1})
                          : box_cell({{-1, -1, -1}, {1, 1, 1}});
  const Mat3 rotation = to_matrix(random.rotation());
  return moved(CellCutter(1e-12, 0).intersect(blank, planes), rotation, random.point(0.5));
}

double depth_over_every_axis(const Cell& a, const Cell& b) {
  double depth = Aabb::unbounded;
  const auto try_axis = [&](const Vec3& axis) {
    const Range on_a = extent_along(a.vertices, normalized(axis));
    const Range on_b = extent_along(b.vertices, normalized(axis));
    depth = std::min({depth, on_a.high - on_b.low, on_b.high - on_a.low});
  };
  for (const Plane& face : a.faces) try_axis(face.normal);
  for (const Plane& face : b.faces) try_axis(face.normal);
  for (const Cell::Edge& e : a.edges) {
    for (const Cell::Edge& f : b.edges)
      try_axis(cross(a.vertices[e.to] - a.vertices[e.from], b.vertices[f.to] - b.vertices[f.from]));
  }
  return depth;
}

TEST(Minkowski, FacetsGiveTheDepthThatEveryAxisGives) {
  testing::Random random(1);
  for (int i = 0; i < 300; ++i) {
    const Cell a = random_cell(random, i % 3 == 0);
    const Cell b = random_cell(random, i % 5 == 0);
    const double depth = depth_over_every_axis(a, b);
    if (depth > 0) {
      EXPECT_NEAR(depth_within(minkowski_facets(a, b), {}), depth, 1e-9) << i;
    }
    EXPECT_EQ(cells_touch(a, b, 0), depth > 0) << i;
  }
}

TEST(Minkowski, MovingToTouchLeavesNeitherGapNorOverlap) {
  testing::Random random(2);
  for (int i = 0; i < 100; ++i) {
    const Cell a = random_cell(random, false);
    const Cell b = moved(random_cell(random, i % 4 == 0), {}, random.direction() * 6);
    const Vec3 move = move_to_touch(a, b, 1e-12);
    const Vec3 along = normalized(move);
    EXPECT_NEAR(extent_along(b.vertices, along).low - extent_along(a.vertices, along).high, length(move), 1e-8) << i;
    EXPECT_NEAR(depth_over_every_axis(moved(a, {}, move), b), 0, 1e-9) << i;
  }
}

TEST(NearestPoint, KnowsWhenThereIsNone) {
  const std::array<Plane, 3> planes{{{{1, 0, 0}, 1}, {{0, 1, 0}, 2}, {{-1, 0, 0}, -0.5}}};
  EXPECT_EQ(nearest_in_front(std::span(planes).first(2), 0, 9)->point, (Vec3{1, 2, 0}));
  EXPECT_FALSE(nearest_in_front(planes, 0, 9));
}

TEST(NearestPoint, MeasuresTheDistanceToAHull) {
  const Cell cube = box_cell({{0, 0, 0}, {1, 1, 1}});
  EXPECT_NEAR(distance_to_hull({1.3, 1.4, 0.5}, cube.vertices), 0.5, 1e-6);
  EXPECT_EQ(distance_to_hull({0.9, 0.2, 0.5}, cube.vertices), 0);
}

TEST(OrientedBox, FindsTheBoxThatCellsWereCutFrom) {
  testing::Random random(5);
  for (int i = 0; i < 100; ++i) {
    const Cell box = moved(box_cell({{-1, -2, -3}, {1, 2, 3}}), to_matrix(random.rotation()), random.point(9));
    const Plane wall = Plane::through(mean_of(box.vertices) + random.point(0.5), random.direction());
    std::array<Cell, 2> halves;
    CellCutter(1e-12, 0).clip(box, wall, halves[0]);
    CellCutter(1e-12, 0).clip(box, wall.flipped(), halves[1]);
    const std::array<double, 3> sides = tight_extents(halves, 48);
    for (std::size_t k = 0; k < 3; ++k) EXPECT_NEAR(sides[k], 2.0 * static_cast<double>(k + 1), 1e-9) << i;
  }
}

TEST(InscribedBall, IsTheLargestThatFits) {
  testing::Random random(3);
  for (int i = 0; i < 100; ++i) {
    const Cell cell = random_cell(random, false);
    const Ball ball = largest_ball_behind(cell.faces, mean_of(cell.vertices), 4);
    EXPECT_NEAR(height_above(cell, ball.centre), -ball.radius, 1e-12);
    EXPECT_TRUE(CellCutter(0, 0).intersect(cell, cell.faces, -1.0001 * ball.radius).empty()) << i;
  }
}

TEST(InscribedBall, FindsTheRoomWhereAWebMeetsAFlange) {
  const std::array cells{box_cell({{-90, 0, 0}, {20, 50, 1}}), box_cell({{0, 0, 1}, {1, 50, 40}})};
  // It rests on the flange's far side and on the two inner corners.
  EXPECT_NEAR(thickness_of(cells, 9, 0, {1e-12, 1e-7, 3e-7}), 1.25, 0.02);
}

TEST(InscribedBall, SpansTheCellsThatASolidWasCutInto) {
  testing::Random random(4);
  for (int i = 0; i < 30; ++i) {
    const Cell whole = random_cell(random, false);
    std::vector<Cell> cells{whole};
    CellCutter cutter(1e-12, 0);
    for (int cut = 0; cut < 6; ++cut) {
      const Plane plane = Plane::through(mean_of(whole.vertices) + random.point(0.3), random.direction());
      std::vector<Cell> halves;
      for (const Cell& cell : cells) {
        for (const Plane& side : {plane, plane.flipped()}) cutter.clip(cell, side, halves.emplace_back());
      }
      std::erase_if(halves, [](const Cell& cell) { return cell.empty(); });
      cells = halves;
    }
    const double exact = 2 * largest_ball_behind(whole.faces, mean_of(whole.vertices), 4).radius;
    const double found = thickness_of(cells, 9, 0, {1e-12, 1e-7, 3e-7});
    EXPECT_LT(found, 1.001 * exact) << i;
    EXPECT_GT(found, 0.9 * exact) << i;
  }
}

}  // namespace
}  // namespace impinge
