#include "spatial/moving_tree.h"

#include <gtest/gtest.h>

#include "support/random.h"

namespace impinge {

using namespace detail;

namespace {

class MovingBoxes : public ::testing::Test {
 protected:
  std::vector<Aabb> boxes;
  MovingTree tree;

  bool is_valid() const {
    return tree.is_valid([&](std::uint32_t item) { return boxes[item]; });
  }

  void expect_finds_all_in(const Aabb& query) const {
    std::vector<int> visits(boxes.size());
    tree.for_each_overlap(query, [&](std::uint32_t item) { return ++visits[item] > 0; });
    for (std::uint32_t item = 0; item < boxes.size(); ++item) {
      ASSERT_LE(visits[item], tree.contains(item) ? 1 : 0);
      ASSERT_TRUE(visits[item] == 1 || !tree.contains(item) || !overlaps(query, boxes[item]));
    }
  }
};

TEST_F(MovingBoxes, StaysRightThroughRandomChanges) {
  testing::Random random(1);
  const auto box_around = [&](const Vec3& centre) { return inflated({centre, centre}, random.uniform(0, 1)); };
  const Vec3 far{5e6, -5e6, 0};
  boxes.resize(120);
  for (int step = 0; step < 6000; ++step) {
    const auto item = static_cast<std::uint32_t>(random.integer(0, 119));
    const bool draining = step / 1000 % 2 == 1;
    if (!tree.contains(item)) {
      if (!draining) tree.insert(item, boxes[item] = box_around(far + random.point(8)));
    } else if (draining || random.integer(0, 4) == 0) {
      tree.remove(item);
    } else {
      tree.move(item, boxes[item] = box_around(boxes[item].centre() + random.point(step % 7 ? 0.3 : 10)));
      if (step % 2) tree.tighten(item);
    }
    if (step % 97 == 0) tree.refit();
    if (step % 701 == 0) tree.rebuild([&](std::uint32_t i) { return boxes[i]; });
    ASSERT_TRUE(is_valid()) << step;
    expect_finds_all_in(inflated(box_around(far + random.point(8)), 3));
  }
}

TEST_F(MovingBoxes, StaysShallowWhenFilledInOrder) {
  for (std::uint32_t item = 0; item < 20000; ++item) {
    const Vec3 corner{1.0 * item, 0, 0};
    boxes.push_back({item % 2 ? corner : Vec3{}, corner + Vec3{1, 1, 1}});
    tree.insert(item, boxes.back());
  }
  EXPECT_TRUE(is_valid());
  EXPECT_TRUE(tree.is_worn());
  expect_finds_all_in({{500, 0, 0}, {510, 0, 0}});
}

TEST_F(MovingBoxes, AGroupFindsWhatItsBoxesFindOneByOne) {
  testing::Random random(2);
  const auto box_of_reach = [&](double reach) {
    const Vec3 centre = random.point(10);
    return inflated({centre, centre}, reach);
  };
  for (std::uint32_t item = 0; item < 3000; ++item) tree.insert(item, boxes.emplace_back(box_of_reach(0.5)));
  for (const double reach : {0.0, 1.0, 100.0}) {
    for (const std::size_t count : {std::size_t{0}, std::size_t{5}, box_group_size}) {
      std::vector<Aabb> group;
      std::vector<int> balance(count * boxes.size());
      for (std::size_t place = 0; place < count; ++place) {
        tree.for_each_overlap(group.emplace_back(box_of_reach(reach)),
                              [&](std::uint32_t item) { return ++balance[item * count + place] > 0; });
      }
      tree.for_each_overlap_of(group,
                               [&](std::uint32_t place, std::uint32_t item) { --balance[item * count + place]; });
      EXPECT_TRUE(balance == std::vector<int>(balance.size())) << count << " boxes of " << reach;
    }
  }
}

TEST_F(MovingBoxes, OneStrayItemBlursNoQuery) {
  for (std::uint32_t item = 0; item < 100; ++item) {
    const Vec3 corner{2.0 * item, 0, item == 0 ? -1e9 : 0};
    boxes.push_back({corner, corner + Vec3{1, 1, 1}});
    tree.insert(item, boxes.back());
  }
  tree.rebuild([&](std::uint32_t item) { return boxes[item]; });
  std::vector<std::uint32_t> met;
  const auto note = [&](std::uint32_t item) {
    met.push_back(item);
    return 10.0;
  };
  tree.for_each_on_ray({20.5, 0.5, 5}, {0, 0, -1}, 10, note);
  tree.for_each_nearest({{20.5, 0.5, 1.1}, {20.5, 0.5, 1.1}}, 0.2, note);
  EXPECT_EQ(met, (std::vector<std::uint32_t>{10, 10}));
}

}  // namespace
}  // namespace impinge
