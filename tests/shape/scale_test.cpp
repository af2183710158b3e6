// Shapes at a scale, and their triangles.

#include <gtest/gtest.h>

#include "impinge/impinge.h"
#include "support/meshes.h"
#include "support/random.h"

namespace impinge::testing {
namespace {

std::vector<Shape> solids_to_scale(Random& random) {
  const Mesh ring = *Mesh::create(torus_triangles(1, 0.3, 9, 5));
  const ConvexHull hull = *ConvexHull::create({{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}, {1, 1, 1}});
  return {
      Sphere{1},
      Capsule{0.5, 1},
      Box{{1, 2, 3}},
      Cylinder{1, 2},
      Cone{1, 2},
      Ellipsoid{{1, 2, 3}},
      hull,
      ring,
      *PointCloud::create({{0, 0, 0}, {3, 1, 0}}, 0.5),
      *scaled(ring, {1, 2, -3}),
      *Compound::create({{hull, {{9, 0, 0}, random.rotation()}}, {ring, random.pose(1)}, {Cone{1, 1}, {{0, 9, 0}}}})};
}

TEST(Triangles, OfEachSolidLieOnItAndEncloseIt) {
  Random random(1);
  for (const Shape& shape : solids_to_scale(random)) {
    SCOPED_TRACE(type_name(shape));
    const TriangleMesh coarse = *triangles_of(shape, {.segments = 7});
    for (const Vec3& vertex : coarse.vertices) EXPECT_NEAR(closest_point(vertex, shape)->distance, 0, 1e-6);
    EXPECT_EQ(Mesh::create(coarse)->kind(), MeshKind::closed);
    const TriangleMesh fine = *triangles_of(shape, {.segments = 128});
    double volume = 0;
    for (const auto& [a, b, c] : fine.triangles) {
      volume += determinant({fine.vertices[a], fine.vertices[b], fine.vertices[c]}) / 6;
    }
    EXPECT_NEAR(volume / mass_properties(shape)->volume, 1, 2e-3);
  }
}

TEST(Triangles, OfWhatHasNoVolume) {
  EXPECT_EQ(*triangles_of(Ray{{1, 0, 0}, {0, 2, 0}, 3}), (TriangleMesh{{{1, 0, 0}, {1, 3, 0}}, {}}));
  const TriangleMesh square = *triangles_of(HalfSpace{{0, 0, 2}, 1}, {.plane_size = 4});
  for (const auto& [a, b, c] : square.triangles) {
    const Vec3& origin = square.vertices[a];
    EXPECT_EQ(origin.z, 1);
    EXPECT_EQ(cross(square.vertices[b] - origin, square.vertices[c] - origin), (Vec3{0, 0, 16}));
  }
  EXPECT_EQ(triangles_of(Sphere{1}, {.segments = 3}).error().message, "segments must be from 4 to 1024");
  EXPECT_FALSE(triangles_of(Sphere{-1}));
}

TEST(Scale, CarriesPointsBoundsAndMass) {
  Random random(2);
  for (const Shape& shape : solids_to_scale(random)) {
    for (const Vec3& scale : {Vec3{2, 2, 2}, Vec3{-0.5, 0.5, 0.5}, Vec3{2, -2, -3}, Vec3{1, 2, 3}}) {
      SCOPED_TRACE(std::string(type_name(shape)) + " by " + std::to_string(scale.z));
      const Result<Shape> result = scaled(shape, scale);
      if (!result) {
        EXPECT_NE(std::abs(scale.x), std::abs(scale.z));
        EXPECT_EQ(result.error().code, ErrorCode::unsupported);
        continue;
      }
      const Pose pose = random.pose(2);
      const TriangleMesh surface = *triangles_of(shape, {.segments = 4});
      for (const Vec3& vertex : surface.vertices) {
        const Vec3 point = multiply(vertex, scale);
        EXPECT_NEAR(closest_point(point, *result)->distance, 0, 1e-6);
        EXPECT_TRUE(inflated(bounds(*result, pose), 1e-9).contains(to_world(pose, point)));
        EXPECT_LE(length(point), bounding_radius(*result) + 1e-9);
      }
      const MassProperties before = *mass_properties(shape);
      const MassProperties after = *mass_properties(*result);
      EXPECT_NEAR(after.volume / before.volume, std::abs(scale.x * scale.y * scale.z), 1e-9);
      EXPECT_LT(length(after.centre - multiply(before.centre, scale)), 1e-9);
    }
  }
}

TEST(Scale, AMeshIsSharedAndActsAsItsCopy) {
  Random random(3);
  const Mesh ring = *Mesh::create(torus_triangles(1, 0.3, 24, 8));
  const Vec3 scale{-3, 0.5, 2};
  const Shape view = *scaled(*scaled(ring, 4), scale / 4);
  EXPECT_EQ(&std::get<Mesh>(std::get<Scaled>(view).shape()).data(), &ring.data());
  const Mesh copy = *transformed(ring, Mat3::diagonal(scale), {});
  const Mat3 error = mass_properties(view)->inertia - mass_properties(copy)->inertia;
  EXPECT_LT(length(error.x) + length(error.y) + length(error.z), 1e-7);
  for (int i = 0; i < 20; ++i) {
    const Pose pose{random.direction() * 8, random.rotation()};
    EXPECT_NEAR(closest_points(view, {}, view, pose).depth, closest_points(copy, {}, copy, pose).depth, 1e-9);
    const Ray ray{pose.position, Vec3{3, 0, 0} - pose.position};
    EXPECT_LT(length(cast_ray(ray, view)->normal - cast_ray(ray, copy)->normal), 1e-9);
    EXPECT_EQ(cast_ray(ray, view)->feature, cast_ray(ray, copy)->feature);
  }
}

TEST(Scale, WhatHasNoShapeAtThatScaleIsRefused) {
  const Compound askew = *Compound::create({{Sphere{1}, {}}, {Box{{1, 1, 1}}, {{}, {0, 0, 1, 3}}}});
  EXPECT_TRUE(scaled(askew, {2, 2, 1}));
  EXPECT_EQ(scaled(askew, {1, 2, 1}).error().message,
            "child 1: it stands askew to the axes, so an uneven scale would shear it");
  EXPECT_EQ(scaled(Cylinder{1, 1}, {1, 2, 1}).error().message, "a cylinder needs the same scale along x and y");
  EXPECT_EQ(scaled(askew, {1, 0, 1}).error().message, "the scale is zero, or below 1e-30");
  EXPECT_EQ(scaled(askew, std::nan("")).error().message, "the scale is not finite");
  EXPECT_FALSE(scaled(Sphere{1e20}, 1e20));
  EXPECT_FALSE(scaled(*Mesh::create(box_triangles({}, {1e20, 1, 1})), 1e20));
}

}  // namespace
}  // namespace impinge::testing
