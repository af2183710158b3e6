#include <numbers>
#include <set>

#include "query/convex/contact_points.h"
#include "query/samples.h"
#include "support/meshes.h"

namespace impinge::testing {

using namespace detail;

namespace {

const Vec3 upward{0, 0, 1};
const Quat lying = Quat::from_axis_angle({0, 1, 0}, std::numbers::pi / 2);

HeightField flat_field(std::vector<std::uint32_t> holes = {}) {
  return *HeightField::create({21, 21, 0.5, 0.5, std::vector<double>(21 * 21), std::move(holes)});
}

/// Each is level at z = 0, from 0 to 10 along x and y.
std::vector<Shape> level_floors() {
  const TriangleMesh slab = box_triangles({0, 0, -1}, {10, 10, 0});
  return {HalfSpace{},
          *ConvexHull::create(slab.vertices),
          *Compound::create({{Box{{5, 5, 0.5}}, {{5, 5, -0.5}}}}),
          *Compound::create({{Cylinder{8, 0.5}, {{5, 5, -0.5}}}}),
          Triangle{{Vec3{-10, -10, 0}, {40, 0, 0}, {0, 40, 0}}},
          *Mesh::create(slab),
          *Mesh::create(flat_field().triangles()),
          flat_field()};
}

/// Somewhere on such a floor, often right over its inner edges and corners.
Pose floor_spot(Random& random, double height, const Quat& turn) {
  const auto place = [&] { return random.bits() % 2 == 0 ? 0.25 * random.integer(12, 28) : random.uniform(3, 7); };
  const double heading = random.bits() % 2 == 0 ? 0 : random.uniform(0, 7);
  return {{place(), place(), height}, Quat::from_axis_angle(upward, heading) * turn};
}

double area_of(const ContactSet& set) {
  double most = 0;
  for (const auto& [i, j, k] : {std::array{1, 2, 3}, std::array{2, 1, 3}, std::array{3, 1, 2}}) {
    most = std::max(most, length(cross(set[i].point_b - set[0].point_b, set[k].point_b - set[j].point_b)) / 2);
  }
  return most;
}

/// The body's lowest points are `height` below its origin. `span` is their length, or for four the least area.
void expect_rests_on_floors(const Shape& body, const Quat& turn, double height, std::size_t points, double span) {
  Random random = seeded(31);
  for (const Shape& floor : level_floors()) {
    for (int round = 0; round < 24; ++round) {
      const double depth = std::array{-0.004, -1e-9, 0.0, 1e-9, 0.004, 0.02}[round % 6];
      const Pose pose = floor_spot(random, height - depth, turn);
      SCOPED_TRACE(std::string(type_name(body)) + " on " + std::string(type_name(floor)) + ", round " +
                   std::to_string(round));
      const bool is_swapped = round >= 12;
      const ContactSet set =
          is_swapped ? *contacts(body, pose, floor, {}, 0.005) : *contacts(floor, {}, body, pose, 0.005);
      for (const Contact& contact : set) {
        EXPECT_CLOSE(contact.normal, is_swapped ? -upward : upward, 1e-6);
        EXPECT_NEAR(contact.depth, depth, 1e-8);
      }
      EXPECT_EQ(set.size(), points);
      if (set.size() != points) continue;
      if (points == 1) {
        EXPECT_CLOSE(set[0].position(), (Vec3{pose.position.x, pose.position.y, -depth / 2}), 1e-4);
      } else if (points == 2) {
        EXPECT_NEAR(length(set[0].point_b - set[1].point_b), span, 1e-3 * span);
      } else {
        EXPECT_GE(area_of(set), 0.99 * span);
      }
    }
  }
}

TEST(Manifold, ABallTouchesUnderItsCentre) {
  expect_rests_on_floors(Sphere{0.7}, {}, 0.7, 1, 0);
  expect_rests_on_floors(Ellipsoid{{0.3, 0.9, 0.7}}, {}, 0.7, 1, 0);
  expect_rests_on_floors(Capsule{0.3, 0.4}, {}, 0.7, 1, 0);
}

TEST(Manifold, ALyingCapsuleHasBothEnds) { expect_rests_on_floors(Capsule{0.3, 1}, lying, 0.3, 2, 2); }

TEST(Manifold, ALyingCylinderHasBothEndsWhateverItsRoll) {
  for (const double roll : {0.0, 0.1, std::numbers::pi / 4, 2.0}) {
    expect_rests_on_floors(Cylinder{0.3, 1}, lying * Quat::from_axis_angle(upward, roll), 0.3, 2, 2);
  }
}

TEST(Manifold, StandingRoundShapesHaveFourPointsOnTheRim) {
  expect_rests_on_floors(Cylinder{1, 0.4}, {}, 0.4, 4, 1.8);
  expect_rests_on_floors(Cone{1, 0.4}, {}, 0.4, 4, 1.8);
}

TEST(Manifold, AFaceHasItsCorners) {
  const TriangleMesh brick = box_triangles({-1, -0.5, -0.3}, {1, 0.5, 0.3});
  expect_rests_on_floors(Box{{1, 0.5, 0.3}}, {}, 0.3, 4, 2);
  expect_rests_on_floors(*ConvexHull::create(brick.vertices), {}, 0.3, 4, 2);
  expect_rests_on_floors(*Mesh::create(brick), {}, 0.3, 4, 2);
}

TEST(Manifold, AFaceOfManyCornersKeepsMostOfItsArea) {
  std::vector<Vec3> prism;
  for (int i = 0; i < 48; ++i) {
    const Vec3 rim{std::cos(i * std::numbers::pi / 24), std::sin(i * std::numbers::pi / 24), 0.5};
    prism.insert(prism.end(), {rim, rim - upward});
  }
  expect_rests_on_floors(*ConvexHull::create(prism), {}, 0.5, 4, 1.8);
}

TEST(Manifold, TwistedBoxesKeepTheDeepestAndTheLargestArea) {
  const Box cube{{1, 1, 1}};
  const Quat twist = Quat::from_axis_angle(upward, std::numbers::pi / 4);
  const ContactSet level = *contacts(cube, {}, cube, {{0, 0, 1.99}, twist});
  ASSERT_EQ(level.size(), 4U);
  EXPECT_NEAR(area_of(level), 8 - 4 * std::numbers::sqrt2, 1e-9);  // every other corner of the octagon
  const Pose tilted{{0, 0, 1.9}, Quat::from_axis_angle({1, 2, 0}, 0.01) * twist};
  EXPECT_NEAR(contacts(cube, {}, cube, tilted)->deepest()->depth, closest_points(cube, {}, cube, tilted).depth, 1e-12);
}

TEST(Manifold, BoxesAndCapsulesAgreeWithTheirHulls) {
  Random random = seeded(33);
  for (int round = 0; round < 1500; ++round) {
    const Vec3 half_a = Vec3{0.6, 0.6, 0.6} + random.point(0.4);
    const Vec3 half_b = Vec3{0.6, 0.6, 0.6} + random.point(0.4);
    const Shape b = round % 3 == 0 ? Shape{Capsule{half_b.x, half_b.z}} : Shape{Box{half_b}};
    const Quat tilt = Quat::from_axis_angle(random.direction(), random.uniform(0, round % 2 == 0 ? 3 : 0.1));
    Pose pose{random.point(1), tilt * square_turn(random)};
    const ClosestPoints now = closest_points(Box{half_a}, {}, b, pose);
    if (now.depth < 0) continue;
    pose.position += now.normal * (now.depth - random.uniform(-0.01, 0.05));
    const ContactSet got = *contacts(Box{half_a}, {}, b, pose, 0.03);
    const Shape hull = *ConvexHull::create(box_triangles(-half_a, half_a).vertices);
    const ContactSet expected = *contacts(hull, {}, b, pose, 0.03);
    ASSERT_EQ(got.size(), expected.size()) << round;
    EXPECT_NEAR(got.deepest()->depth, expected.deepest()->depth, 1e-12);
    for (const Contact& contact : got) {
      const auto is_same = [&](const Contact& other) { return length(other.point_b - contact.point_b) < 1e-7; };
      EXPECT_TRUE(got.size() == 4 || std::any_of(expected.begin(), expected.end(), is_same)) << round;
    }
  }
}

TEST(Manifold, SlightlyTiltedMeshesKeepTheWholePatch) {
  Random random = seeded(34);
  const Box box{{0.3, 0.3, 0.2}};
  const Mesh mesh = *Mesh::create(box_triangles(-box.half_extents, box.half_extents));
  for (int round = 0; round < 200; ++round) {
    SCOPED_TRACE(round);
    const Quat tilt = Quat::from_axis_angle(random.direction(), std::pow(10, random.uniform(-6, -2)));
    const Pose pose{{random.uniform(-0.1, 0.1), random.uniform(-0.1, 0.1), random.uniform(0.395, 0.403)},
                    tilt * Quat::from_axis_angle(upward, random.uniform(0, 7))};
    const ContactSet got = *contacts(mesh, {}, mesh, pose, 0.02);
    const ContactSet expected = *contacts(box, {}, box, pose, 0.02);
    ASSERT_GE(got.size(), 4U);
    EXPECT_NEAR(got.deepest()->depth, expected.deepest()->depth, 1e-4);
    EXPECT_GE(area_of(got), 0.85 * area_of(expected));
    EXPECT_GT(got[0].normal.z, 0.999);
  }
}

TEST(Manifold, ParallelCapsulesTouchAlongWhatTheyShare) {
  const ContactSet set = *contacts(Capsule{0.5, 1}, {}, Capsule{0.25, 1}, {{0.7, 0, 0.5}});
  ASSERT_EQ(set.size(), 2U);
  EXPECT_NEAR(std::abs(set[0].point_a.z - set[1].point_a.z), 1.5, 1e-12);
}

TEST(Manifold, IdsDifferAndLastWhileTheSameFeaturesMeet) {
  const Box cube{{1, 1, 1}};
  const auto ids_at = [&](const Pose& pose) {
    std::set<std::uint32_t> ids;
    const ContactSet set = *contacts(cube, {}, cube, pose, 0.02);
    for (const Contact& contact : set) ids.insert(contact.id);
    return ids;
  };
  const std::set<std::uint32_t> ids = ids_at({{0.3, 0.2, 1.999}});
  EXPECT_EQ(ids.size(), 4U);
  Random random = seeded(32);
  for (int i = 0; i < 50; ++i) {
    EXPECT_EQ(ids_at({Vec3{0.3, 0.2, 1.999} + random.point(0.003), Quat::from_axis_angle(random.direction(), 0.002)}),
              ids);
  }
}

/// In how many of 16,000 touching poses a move of 20 nm changes the number of points.
int count_flickers(Type type_a, Type type_b) {
  Random random = seeded(35);
  int flickers = 0;
  for (int round = 0; round < 16000; ++round) {
    const Shape a = sample_of(type_a, random).shape;
    const Shape b = sample_of(type_b, random).shape;
    const Pose pose{random.direction() * 4, random.rotation()};
    const ClosestPoints gap = closest_points(a, {}, b, pose);
    const auto at = [&](double depth) {
      return *contacts(a, {}, b, shifted(pose, gap.normal * (gap.depth - depth)), 0.02);
    };
    const ContactSet apart = at(-1e-8);
    const ContactSet pressed = at(1e-8);
    // At a corner on the rim, the normal itself may rightly jump.
    if (length(apart[0].normal - pressed[0].normal) < 1e-3 && apart.size() != pressed.size()) ++flickers;
  }
  return flickers;
}

TEST(Manifold, NoPointComesAndGoesBetweenACylinderAndABox) { EXPECT_EQ(count_flickers(Type::cylinder, Type::box), 0); }

TEST(Manifold, APointSeldomComesAndGoesBesideOtherCurves) {
  EXPECT_LE(count_flickers(Type::cylinder, Type::cylinder), 3);
  EXPECT_LE(count_flickers(Type::cone, Type::box), 3);
  EXPECT_LE(count_flickers(Type::cylinder, Type::triangle), 3);
}

TEST(Manifold, ARimOnACapHasTheCapsOwnNormal) {
  Random random = seeded(36);
  const Cylinder drum{2, 0.5};
  const Cylinder coin{0.4, 0.1};
  for (int round = 0; round < 50; ++round) {
    Pose pose{random.point(0.5), random.rotation()};
    pose.position.z += 0.5 + random.uniform(-0.01, 0.01) - bounds(coin, pose).min.z;
    EXPECT_EQ((*contacts(drum, {}, coin, pose, 0.02))[0].normal, upward);
  }
}

TEST(Manifold, IsEmptyBeyondTheMargin) {
  for (const Shape& floor : level_floors()) {
    const Pose above{{5, 5, 1.1}};
    EXPECT_TRUE(contacts(floor, {}, Box{{1, 1, 1}}, above)->empty());
    EXPECT_TRUE(contacts(floor, {}, Box{{1, 1, 1}}, above, 0.099)->empty());
    EXPECT_EQ((*contacts(floor, {}, Box{{1, 1, 1}}, above, 0.101))[0].kind, ContactKind::separated);
    EXPECT_EQ((*contacts(floor, {}, Box{{1, 1, 1}}, {{5, 5, 1}}))[0].kind, ContactKind::touching);
  }
}

TEST(Manifold, ARealEdgeKeepsItsNormalAndAHoleHasNoGround) {
  const HeightField field = flat_field({10 * 20 + 10});
  EXPECT_TRUE(contacts(field, {}, Sphere{0.2}, {{5.25, 5.25, -1}})->empty());
  const ContactSet set = *contacts(field, {}, Sphere{0.5}, {{-0.27, 5.1, 0.36}});
  ASSERT_EQ(set.size(), 1U);
  EXPECT_CLOSE(set[0].normal, (Vec3{-0.6, 0, 0.8}), 1e-9);
  EXPECT_NEAR(set[0].depth, 0.05, 1e-12);
}

TEST(Manifold, ABarAlmostLevelWithOneSlopeStillTouchesTheRidge) {
  const HeightField roof = *HeightField::create({3, 2, 2, 10, {0, 0, -0.0004, 0, 0, -0.0004}});
  for (const double tilt : {2e-5, 1e-4, 1.5e-4}) {
    for (const double side : {-1.0, 1.0}) {
      const Pose pose{{2 + 0.3 * side, 5, 0.1}, Quat::from_axis_angle({0, 1, 0}, tilt)};
      const Box bar{{1, 0.1, 0.1}};
      EXPECT_NEAR(contacts(roof, {}, bar, pose, 0.01)->deepest()->depth, closest_points(roof, {}, bar, pose).depth,
                  1e-8);
    }
  }
}

TEST(Manifold, AValleyGivesAPatchForEachSide) {
  const HeightField valley = *HeightField::create({3, 2, 2, 10, {2, 0, 2, 2, 0, 2}});
  const ContactSet set = *contacts(valley, {}, Sphere{1}, {{2, 5, 1.4}});
  ASSERT_EQ(set.size(), 2U);
  EXPECT_NEAR(set[0].normal.x * set[1].normal.x, -0.5, 1e-12);
  EXPECT_NE(set[0].feature_a.triangle, set[1].feature_a.triangle);
}

TEST(Manifold, ABuriedBodyIsPushedOut) {
  const ContactSet set = *contacts(flat_field(), {}, Box{{0.5, 0.5, 0.5}}, {{5.1, 5.2, -2}});
  ASSERT_EQ(set.size(), 4U);
  for (const Contact& contact : set) {
    EXPECT_CLOSE(contact.normal, upward, 1e-9);
    EXPECT_NEAR(contact.depth, 2.5, 1e-6);
  }
}

TEST(Manifold, FeaturesNameTheChildAndTheTriangle) {
  const Compound inner = *Compound::create({{Sphere{1}, {{-9, 0, 0}}}, {flat_field(), {}}});
  const Compound outer = *Compound::create({{Sphere{1}, {{0, -9, 0}}}, {inner, {}}});
  const Pose pose{{0.9, 0.6, 0.04}};
  const Feature expected{2, 2 * 21};
  EXPECT_EQ((*contacts(outer, {}, Sphere{0.05}, pose))[0].feature_a, expected);
  EXPECT_EQ(closest_points(Sphere{0.05}, pose, outer, {}).feature_b, expected);
}

TEST(Manifold, ABodyAcrossAGentleFoldHasPointsThereOnlyOnARidge) {
  for (const double rise : {0.01, -0.01}) {
    const TriangleMesh fold{{{0, -3, 0}, {0, 3, 0}, {-2, 0, 2 * rise}, {2, 0, 2 * rise}}, {{0, 1, 2}, {1, 0, 3}}};
    const Pose across{{0, 0, 0.21}, Quat::from_axis_angle({0, 1, 0}, std::numbers::pi / 2)};
    const ContactSet set = *contacts(*Mesh::create(fold, {.surface_only = true}), {}, Capsule{0.2, 0.5}, across, 0.02);
    const auto is_at_fold = [](const Contact& contact) { return std::abs(contact.point_a.x) < 0.1; };
    EXPECT_EQ(std::ranges::any_of(set, is_at_fold), rise < 0);
    EXPECT_NEAR(set.deepest()->depth, rise > 0 ? -0.005 : -0.01, 1e-4);
  }
}

TEST(Manifold, APointInLineWithItsNeighboursIsLeftOutInAnyOrder) {
  const std::array<Vec3, 4> places{Vec3{0, 0, 0}, {1, -1, 0}, {1, 0.2, 0}, {1, 1, 0}};
  std::array<std::uint32_t, 4> order{0, 1, 2, 3};
  do {
    narrow::ContactPoints points;
    for (const std::uint32_t i : order) points.push_back({.on_a = places[i], .depth = -0.01 * i, .id = i});
    Manifold manifold{upward};
    narrow::keep_widest_points(points, 1e-3, 1e-15, manifold);
    std::vector<std::uint32_t> kept;
    for (std::size_t i = 0; i < manifold.count; ++i) kept.push_back(manifold.points[i].id);
    EXPECT_EQ(kept, (std::vector<std::uint32_t>{0, 1, 3}));
  } while (std::next_permutation(order.begin(), order.end()));
}

}  // namespace
}  // namespace impinge::testing
