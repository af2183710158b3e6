#include "spatial/box_tree.h"

#include <gtest/gtest.h>

#include <set>

#include "support/random.h"

namespace impinge {

using namespace detail;

namespace {

using testing::Random;
using ItemPair = std::pair<std::uint32_t, std::uint32_t>;

struct BoxCase {
  std::size_t count;
  Vec3 centre;
  double scale;
};

std::vector<Aabb> random_boxes(Random& random, const BoxCase& c, std::size_t count) {
  std::vector<Aabb> boxes;
  for (std::size_t i = 0; i < count; ++i) {
    // Half of them lie on a grid, so that many touch exactly or are flat.
    const auto snapped = [&](const Vec3& v) {
      return i % 2 ? v : Vec3{std::round(v.x), std::round(v.y), std::round(v.z)};
    };
    const Vec3 low = snapped(random.point(8));
    const Vec3 size = snapped(abs(random.point(i % 50 == 7 ? 12 : 2)));
    boxes.push_back({c.centre + low * c.scale, c.centre + (low + size) * c.scale});
  }
  return boxes;
}

double box_distance(const Aabb& a, const Aabb& b) { return length(max(max(a.min - b.max, b.min - a.max), {})); }

bool sweep_meets(const Aabb& box, const Vec3& direction, double max_t, const Aabb& target) {
  double entry = 0;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double low = target.min[axis] - box.max[axis];
    const double high = target.max[axis] - box.min[axis];
    if (direction[axis] == 0 && (low > 0 || high < 0)) return false;
    if (direction[axis] == 0) continue;
    entry = std::max(entry, std::min(low / direction[axis], high / direction[axis]));
    max_t = std::min(max_t, std::max(low / direction[axis], high / direction[axis]));
  }
  return entry <= max_t;
}

class BoxTreeCases : public ::testing::TestWithParam<BoxCase> {
 protected:
  Random random{GetParam().count};
  std::vector<Aabb> boxes = random_boxes(random, GetParam(), GetParam().count);
  BoxTree tree{boxes};
  double slack = 0.02 * GetParam().scale;
};

TEST_P(BoxTreeCases, OverlapsMatchBruteForce) {
  for (const Aabb& query : random_boxes(random, GetParam(), 40)) {
    std::vector<int> visits(boxes.size());
    EXPECT_TRUE(tree.for_each_overlap(query, [&](std::uint32_t item) { return ++visits[item] == 1; }));
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      ASSERT_TRUE(visits[i] ? box_distance(query, boxes[i]) < slack : !overlaps(query, boxes[i]));
    }
  }
}

TEST_P(BoxTreeCases, SelfPairsMatchBruteForce) {
  std::set<ItemPair> found;
  for (std::size_t share = 0; share < 3; ++share) {
    EXPECT_TRUE(tree.for_each_self_pair(share, 3, [&](std::uint32_t a, std::uint32_t b) {
      return a < b && box_distance(boxes[a], boxes[b]) < slack && found.insert({a, b}).second;
    }));
  }
  for (std::uint32_t a = 0; a < boxes.size(); ++a) {
    for (std::uint32_t b = a + 1; b < boxes.size(); ++b)
      ASSERT_TRUE(!overlaps(boxes[a], boxes[b]) || found.contains({a, b}));
  }
}

TEST_P(BoxTreeCases, NearestFindsTheLeastDistance) {
  for (const Aabb& query : random_boxes(random, {0, GetParam().centre, 30 * GetParam().scale}, 40)) {
    double expected = Aabb::unbounded;
    for (const Aabb& box : boxes) expected = std::min(expected, box_distance(query, box));
    for (double bound : {Aabb::unbounded, expected}) {
      double found = Aabb::unbounded;
      tree.for_each_nearest(
          query, bound, [&](std::uint32_t item) { return found = std::min(found, box_distance(query, boxes[item])); });
      ASSERT_EQ(found, expected);
    }
  }
}

TEST_P(BoxTreeCases, SweepsMatchBruteForce) {
  for (Aabb query : random_boxes(random, GetParam(), 60)) {
    if (random.integer(0, 2) > 0) query.max = query.min;
    Vec3 direction = random.direction() * GetParam().scale;
    for (int i = random.integer(0, 3); i > 0; --i) direction[random.integer(0, 2)] = 0;
    const double back = random.integer(0, 1) * 1e7;
    query = {query.min - direction * back, query.max - direction * back};
    const double max_t = random.integer(0, 1) ? Aabb::unbounded : back + 3;
    std::vector<int> visits(boxes.size());
    tree.for_each_on_sweep(query, direction, max_t, [&](std::uint32_t item) {
      ++visits[item];
      return max_t;
    });
    for (std::size_t i = 0; i < boxes.size(); ++i) {
      ASSERT_LE(visits[i], 1);
      ASSERT_TRUE(visits[i] ? sweep_meets(query, direction, max_t, inflated(boxes[i], slack))
                            : !sweep_meets(query, direction, max_t, boxes[i]));
    }
  }
}

TEST_P(BoxTreeCases, TurnedPointsAreFoundInTheirBoxes) {
  const Pose b_in_a{GetParam().centre, random.rotation()};
  const std::vector<Aabb> others = random_boxes(random, GetParam(), 50);
  std::vector<Aabb> points;
  points.reserve(others.size());
  for (const Aabb& box : others) points.push_back({to_local(b_in_a, box.min), to_local(b_in_a, box.min)});
  for (double margin : {0.0, GetParam().scale}) {
    std::set<ItemPair> found;
    EXPECT_TRUE(tree.for_each_pair(BoxTree(points), b_in_a, margin, [&](std::uint32_t a, std::uint32_t b) {
      return found.insert({a, b}).second;
    }));
    for (std::uint32_t a = 0; a < boxes.size(); ++a) {
      for (std::uint32_t b = 0; b < points.size(); ++b) {
        const double distance = box_distance(boxes[a], {others[b].min, others[b].min});
        ASSERT_TRUE(found.contains({a, b}) ? distance < margin + slack : distance > margin);
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Sizes, BoxTreeCases,
                         ::testing::Values(BoxCase{0, {}, 1}, BoxCase{1, {}, 1}, BoxCase{4, {}, 1}, BoxCase{5, {}, 1},
                                           BoxCase{17, {}, 1}, BoxCase{700, {}, 1},
                                           BoxCase{300, {5e6, -5e6, 300}, 0.001}, BoxCase{200, {}, 1e-9},
                                           BoxCase{201, {}, 1e9}));

std::size_t count_overlaps(const BoxTree& tree, const Aabb& box) {
  std::size_t count = 0;
  tree.for_each_overlap(box, [&](std::uint32_t) { return ++count > 0; });
  return count;
}

TEST(BoxTree, TakesRepeatedAndWildlySpacedBoxes) {
  EXPECT_EQ(count_overlaps(BoxTree(std::vector<Aabb>(3000, {{}, {1, 1, 1}})), {{}, {}}), 3000U);
  std::vector<Aabb> boxes;
  for (int i = -300; i < 300; ++i) boxes.push_back({{}, Vec3{1, 1, 1} * std::ldexp(1.0, i)});
  EXPECT_EQ(count_overlaps(BoxTree(boxes), {{}, {}}), boxes.size());
}

TEST(BoxTree, KeepsUnboundedBoxesAndDropsEmptyOnes) {
  const std::vector<Aabb> boxes{{}, {Aabb{}.max, {Aabb::unbounded, Aabb::unbounded, 0}}, {{0, 0, 1}, {1, 1, 2}}};
  const BoxTree tree(boxes);
  EXPECT_EQ(count_overlaps(tree, {Aabb{}.max, Aabb{}.min}), 2U);
  EXPECT_EQ(count_overlaps(tree, {{1e30, 0, -1}, {1e30, 0, -1}}), 1U);
  std::set<std::uint32_t> met;
  tree.for_each_on_ray({1e6, 0, 5}, {0, 0, -1}, Aabb::unbounded, [&](std::uint32_t item) {
    met.insert(item);
    return Aabb::unbounded;
  });
  EXPECT_TRUE(met.contains(1));
}

}  // namespace
}  // namespace impinge
