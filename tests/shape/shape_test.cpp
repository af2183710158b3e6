#include "impinge/shape/shape.h"

#include <gtest/gtest.h>

#include <numbers>

#include "impinge/query/pair.h"
#include "impinge/shape/mass.h"
#include "shape/support_map.h"
#include "support/extents.h"
#include "support/meshes.h"

namespace impinge::testing {

using namespace detail;

namespace {

std::vector<Shape> convex_solids() {
  return {Sphere{0.7},
          Capsule{0.4, 0.6},
          Box{{0.3, 0.5, 0.9}},
          Cylinder{0.4, 0.8},
          Cone{0.6, 0.9},
          Ellipsoid{{0.9, 0.4, 0.6}},
          *ConvexHull::create({{0, 0, 0}, {1, 0, 0.2}, {0.3, 1, 0}, {0.1, 0.2, 1}, {0.8, 0.9, 0.7}})};
}

TEST(Bounds, AreTightAtAnyPose) {
  Random random(1);
  for (const Shape& shape : convex_solids()) {
    const Pose pose = random.pose(3);
    const Pose in_parent = random.pose(1);
    const Shape nested = *Compound::create({{*Compound::create({{shape, in_parent}}), inverse(in_parent)}});
    for (const Aabb& box : {bounds(shape, pose), bounds(nested, pose)}) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        EXPECT_NEAR(box.max[axis], reach_along(shape, pose, Mat3{}[axis]), 1e-12) << type_name(shape);
        EXPECT_NEAR(box.min[axis], -reach_along(shape, pose, -Mat3{}[axis]), 1e-12) << type_name(shape);
      }
    }
    const Vec3 from = random.point(1);
    for (int i = 0; i < 200; ++i) {
      EXPECT_LE(reach_along(shape, {-from}, random.direction()), bounding_radius(shape, from) + 1e-12);
    }
  }
  EXPECT_EQ(bounds(HalfSpace{{0, 0, 2}, 1}).max, (Vec3{Aabb::unbounded, Aabb::unbounded, 1}));
}

/// Sums over the points of an even sequence that lie in the shape.
MassProperties counted_mass(const Shape& shape) {
  constexpr int count = 20000;
  const Aabb box = bounds(shape);
  const double share = box.size().x * box.size().y * box.size().z / count;
  std::vector<Vec3> inside;
  for (int i = 0; i < count; ++i) {
    const Vec3 place{std::fmod(i * 0.8191725134, 1), std::fmod(i * 0.6710436067, 1), std::fmod(i * 0.5497004779, 1)};
    const Vec3 point = box.min + multiply(box.size(), place);
    if (intersects(shape, {}, Sphere{}, {point})) inside.push_back(point);
  }
  MassProperties sum{share * inside.size(), share * inside.size(), {}, Mat3::diagonal({})};
  for (const Vec3& point : inside) sum.centre += point / inside.size();
  for (const Vec3& point : inside) {
    const Vec3 r = point - sum.centre;
    sum.inertia = sum.inertia + (Mat3{} * length_squared(r) - Mat3{r * r.x, r * r.y, r * r.z}) * share;
  }
  return sum;
}

TEST(Mass, MatchesACountOfPoints) {
  std::vector<Shape> shapes = convex_solids();
  TriangleMesh shells = box_triangles({0, 0, 0}, {2, 1, 1});
  shells.append(box_triangles({1, 0, 0}, {2, 2, 0.5}));
  shapes.insert(shapes.end(),
                {*Mesh::create(torus_triangles(1, 0.5, 8, 6)), *Mesh::create(shells),
                 *Compound::create({{Cone{0.6, 0.5}, {{1.3, 0, 0}, {1, 2, 3, 4}}}, {Box{{0.5, 0.6, 0.7}}, {}}})});
  for (const Shape& shape : shapes) {
    SCOPED_TRACE(type_name(shape));
    const MassProperties got = *mass_properties(shape, 1);
    const MassProperties counted = counted_mass(shape);
    EXPECT_NEAR(got.volume / counted.volume, 1, 0.01);
    EXPECT_LT(length(got.centre - counted.centre), 0.01);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      EXPECT_LT(length(got.inertia[axis] - counted.inertia[axis]), 0.02 * got.inertia[axis][axis]);
    }
  }
}

TEST(Mass, OfAHeightFieldIsThatOfItsColumns) {
  const HeightField field = *HeightField::create({3, 3, 1, 0.5, {0, 1, 0, 0.5, 0.2, 1, 0, 0, 0.7}, {1}, 0.5});
  const TriangleMesh top = field.triangles();
  std::vector<CompoundChild> columns;
  for (const TriangleIndices& t : top.triangles) {
    std::vector<Vec3> corners;
    for (const std::uint32_t i : t)
      corners.insert(corners.end(), {top.vertices[i], {top.vertices[i].x, top.vertices[i].y, -0.5}});
    columns.push_back({*ConvexHull::create(corners), {}});
  }
  const MassProperties got = *mass_properties(field, 1);
  const MassProperties summed = *mass_properties(*Compound::create(columns), 1);
  EXPECT_NEAR(got.volume, summed.volume, 1e-12);
  EXPECT_LT(length(got.centre - summed.centre), 1e-12);
  for (std::size_t axis = 0; axis < 3; ++axis) EXPECT_LT(length(got.inertia[axis] - summed.inertia[axis]), 1e-12);
}

TEST(Mass, IsRefusedWhereThereIsNoVolume) {
  const Shape skin = *Mesh::create(box_triangles({}, {1, 1, 1}), {.surface_only = true});
  for (const Shape& shape : {Shape{Triangle{}}, Shape{Box{{1, 1, 0}}}, Shape{HalfSpace{}}, skin}) {
    EXPECT_EQ(mass_properties(shape).error().code, ErrorCode::unsupported);
  }
  EXPECT_EQ(mass_properties(Sphere{1}, -2).error().message, "the density is negative: -2");
}

TEST(Hull, TakesFlatCollinearAndRepeatedPoints) {
  const auto counts = [](std::vector<Vec3> points) {
    const TriangleMesh mesh = ConvexHull::create(std::move(points))->triangles();
    return std::array{mesh.vertices.size(), mesh.triangles.size()};
  };
  using Counts = std::array<std::size_t, 2>;
  EXPECT_EQ(counts({{1, 2, 3}, {1, 2, 3}}), (Counts{1, 0}));
  EXPECT_EQ(counts({{0, 0, 0}, {2, 2, 2}, {1, 1, 1}, {2, 2, 2}}), (Counts{2, 0}));
  EXPECT_EQ(counts({{0, 0, 1}, {2, 0, 1}, {1, 1, 1}, {2, 2, 1}, {0, 2, 1}}), (Counts{4, 4}));
  std::vector<Vec3> lattice;
  for (const double x : {0, 1, 2}) {
    for (const double y : {0, 1, 2}) lattice.insert(lattice.end(), {{x, y, 0}, {x, y, 1}, {x, y, 2}});
  }
  EXPECT_EQ(counts(lattice), (Counts{8, 12}));
  EXPECT_EQ(ConvexHull::create({}).error().message, "a hull needs at least one point");
  EXPECT_EQ(ConvexHull::create({{}, {0, std::nan(""), 0}}).error().message, "point 1 of the hull is not finite");
}

TEST(Hull, AFewPointsAreScannedAsOneByOne) {
  Random random(3);
  std::vector<Vec3> points;
  while (points.size() < 16) {
    points.push_back(points.size() % 5 == 4 ? points[1] : random.point(1));
    const SupportMap map(points);
    for (int i = 0; i < 200; ++i) {
      const Vec3 direction = i == 0 ? Vec3{} : random.direction();
      ASSERT_EQ(map.farthest(points, direction), farthest_index(points, direction));
    }
  }
}

TEST(Hull, TheSupportMapFindsTheFarthestPoint) {
  Random random(2);
  for (const Vec3& radii : {Vec3{1, 1, 1}, Vec3{1, 1e-3, 1e-6}, Vec3{1, 1, 0}}) {
    std::vector<Vec3> points(300);
    for (Vec3& point : points) point = multiply(random.direction(), radii);
    const SupportMap map(points);
    for (int i = 0; i < 2000; ++i) {
      const Vec3 d =
          i % 2 == 0 ? random.direction() : Vec3{1, 0.25 * random.integer(-4, 4), 0.25 * random.integer(-4, 4)};
      ASSERT_NEAR(dot(points[map.farthest(points, d)], d), dot(points[farthest_index(points, d)], d), 1e-15);
    }
  }
}

TEST(HeightField, RefusesABadGrid) {
  const auto refusal = [](HeightGrid grid) { return HeightField::create(std::move(grid)).error().message; };
  EXPECT_EQ(refusal({1, 2, 1, 1, {0, 0}}), "a height field needs at least 2 columns and 2 rows");
  EXPECT_EQ(refusal({2, 2, 1, 1, {0, 0, 0}}), "a height field of 2 by 2 needs 4 heights, not 3");
  EXPECT_EQ(refusal({2, 2, 0, 1, {0, 0, 0, 0}}), "the height field's spacing along x is zero");
  EXPECT_EQ(refusal({2, 2, 1, 1, {0, 0, Aabb::unbounded, 0}}), "height 2 is not finite");
  EXPECT_EQ(refusal({2, 2, 1, 1, {0, 0, 0, 0}, {1}}), "hole 1 is outside the 1 cells");
  EXPECT_EQ(refusal({2, 2, 1, 1, {0, 0, 0, 0}, {0}}), "every cell of the height field is a hole");
}

TEST(Compound, IsFlattenedAndKeepsItsPaths) {
  const Quat quarter = Quat::from_axis_angle({0, 0, 1}, std::numbers::pi / 2);
  const Compound inner = *Compound::create({{Sphere{1}, {}}, {Sphere{2}, {{1, 0, 0}}}});
  const Compound outer = *Compound::create({{Sphere{3}, {}}, {inner, {{0, 0, 5}, quarter}}});
  ASSERT_EQ(outer.parts().size(), 3U);
  EXPECT_EQ(outer.parts()[2].path, (std::vector<std::uint32_t>{1, 1}));
  EXPECT_LT(length(outer.parts()[2].pose.position - Vec3{0, 1, 5}), 1e-15);
  EXPECT_EQ(Compound::create({}).error().message, "a compound needs at least one child");
  EXPECT_EQ(Compound::create({{HalfSpace{}, {}}}).error().message, "child 0: a halfspace cannot be part of a compound");
  Result<Compound> deep = inner;
  for (int level = 1; level < 64; ++level) deep = Compound::create({{*deep, {}}});
  EXPECT_FALSE(Compound::create({{*deep, {}}}).ok());
}

}  // namespace
}  // namespace impinge::testing
