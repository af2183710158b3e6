// Refusals, memory and threads.

#include <thread>

#include "impinge/query/cast.h"
#include "impinge/query/ray.h"
#include "query/samples.h"
#include "support/allocations.h"

namespace impinge::testing {
namespace {

void expect_pair_refused(const Shape& b, const Pose& pose_b, const std::string& message, const Shape& a = Sphere{1}) {
  const ClosestPoints closest = closest_points(a, {}, b, pose_b);
  ASSERT_FALSE(closest.ok());
  EXPECT_TRUE(std::isnan(closest.depth));
  for (const Error& error :
       {closest.error(), Error(intersects(a, {}, b, pose_b).error()), Error(contacts(a, {}, b, pose_b).error()),
        Error(cast_shape(a, {}, {1, 0, 0}, b, pose_b).error())}) {
    EXPECT_TRUE(error.message.starts_with(message)) << error.message;
  }
}

TEST(Refusals, NameTheSideAndTheCause) {
  const double nan = std::nan("");
  expect_pair_refused(Sphere{-1}, {}, "b: the sphere's radius is negative: -1");
  expect_pair_refused(Box{{1, nan, 1}}, {}, "b: the box's half_extents is not finite");
  expect_pair_refused(Cone{1, 1e31}, {}, "b: the cone's half_length is beyond 1e30");
  expect_pair_refused(HalfSpace{{}}, {}, "b: the halfspace's normal is zero");
  expect_pair_refused(Ray{}, {}, "b: the ray's length is not finite");
  expect_pair_refused(Sphere{1}, {{0, Aabb::unbounded, 0}}, "b: the position is not finite");
  expect_pair_refused(Sphere{1}, {{}, {0, 0, 0, 0}}, "b: the rotation is a zero quaternion");
  expect_pair_refused(Sphere{1}, {{}, {nan, 0, 0, 1}}, "b: the rotation is not finite");
  expect_pair_refused(HalfSpace{}, {}, "two half-spaces", HalfSpace{});
  expect_pair_refused(Ray{.length = 1}, {}, "two rays", Ray{.length = 1});
  EXPECT_EQ(contacts(Sphere{1}, {}, Sphere{1}, {}, -1).error().message, "the margin is negative: -1");
  EXPECT_EQ(cast_ray({{}, {}}, Sphere{1}).error().message, "the ray's direction is zero");
  EXPECT_EQ(cast_ray_all({.length = nan}, Sphere{1}).error().message, "the ray's length is not finite");
  EXPECT_EQ(closest_point({nan}, Sphere{1}).error().message, "the point is not finite");
  EXPECT_EQ(cast_shape(Sphere{1}, {}, {nan}, Sphere{1}, {}).error().message, "a: the translation is not finite");
}

TEST(Guarantees, QuaternionsNeedNoUnitLength) {
  const Pose pose{{0.5, 1, 1.2}, {1, 2, 3, 4}};
  const Box box{{1, 2, 0.5}};
  EXPECT_NEAR(closest_points(box, {{}, {0, 0, 0, 7}}, box, pose).depth,
              closest_points(box, {}, box, {pose.position, normalized(pose.rotation)}).depth, 1e-14);
}

TEST(Guarantees, TheAnswerScalesWithTheShapes) {
  const Pose pose{{0.5, 0.3, 0.4}, normalized(Quat{1, 2, 3, 4})};
  for (const Type a : body_types()) {
    for (const Type b : {Type::sphere, Type::box, Type::cone, Type::hull}) {
      const auto depth_at_scale = [&](double scale) {
        Random random = seeded(63);
        const Shape first = sample_of(a, random, scale).shape;
        return closest_points(first, {}, sample_of(b, random, scale).shape, {pose.position * scale, pose.rotation})
                   .depth /
               scale;
      };
      for (const double scale : {1e-20, 1e20})
        EXPECT_NEAR(depth_at_scale(scale), depth_at_scale(1), 1e-6) << case_name(a, b, 0);
    }
  }
}

TEST(Guarantees, ConvexQueriesAllocateNothing) {
  Random random = seeded(61);
  for (const Type type_a : convex_types) {
    for (const Type type_b : convex_types) {
      const Shape a = sample_of(type_a, random).shape;
      const Shape b = sample_of(type_b, random).shape;
      const Pose pose = random.pose(1);
      const std::size_t before = allocation_count();
      EXPECT_TRUE(intersects(a, {}, b, pose).ok() && closest_points(a, {}, b, pose).ok() &&
                  contacts(a, {}, b, pose, 1) && cast_ray({{0, 0, -3}}, a) && closest_point({}, b, pose) &&
                  time_of_impact(a, {{{5, 0, 0}}, {-9, 0, 0}, {1, 2, 3}}, b, {pose}));
      EXPECT_EQ(allocation_count(), before);
    }
  }
}

TEST(Guarantees, ThreadsThatShareFreshShapesGetTheSameBits) {
  Random random = seeded(62);
  std::vector<Shape> shapes{sample_of(Type::hull, random).shape};
  for (const Type type : composite_types) shapes.push_back(sample_of(type, random).shape);
  const Pose pose = random.pose(0.5);
  std::array<std::vector<Contact>, 3> answers;
  std::vector<std::thread> threads;
  threads.reserve(answers.size());
  for (std::vector<Contact>& own : answers) {
    threads.emplace_back([&] {
      for (const Shape& a : shapes) {
        for (const Shape& b : shapes) own.push_back(closest_points(a, {}, b, pose));
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_TRUE(answers[0] == answers[1] && answers[0] == answers[2]);
}

}  // namespace
}  // namespace impinge::testing
