#include <gtest/gtest.h>

#include "solid/measure/inscribed_ball.h"
#include "solid/measure/oriented_box.h"
#include "solid/measure/thickness.h"
#include "support/cells.h"

namespace impinge {

using namespace detail;

namespace {

using testing::random_cell;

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

TEST(InscribedBall, ClimbsToTheVeryTopWhereThatDecides) {
  const std::array cells{box_cell({{-90, 0, 0}, {20, 50, 1}}), box_cell({{0, 0, 1}, {1, 50, 40}})};
  EXPECT_NEAR(thickness_of(cells, 9, 1.2501, {1e-12, 1e-7, 3e-7}), 1.25, 1e-4);
}

TEST(InscribedBall, FindsTheRoomInAMitredCornerAmongPlainJoints) {
  std::vector<Cell> cells;
  for (const double x : {4, 14, 24, 34, 44, 54, 64, 74}) cells.push_back(box_cell({{x, 0, 0}, {x + 10, 1, 20}}));
  cells.push_back(
      prism_cell(std::array<Vec3, 4>{{{0, 0, 20}, {4, 0, 20}, {4, 1, 20}, {1, 1, 20}}}, {0, 0, 1}, {0, 0, 20}));
  cells.push_back(
      prism_cell(std::array<Vec3, 4>{{{0, 0, 20}, {1, 1, 20}, {1, 4, 20}, {0, 4, 20}}}, {0, 0, 1}, {0, 0, 20}));
  EXPECT_NEAR(thickness_of(cells, 9, 0, {1e-12, 1e-7, 3e-7}), 4 - 2 * std::sqrt(2), 0.02);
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
