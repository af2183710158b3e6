// The depth of non-convex overlaps, in cases whose answer is known in closed form.

#include <numbers>

#include "impinge/query/cast.h"
#include "impinge/query/ray.h"
#include "impinge/solid/booleans.h"
#include "query/samples.h"
#include "support/box_unions.h"

namespace impinge::testing {
namespace {

/// The same union of boxes as one surface, as overlapping shells and as a compound.
std::vector<Shape> forms_of(const BoxUnion& boxes) {
  std::vector<CompoundChild> children;
  for (const Aabb& box : boxes.boxes) children.push_back({Box{box.size() / 2}, {box.centre()}});
  return {*Mesh::create(boxes.skin()), *Mesh::create(boxes.shells()), *Compound::create(children)};
}

void expect_depth(const Shape& a, const Shape& b, const Pose& pose_b, double depth, double width = 1e-6) {
  for (const ClosestPoints& got : {closest_points(a, {}, b, pose_b), closest_points(b, pose_b, a, {})}) {
    SCOPED_TRACE(std::string(type_name(a)) + " and " + std::string(type_name(b)));
    EXPECT_NEAR(got.depth, depth, width);
    EXPECT_LE(got.lower, depth + 1e-15);
    EXPECT_GE(got.upper, depth - 1e-15);
    EXPECT_LE(got.upper - got.lower, width);
  }
}

const BoxUnion room_corner{{{{0, 0, 0}, {8, 8, 2}}, {{0, 0, 0}, {2, 8, 8}}, {{0, 0, 0}, {8, 2, 8}}}};
const BoxUnion slot{{{{0, 0, 0}, {8, 8, 2}}, {{0, 0, 0}, {3, 8, 5}}, {{5, 0, 0}, {8, 8, 5}}}};

TEST(WholeDepth, ACornerPushesOutOfAllItsWalls) {
  for (const Shape& corner : forms_of(room_corner)) {
    for (const Shape& body : {Shape{Sphere{1}}, Shape{Box{{1, 1, 1}}}, Shape{Cylinder{1, 1}}, Shape{Capsule{1, 0}}}) {
      expect_depth(corner, body, {{2.9, 2.8, 2.8}}, 0.3);
    }
    expect_depth(corner, Ellipsoid{{1, 2, 0.5}}, {{2.9, 3.8, 2.3}}, 0.3);
  }
}

TEST(WholeDepth, WhatIsTooWideForASlotMustLeaveIt) {
  for (const Shape& shape : forms_of(slot)) {
    expect_depth(shape, Box{{1.001, 1, 1}}, {{4, 4, 4}}, 2);
    expect_depth(shape, Sphere{1.25}, {{4, 4, 4.5}}, 1.25);     // it comes to rest on both rims
    expect_depth(shape, Box{{1, 1, 1}}, {{4.25, 4, 4}}, 0.25);  // an exact fit is free
  }
}

TEST(WholeDepth, BuriedShapesAreFound) {
  const BoxUnion halves{
      {{{0, 0, 0}, {4, 4, 8}}, {{4, 0, 0}, {8, 4, 8}}, {{0, 4, 0}, {4, 8, 8}}, {{4, 4, 0}, {8, 8, 8}}}};
  const Pose on_the_walls{{4, 4, 5}};
  for (const Shape& block : forms_of(halves)) {
    expect_depth(block, Sphere{0.5}, on_the_walls, 3.5);
    expect_depth(block, *Mesh::create(box_triangles({-1, -1, -1}, {1, 1, 1})), on_the_walls, 4);
    // These have no volume, and lie where the cells meet.
    expect_depth(block, Sphere{}, on_the_walls, 3);
    expect_depth(block, Capsule{0, 0.5}, on_the_walls, 3.5);
    expect_depth(block, Triangle{{Vec3{0, 0, -0.5}, {0, 1, 0}, {0, -1, 0}}}, on_the_walls, 3.5);
    expect_depth(block, Cylinder{0.5, 0}, {{4, 4, 5}, Quat::from_axis_angle({1, 0, 0}, std::numbers::pi / 2)}, 3.5);
    EXPECT_NEAR(closest_point(on_the_walls.position, block)->distance, -3, 1e-7);
    EXPECT_TRUE(intersects(block, {}, Sphere{0.5}, on_the_walls));
  }
}

TEST(WholeDepth, OneBuriedPieceOfSeveralIsFound) {
  const auto block = [](const Vec3& low, const Vec3& high) { return *Mesh::create(box_triangles(low, high)); };
  const Mesh saw = block({1, -2, -2}, {2, 2, 2});
  const Mesh sawn = **subtract(block({0, 0, -1}, {3, 1, 0}), {&saw, 1});
  const HeightField islands = *HeightField::create({4, 2, 1, 1, std::vector<double>(8), {1}, 1});
  TriangleMesh with_stray = box_triangles({2, 0, -1}, {3, 1, 0});
  const auto stray = static_cast<std::uint32_t>(with_stray.vertices.size());
  with_stray.vertices.emplace_back();
  with_stray.triangles.insert(with_stray.triangles.begin(), {stray, stray, stray});

  for (const Shape& pieces : {Shape{sawn}, Shape{islands}, Shape{*Mesh::create(with_stray)}}) {
    const Shape around = block({1.5, -4, -4}, {9, 4, 4});
    EXPECT_TRUE(intersects(around, {}, pieces, {}));
    EXPECT_FALSE(contacts(around, {}, pieces, {}, 0)->empty());
    expect_depth(around, pieces, {}, 1.5);
    expect_depth(around, *scaled(pieces, {1, -2, 1}), {}, 1.5);
    EXPECT_FALSE(intersects(block({1.25, -4, -4}, {1.75, 4, 4}), {}, pieces, {}));
  }
}

TEST(WholeDepth, ADiscCannotSlipIntoASeam) {
  const Mesh block = *Mesh::create(BoxUnion{{{{0, 0, 0}, {4, 4, 4}}}}.skin());
  const Quat upright = Quat::from_axis_angle({1, 0, 0}, std::numbers::pi / 2) * Quat::from_axis_angle({0, 0, 1}, 0.4);
  const Pose in_seam{{2, 2, 4.75}, upright};
  expect_depth(block, Cylinder{1, 0}, in_seam, 0.25);
  expect_depth(block, Cone{1, 2e-9}, in_seam, 0.25);
  const ContactSet set = *contacts(block, {}, Cylinder{1, 0}, in_seam);
  ASSERT_FALSE(set.empty());
  EXPECT_NEAR(set.deepest()->depth, 0.25, 1e-6);
}

TEST(WholeDepth, AMeshOnItselfOverlaps) {
  const Mesh cube = *Mesh::create(box_triangles({0, 0, 0}, {1, 2, 3}));
  expect_depth(cube, cube, {}, 1, 1e-8);
  EXPECT_FALSE(contacts(cube, {}, cube, {})->empty());
}

TEST(WholeDepth, MeshesThatTouchHaveTheNormalOfTheirFaces) {
  const Mesh cube = *Mesh::create(box_triangles({0, 0, 0}, {1, 1, 1}));
  for (const Vec3& normal : {Vec3{0, 0, 1}, Vec3{0, 0, -1}, Vec3{-1, 0, 0}}) {
    for (const double sideways : {0.0, 0.25}) {
      const ClosestPoints got = closest_points(cube, {}, cube, {normal + Vec3{0, sideways, 0}});
      EXPECT_EQ(got.kind, ContactKind::touching);
      EXPECT_CLOSE(got.normal, normal, 1e-12);
    }
  }
}

TEST(WholeDepth, ABallInAValleyRisesAlongItsMiddle) {
  HeightGrid grid{21, 21, 0.5, 0.5};
  for (std::uint32_t i = 0; i < 21 * 21; ++i) grid.heights.push_back(std::abs(i % 21 * 0.5 - 5));
  const HeightField valley = *HeightField::create(grid);
  for (const double height : {1.2, 0.3, -1.5}) {
    expect_depth(valley, Sphere{1}, {{5, 5.1, height}},
                 height > 0 ? std::numbers::sqrt2 - height : std::numbers::sqrt2 + 1.5);
  }
}

TEST(WholeDepth, CurvedPartsMeetCurvedParts) {
  const Compound dumbbell = *Compound::create({{Sphere{1}, {{-1.2, 0, 0}}}, {Sphere{1}, {{1.2, 0, 0}}}});
  expect_depth(dumbbell, Sphere{1}, {{0, 0, 1}}, 0.6);
  expect_depth(dumbbell, dumbbell, {{0, 0, 0.5}, Quat::from_axis_angle({0, 0, 1}, std::numbers::pi / 2)},
               std::sqrt(4 - 2 * 1.44) - 0.5);
}

TEST(WholeDepth, LinkedRingsMustPassThroughEachOther) {
  const Mesh ring = *Mesh::create(torus_triangles(1, 0.3, 16, 8));
  const Quat upright = Quat::from_axis_angle({1, 0, 0}, std::numbers::pi / 2);
  EXPECT_LT(closest_points(ring, {}, ring, {{1, 0, 0}, upright}).depth, 0);
  const ClosestPoints pulled = closest_points(ring, {}, ring, {{1.5, 0, 0}, upright});
  EXPECT_GT(pulled.lower, 0);
  EXPECT_LT(pulled.normal.x, -0.8);
  EXPECT_LE(pulled.upper - pulled.lower, 1e-7);
}

TEST(WholeDepth, AlignedAndDegenerateShapesAreFreed) {
  Random random = seeded(22);
  for (int round = 0; round < 4; ++round) {
    for (const Type type : composite_types) {
      for (const Type other : body_types()) {
        SCOPED_TRACE(case_name(type, other, round));
        const Sample a = sample_of(type, random);
        Sample b = sample_of(other, random);
        if (other < Type::half_space) b.pieces[0].shape = b.shape = degenerate_shape(other, random);
        const auto place = [&] { return 0.25 * random.integer(-2, 2); };
        const Pose pose{{place(), place(), place()}, square_turn(random)};
        const ClosestPoints got = closest_points(a.shape, {}, b.shape, pose);
        EXPECT_NEAR(length(got.normal), 1, 1e-9);
        EXPECT_TRUE(got.lower <= got.depth && got.depth <= got.upper);
        EXPECT_LE(got.upper - got.lower, 1e-4);
        EXPECT_GE(got.upper, deepest_pieces(a, {}, b, pose) - 1e-9);
        EXPECT_NEAR(deepest_pieces(a, {}, b, shifted(pose, got.normal * got.depth)), 0, 1e-6);
        if (std::abs(got.depth) < 1e-6) continue;
        EXPECT_EQ(static_cast<bool>(intersects(a.shape, {}, b.shape, pose)), got.depth > 0);
        EXPECT_EQ(contacts(a.shape, {}, b.shape, pose)->empty(), got.depth < 0);

        const Vec3 above{0, 0, 5};
        const CastHit drop = *cast_shape(b.shape, shifted(pose, above), -above, a.shape, {});
        EXPECT_TRUE(drop.converged);
        EXPECT_TRUE(got.depth < 0 || drop.outcome != CastOutcome::miss);
      }
    }
  }
}

TEST(WholeDepth, ASmallBudgetOnlyWidensTheBounds) {
  Random random = seeded(21);
  for (const Type type : composite_types) {
    for (const Type other : {Type::sphere, Type::cone, Type::box, Type::mesh}) {
      SCOPED_TRACE(case_name(type, other, 0));
      const Sample a = sample_of(type, random);
      const Sample b = sample_of(other, random);
      const Pose pose = random.pose(0.3);
      const ClosestPoints full = closest_points(a.shape, {}, b.shape, pose);
      for (const std::uint64_t budget : {1, 100'000}) {
        const ClosestPoints rough = closest_points(a.shape, {}, b.shape, pose, {.budget = budget});
        EXPECT_LE(rough.lower, full.upper);
        EXPECT_GE(rough.upper, full.lower);
        EXPECT_NEAR(deepest_pieces(a, {}, b, shifted(pose, rough.normal * rough.depth)), 0, 1e-6);
      }
    }
  }
}

}  // namespace
}  // namespace impinge::testing
