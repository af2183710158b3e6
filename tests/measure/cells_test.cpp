#include <gtest/gtest.h>

#include "query/cells/minkowski.h"
#include "query/cells/nearest_point.h"
#include "support/cells.h"

namespace impinge {

using namespace detail;

namespace {

using testing::random_cell;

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

}  // namespace
}  // namespace impinge
