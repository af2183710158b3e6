// Convex pairs against the shapes' own extents: the normal must give the depth, the points must lie in the shapes, and
// no other direction may be shallower than the lower bound.

#include "query/samples.h"
#include "support/extents.h"

namespace impinge::testing {
namespace {

void expect_farthest(const Shape& shape, const Pose& pose, const Vec3& point, const Vec3& outward, double slack,
                     Random& random) {
  EXPECT_NEAR(dot(point, outward), reach_along(shape, pose, outward), slack);
  double outside = 0;
  for (double spread = 3; spread > 1e-3; spread *= 0.6) {
    const Vec3 direction = normalized(outward + random.point(spread));
    outside = std::max(outside, dot(point, direction) - reach_along(shape, pose, direction));
  }
  EXPECT_LE(outside, slack);
}

bool is_curved(const Shape& shape) {
  return std::holds_alternative<Cylinder>(shape) || std::holds_alternative<Cone>(shape) ||
         std::holds_alternative<Ellipsoid>(shape);
}

/// Whether the overlap is all but as deep once its normal has turned about an axis of a round shape.
bool has_ring(const ConvexCase& c, const Contact& got) {
  for (const auto& [shape, pose] : {std::pair{&c.a, c.pose_a}, std::pair{&c.b, c.pose_b}}) {
    for (std::size_t axis = 0; axis < 3 && got.depth > 0 && is_curved(*shape); ++axis) {
      for (const double angle : {-0.1, 0.1}) {
        const Vec3 turned = rotate(Quat::from_axis_angle(to_matrix(pose.rotation)[axis], angle), got.normal);
        if (length(turned - got.normal) > 0.01 && c.depth_along(turned) < got.depth * (1 + 3e-4)) return true;
      }
    }
  }
  return false;
}

void expect_right_answer(const ConvexCase& c, Random& random) {
  const double size_a = bounding_radius(c.a);
  const double size_b = bounding_radius(c.b);
  const double small = std::min(size_a, size_b);
  const double rounding = 1e-13 * (size_a + size_b + length(c.pose_a.position) + length(c.pose_b.position));
  const ClosestPoints got = closest_points(c.a, c.pose_a, c.b, c.pose_b);
  ASSERT_TRUE(got.ok());
  EXPECT_NEAR(length(got.normal), 1, 1e-12);
  EXPECT_NEAR(c.depth_along(got.normal), got.depth, 1e-9 * small + 1e3 * rounding);
  EXPECT_TRUE(got.lower <= got.depth && got.depth <= got.upper);
  const double promised = is_curved(c.a) || is_curved(c.b) ? 4e-10 * small + 10 * rounding : rounding;
  EXPECT_LE(got.upper - got.lower, promised + (has_ring(c, got) ? 3e-4 * got.depth : 0));
  const double least = std::min(c.least_depth_near(got.normal, random), c.least_depth_near(random.direction(), random));
  EXPECT_LE(got.lower, least + rounding / 16);
  EXPECT_LE(got.depth, least + 1e-7 * small + rounding);
  expect_farthest(c.a, c.pose_a, got.point_a, got.normal, 1e-5 * small + 1e5 * rounding, random);
  expect_farthest(c.b, c.pose_b, got.point_b, -got.normal, 1e-5 * small + 1e5 * rounding, random);

  const ContactSet set = *contacts(c.a, c.pose_a, c.b, c.pose_b, std::abs(got.depth) + 0.01 * small + rounding);
  ASSERT_TRUE(!set.empty() && set.size() <= 4);
  EXPECT_NEAR(set.deepest()->depth, got.depth, 1e-7 * small + rounding);
  if (std::abs(got.depth) > 1e-9 * small + rounding) {
    EXPECT_EQ(static_cast<bool>(intersects(c.a, c.pose_a, c.b, c.pose_b)), got.depth > 0);
  }
}

template <typename Make>
void for_convex_pairs(int rounds, std::uint64_t salt, Make make) {
  Random random = seeded(salt);
  for (int round = 0; round < rounds; ++round) {
    for (const Type a : convex_types) {
      for (const Type b : convex_types) {
        SCOPED_TRACE(case_name(a, b, round));
        expect_right_answer(make(a, b, random), random);
      }
    }
  }
}

ConvexCase any_case(Type a, Type b, Random& random) {
  return {sample_of(a, random).shape, random.pose(0.7), sample_of(b, random).shape, random.pose(0.7)};
}

double small_or_zero(Random& random) { return random.bits() % 3 == 0 ? 0 : std::pow(10, random.uniform(-16, -2)); }

ConvexCase aligned_case(Type a, Type b, Random& random) {
  const Pose pose = random.bits() % 2 == 0 ? Pose{} : random.pose(1);
  const Vec3 offset{0.4 * random.integer(-2, 2), 0.4 * random.integer(-1, 1), 0.4 * random.integer(-2, 2)};
  const Quat tilt = Quat::from_axis_angle(random.direction(), small_or_zero(random));
  return {sample_of(a, random).shape, pose, sample_of(b, random).shape,
          pose * Pose{offset, tilt * square_turn(random)}};
}

ConvexCase brought_to_touch(ConvexCase c, Random& random) {
  const ClosestPoints now = closest_points(c.a, c.pose_a, c.b, c.pose_b);
  c.pose_b.position += now.normal * (now.depth + small_or_zero(random) * (random.bits() % 2 == 0 ? 1 : -1));
  return c;
}

TEST(ConvexPairs, AnyPose) { for_convex_pairs(10, 1, any_case); }

TEST(ConvexPairs, AxesAlmostInLine) { for_convex_pairs(10, 2, aligned_case); }

TEST(ConvexPairs, AlmostTouching) {
  for_convex_pairs(12, 3, [](Type a, Type b, Random& random) {
    return brought_to_touch(random.bits() % 2 == 0 ? any_case(a, b, random) : aligned_case(a, b, random), random);
  });
}

TEST(ConvexPairs, CommonCentre) {
  for_convex_pairs(4, 4, [](Type a, Type b, Random& random) {
    ConvexCase c = random.bits() % 2 == 0 ? any_case(a, b, random) : aligned_case(a, b, random);
    c.pose_b.position = c.pose_a.position + random.direction() * small_or_zero(random);
    if (a == b && random.bits() % 2 == 0) c.b = c.a;
    return c;
  });
}

TEST(ConvexPairs, AllButCoaxialRoundShapesKeepTheirPoints) {
  Random random = seeded(9);
  for (int round = 0; round < 120; ++round) {
    SCOPED_TRACE(round);
    const Pose askew{{0, 0, random.uniform(-0.3, 0.3)},
                     Quat::from_axis_angle(random.direction(), std::pow(10, random.uniform(-14.5, -13)))};
    const Shape b = round % 2 == 0 ? Shape{Capsule{0.2, 0.9}} : Shape{Cone{0.4, 0.9}};
    expect_right_answer({round % 4 < 2 ? Shape{Cylinder{0.3, 1}} : Shape{Cone{0.3, 1}}, {}, b, askew}, random);
  }
}

TEST(ConvexPairs, BoxesCylindersAndCapsulesInEveryWay) {
  Random random = seeded(10);
  for (int round = 0; round < 6000; ++round) {
    SCOPED_TRACE(round);
    const Type a = round % 4 == 3 ? Type::capsule : Type::box;
    const Type b = round % 4 < 2 ? Type::cylinder : Type::capsule;
    ConvexCase c = random.bits() % 3 != 0 ? any_case(a, b, random) : aligned_case(a, b, random);
    if (random.bits() % 3 != 0) c = brought_to_touch(c, random);
    if (random.bits() % 2 == 0) c.pose_b.position += random.point(0.2);
    expect_right_answer(random.bits() % 2 == 0 ? c : ConvexCase{c.b, c.pose_b, c.a, c.pose_a}, random);
  }
}

TEST(ConvexPairs, UpToAMillionTimesTheSize) {
  for_convex_pairs(8, 5, [](Type a, Type b, Random& random) {
    const double large = std::pow(10, random.uniform(0, 3));
    const double small = std::pow(10, random.uniform(-3, 0));
    ConvexCase c{sample_of(a, random, large).shape, random.pose(1), sample_of(b, random, small).shape,
                 random.pose(large)};
    c = brought_to_touch(c, random);
    c.pose_b.position += random.point(small);
    return c;
  });
}

TEST(ConvexPairs, FlatThinAndPointShapes) {
  for_convex_pairs(12, 6, [](Type a, Type b, Random& random) {
    ConvexCase c = random.bits() % 2 == 0 ? any_case(a, b, random) : aligned_case(a, b, random);
    c.a = degenerate_shape(a, random);
    if (random.bits() % 2 == 0) c.b = degenerate_shape(b, random);
    return random.bits() % 3 == 0 ? brought_to_touch(c, random) : c;
  });
}

TEST(ConvexPairs, FarFromTheOriginIsTheSame) {
  Random random = seeded(7);
  const Vec3 far{5e6, -3e6, 1e6};
  for (const Type a : convex_types) {
    for (const Type b : convex_types) {
      ConvexCase c = any_case(a, b, random);
      for (Pose* pose : {&c.pose_a, &c.pose_b}) pose->position = (pose->position + far) - far;
      const ClosestPoints here = closest_points(c.a, c.pose_a, c.b, c.pose_b);
      const ClosestPoints there = closest_points(c.a, shifted(c.pose_a, far), c.b, shifted(c.pose_b, far));
      EXPECT_EQ(here.depth, there.depth);
      EXPECT_EQ(here.local_a, there.local_a);
    }
  }
}

TEST(ConvexPairs, WarmStartChangesNoAnswer) {
  Random random = seeded(8);
  WarmStart warm{{std::nan(""), 0, 0}};
  for (const Type a : convex_types) {
    for (const Type b : convex_types) {
      ConvexCase c = any_case(a, b, random);
      for (int frame = 0; frame < 4; ++frame) {
        c.pose_b.position += random.point(0.02);
        const ClosestPoints got = closest_points(c.a, c.pose_a, c.b, c.pose_b, {.warm_start = &warm});
        EXPECT_NEAR(got.depth, closest_points(c.a, c.pose_a, c.b, c.pose_b).depth, 1e-9);
        EXPECT_CLOSE(rotate(c.pose_a.rotation, warm.direction), got.normal, 1e-12);
      }
    }
  }
}

TEST(ConvexPairs, RoundShapesOnOneAxisHaveClosedForms) {
  const auto expect_exactly = [](const Shape& a, const Shape& b, const Vec3& offset, double depth) {
    const ClosestPoints got = closest_points(a, {}, b, {offset});
    EXPECT_NEAR(got.depth, depth, 1e-14);
    EXPECT_LE(got.upper - got.lower, 1e-12);
  };
  expect_exactly(Sphere{1}, Sphere{2}, {}, 3);
  expect_exactly(Cylinder{1, 5}, Cylinder{2, 5}, {0, 0, 1}, 3);
  expect_exactly(Cylinder{1, 5}, Sphere{2}, {}, 3);
  expect_exactly(Capsule{1, 5}, Capsule{2, 5}, {}, 3);
  expect_exactly(Cylinder{1, 5}, Capsule{2, 5}, {}, 3);
  expect_exactly(Ellipsoid{{1, 1, 3}}, Sphere{2}, {}, 3);
  expect_exactly(Cone{3, 2}, Sphere{1}, {}, 2.2);
}

}  // namespace
}  // namespace impinge::testing
