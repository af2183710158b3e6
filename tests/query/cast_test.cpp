#include "impinge/query/cast.h"

#include <numbers>

#include "query/samples.h"
#include "support/meshes.h"

namespace impinge::testing {
namespace {

void expect_first_touch(const Sample& a, const Motion& motion_a, const Sample& b, const Motion& motion_b) {
  const CastHit hit = *time_of_impact(a.shape, motion_a, b.shape, motion_b);
  const auto depth_at = [&](double time) { return deepest_pieces(a, motion_a.at(time), b, motion_b.at(time)); };
  EXPECT_TRUE(hit.converged);
  ASSERT_EQ(hit.outcome == CastOutcome::starts_overlapping, depth_at(0) > 0);
  if (hit.outcome == CastOutcome::starts_overlapping) return;
  constexpr int looks = 8;
  for (int i = 1; i <= looks; ++i) EXPECT_LT(depth_at(hit.time * i / looks), 1e-12);
  if (hit.outcome == CastOutcome::miss) return;
  EXPECT_NEAR(depth_at(hit.time), 0, 1e-8);
  const Sample point{Sphere{}, {{Sphere{}, {}}}};
  EXPECT_NEAR(deepest_pieces(a, motion_a.at(hit.time), point, {hit.contact.point_a}), 0, 1e-7);
  EXPECT_NEAR(deepest_pieces(b, motion_b.at(hit.time), point, {hit.contact.point_b}), 0, 1e-7);
}

TEST(Casts, StopAtTheFirstTouchOfEveryPair) {
  Random random = seeded(51);
  for (const double turn : {0.0, 4.0}) {
    for (const Type a : body_types()) {
      for (const Type b : body_types()) {
        if (a == Type::half_space && b == a) continue;
        SCOPED_TRACE(case_name(a, b, static_cast<int>(turn)));
        const Vec3 from = random.direction() * 3;
        const Motion motion_a{
            {from, random.rotation()}, random.point(1.5) - from * 2, random.point(turn), random.point(0.5)};
        const Motion motion_b{random.pose(0.3), random.point(0.5), random.point(random.bits() % 2 == 0 ? turn : 0)};
        expect_first_touch(sample_of(a, random), motion_a, sample_of(b, random), motion_b);
      }
    }
  }
}

TEST(Casts, ABulletCannotPassAFoil) {
  const Shape sheet = *Mesh::create({{{0, -1, -1}, {0, 2, -1}, {0, -1, 2}}, {{0, 1, 2}}});
  for (const Shape& foil : {Shape{Box{{0, 1, 1}}}, sheet}) {
    const CastHit hit = *cast_shape(Sphere{0.001}, {{-1000, 0, 0}}, {3000, 0, 0}, foil, {});
    ASSERT_EQ(hit.outcome, CastOutcome::hit);
    EXPECT_NEAR(hit.time * 3000, 999.999, 1e-9);
    EXPECT_CLOSE(hit.contact.normal, (Vec3{1, 0, 0}), 1e-9);
  }
}

TEST(Casts, ASpinningBarHitsThoughItEndsWhereItBegan) {
  const Motion spin{{}, {}, {0, 0, 2 * std::numbers::pi}};
  const CastHit hit = *time_of_impact(Box{{2, 0, 0.1}}, spin, Sphere{0.5}, {{{0, 1, 0}}});
  ASSERT_EQ(hit.outcome, CastOutcome::hit);
  EXPECT_NEAR(hit.time, 1.0 / 6, 1e-9);
}

TEST(Casts, TouchingShapesMaySlideAndLeaveButNotPress) {
  const Shape field = *HeightField::create({9, 9, 1, 1, std::vector<double>(81)});
  const Shape slab = *Mesh::create(box_triangles({0, 0, -1}, {8, 8, 0}));
  for (const Shape& floor : {Shape{HalfSpace{}}, Shape{Box{{9, 9, 0}}}, field, slab}) {
    for (const Shape& body : {Shape{Sphere{0.5}}, Shape{Box{{0.5, 0.5, 0.5}}}, Shape{Cylinder{0.5, 0.5}}}) {
      SCOPED_TRACE(std::string(type_name(body)) + " on " + std::string(type_name(floor)));
      const Pose start{{2.5, 2, 0.5}};
      EXPECT_EQ(cast_shape(body, start, {4, 3, 0}, floor, {})->outcome, CastOutcome::miss);
      EXPECT_EQ(cast_shape(body, start, {1, 0, 1}, floor, {})->outcome, CastOutcome::miss);
      const CastHit pressing = *cast_shape(body, start, {1, 0, -0.1}, floor, {});
      EXPECT_EQ(pressing.outcome, CastOutcome::hit);
      EXPECT_EQ(pressing.time, 0);
      EXPECT_CLOSE(pressing.contact.normal, (Vec3{0, 0, -1}), 1e-6);
    }
  }
}

TEST(Casts, AMotionBetweenTwoPosesEndsAtTheSecond) {
  Random random = seeded(52);
  for (int i = 0; i < 20; ++i) {
    const Pose end = random.pose(5);
    const Motion motion = Motion::between(random.pose(5), end);
    EXPECT_LE(length(motion.rotation), std::numbers::pi);
    EXPECT_CLOSE(to_world(motion.at(1), {1, 2, 3}), to_world(end, {1, 2, 3}), 1e-12);
  }
}

}  // namespace
}  // namespace impinge::testing
