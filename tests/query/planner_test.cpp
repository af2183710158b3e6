// Margins, cutoffs and lists of pairs, against the plain queries.

#include "impinge/query/batch.h"
#include "query/samples.h"
#include "support/executors.h"

namespace impinge::testing {
namespace {

TEST(Planner, AMarginAndACutoffAgreeWithTheDistance) {
  Random random = seeded(71);
  std::vector<Type> types = body_types();
  types.push_back(Type::ray);
  for (const Type type_a : types) {
    for (const Type type_b : types) {
      SCOPED_TRACE(case_name(type_a, type_b, 0));
      const Shape a = sample_of(type_a, random).shape;
      const Shape b = sample_of(type_b, random).shape;
      if (!validate_pair(a, b)) continue;
      const Pose pose_a = random.pose(0.5);
      const Pose pose_b{random.direction() * 4, random.rotation()};
      const ClosestPoints plain = closest_points(a, pose_a, b, pose_b);
      const double gap = std::max(-plain.depth, 0.0);
      EXPECT_TRUE(intersects(a, pose_a, b, pose_b, gap + 1e-8));
      EXPECT_NEAR(closest_points(a, pose_a, b, pose_b, {.cutoff = gap + 1e-8}).depth, plain.depth, 1e-9);
      if (gap < 1e-8) continue;
      EXPECT_FALSE(intersects(a, pose_a, b, pose_b, gap - 1e-8));
      const ClosestPoints far = closest_points(a, pose_a, b, pose_b, {.cutoff = gap - 1e-8});
      EXPECT_TRUE(far.is_beyond_cutoff());
      EXPECT_EQ(far.upper, 1e-8 - gap);
    }
  }
}

TEST(Planner, WhatIsBuriedIsWithinAnyCutoff) {
  Random random = seeded(72);
  const Sample bars = sample_of(Type::mesh, random, 10);
  const Pose inside = bars.pieces[0].pose;
  EXPECT_GT(closest_points(bars.shape, {}, Sphere{0.1}, inside, {.cutoff = 0}).depth, 2);
  EXPECT_TRUE(intersects(bars.shape, {}, Sphere{0.1}, inside, 0.01));
}

TEST(Planner, ABatchGivesTheSingleAnswersOnAnyExecutor) {
  Random random = seeded(73);
  std::vector<Shape> shapes;
  std::vector<ShapePair> pairs;
  for (const Type type : body_types()) {
    const auto last = static_cast<std::uint32_t>(shapes.size());
    for (std::uint32_t other = 0; other < last; ++other) pairs.push_back({last, other});
    shapes.push_back(sample_of(type, random, 0.5).shape);
  }
  std::vector<Pose> poses(2 * shapes.size());
  for (Pose& pose : poses) pose = random.pose(2.5);
  const PairBatch batch{shapes, poses, pairs};
  const std::vector<std::uint8_t> near = *intersects(batch, 0.5, Backwards());
  const std::vector<Contact> found = *closest_points(batch, {.cutoff = 1}, OtherThreads(3));
  ASSERT_EQ(found.size(), 2 * pairs.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    const auto [a, b] = pairs[i % pairs.size()];
    const Pose* placed = &poses[i / pairs.size() * shapes.size()];
    EXPECT_EQ(near[i] != 0, static_cast<bool>(intersects(shapes[a], placed[a], shapes[b], placed[b], 0.5)));
    EXPECT_TRUE(found[i] == closest_points(shapes[a], placed[a], shapes[b], placed[b], {.cutoff = 1}));
  }
  EXPECT_GT(std::ranges::count(near, 1), 10);
  EXPECT_GT(std::ranges::count_if(found, &Contact::is_beyond_cutoff), 10);
}

TEST(Planner, BadInputIsRefusedWithItsPlace) {
  const std::vector<Shape> shapes{Sphere{1}, HalfSpace{}};
  const auto refusal = [&](const std::vector<Pose>& poses, const std::vector<ShapePair>& pairs) {
    return intersects({shapes, poses, pairs}).error().message;
  };
  EXPECT_EQ(refusal({{}}, {}), "there are 1 poses, which is no multiple of the 2 shapes");
  EXPECT_EQ(refusal({{}, {{}, {0, 0, 0, 0}}}, {}), "pose 1: the rotation is a zero quaternion");
  EXPECT_EQ(refusal({{}, {}}, {{0, 1}, {0, 2}}), "pair 1: there is no shape 2");
  EXPECT_TRUE(refusal({{}, {}}, {{1, 1}}).starts_with("pair 0: two half-spaces"));
  EXPECT_TRUE(intersects(PairBatch{})->empty());
  EXPECT_EQ(intersects(shapes[0], {}, shapes[1], {}, -1).error().message, "the margin is negative: -1");
  EXPECT_FALSE(closest_points(shapes[0], {}, shapes[1], {}, {.cutoff = std::nan("")}).ok());
}

}  // namespace
}  // namespace impinge::testing
