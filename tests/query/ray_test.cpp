#include "impinge/query/ray.h"

#include "query/samples.h"
#include "support/meshes.h"

namespace impinge::testing {
namespace {

double depth_of_point(const Sample& sample, const Pose& pose, const Vec3& point) {
  return deepest_pieces(sample, pose, {Sphere{}, {{Sphere{}, {}}}}, {point});
}

/// The depth of the stretch of a ray between two distances.
double depth_of_stretch(const Sample& sample, const Pose& pose, const Ray& ray, double from, double to) {
  const Vec3 unit = normalized(ray.direction);
  const Shape segment = *ConvexHull::create({ray.origin + unit * from, ray.origin + unit * to});
  return deepest_pieces(sample, pose, {segment, {{segment, {}}}}, {});
}

void expect_right_hits(const Sample& sample, const Pose& pose, const Ray& ray) {
  const RayHit hit = *cast_ray(ray, sample.shape, pose);
  const RayHit any = *cast_ray_any(ray, sample.shape, pose);
  const std::vector<RayHit> all = *cast_ray_all(ray, sample.shape, pose);
  EXPECT_EQ(hit.outcome == RayOutcome::starts_inside, depth_of_point(sample, pose, ray.origin) > 0);
  EXPECT_EQ(any.outcome == RayOutcome::miss, hit.outcome == RayOutcome::miss);
  ASSERT_EQ(all.empty(), hit.outcome == RayOutcome::miss);
  if (all.empty()) {
    EXPECT_LT(depth_of_stretch(sample, pose, ray, 0, ray.length), 0);
    return;
  }
  EXPECT_NEAR(all[0].distance, hit.distance, 1e-12);
  EXPECT_TRUE(
      std::is_sorted(all.begin(), all.end(), [](const RayHit& a, const RayHit& b) { return a.distance < b.distance; }));
  EXPECT_GE(depth_of_point(sample, pose, any.point), -1e-9);
  if (hit.outcome == RayOutcome::starts_inside) return;
  EXPECT_CLOSE(hit.point, ray.origin + normalized(ray.direction) * hit.distance, 1e-12);
  EXPECT_NEAR(depth_of_point(sample, pose, hit.point), 0, 1e-9);
  EXPECT_LT(depth_of_stretch(sample, pose, ray, 0, hit.distance - 1e-6), 0);
  EXPECT_LT(dot(hit.normal, ray.direction), 0);
  EXPECT_NEAR(depth_of_point(sample, pose, hit.point + hit.normal * 1e-6), -1e-6, 1e-9);
}

TEST(Rays, HitWhereThePiecesSay) {
  Random random = seeded(41);
  for (int round = 0; round < 10; ++round) {
    for (const Type type : body_types()) {
      SCOPED_TRACE(case_name(Type::ray, type, round));
      const Sample sample = sample_of(type, random);
      const Pose pose = random.pose(0.2);
      for (int i = 0; i < 8; ++i) {
        const Vec3 origin = random.point(i < 2 ? 0.5 : 2);
        expect_right_hits(sample, pose, {origin, random.point(0.7) - origin, random.uniform(1, 5)});
      }
    }
  }
}

TEST(Rays, HitFlatShapes) {
  const Ray down{{0.1, 0.2, 3}, {0, 0, -2}};
  const Shape flat_hull = *ConvexHull::create({{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}});
  for (const Shape& flat :
       {Shape{Box{{1, 1, 0}}}, Shape{Cylinder{1, 0}}, Shape{Cone{1, 0}}, Shape{Ellipsoid{{1, 2, 0}}}, flat_hull}) {
    SCOPED_TRACE(type_name(flat));
    const RayHit hit = *cast_ray(down, flat);
    EXPECT_NEAR(hit.distance, 3, 1e-12);
    EXPECT_CLOSE(hit.normal, (Vec3{0, 0, 1}), 1e-6);
    EXPECT_EQ(cast_ray({{3, 0, 3}, {0, 0, -1}}, flat)->outcome, RayOutcome::miss);
  }
}

TEST(Rays, KeepTheirDigitsFromFarAway) {
  const Shape cube = *ConvexHull::create(box_triangles({-1, -1, -1}, {1, 1, 1}).vertices);
  for (const Shape& shape : {Shape{Sphere{1}}, Shape{Capsule{0.5, 0.5}}, Shape{Cone{1, 1}}, cube}) {
    EXPECT_NEAR(cast_ray({{0, 0, 1e7}, {0, 0, -1}}, shape)->distance, 1e7 - 1, 1e-7) << type_name(shape);
    EXPECT_EQ(cast_ray({{1.001, 0, 1e7}, {0, 0, -1}}, shape)->outcome, RayOutcome::miss);
  }
}

TEST(Rays, FromTheSurfaceEnterAtOnceOrLeave) {
  const TriangleMesh cube = box_triangles({-1, -1, -1}, {1, 1, 1});
  for (const Shape& shape : {Shape{Sphere{1}}, Shape{Box{{1, 1, 1}}}, Shape{*ConvexHull::create(cube.vertices)},
                             Shape{*Mesh::create(cube)}, Shape{HalfSpace{{0, 0, 1}, 1}}}) {
    SCOPED_TRACE(type_name(shape));
    const RayHit entering = *cast_ray({{0, 0, 1}, {0, 0, -1}}, shape);
    EXPECT_EQ(entering.outcome, RayOutcome::hit);
    EXPECT_EQ(entering.distance, 0);
    EXPECT_EQ(cast_ray({{0, 0, 1}, {0, 0, 1}}, shape)->outcome, RayOutcome::miss);
  }
}

TEST(Rays, CountEachEntryOnceEvenThroughEdges) {
  const TriangleMesh ring = torus_triangles(2, 0.5, 8, 8);
  const Ray through_corners{{-5, 0, 0}, {1, 0, 0}};
  EXPECT_EQ(cast_ray_all(through_corners, *Mesh::create(ring))->size(), 2U);
  EXPECT_EQ(cast_ray_all(through_corners, *Mesh::create(ring, {.surface_only = true}))->size(), 4U);
}

TEST(Rays, CountEachEntryOnceInPartsThatCoincide) {
  const Mesh ring = *Mesh::create(torus_triangles(2, 0.5, 8, 8));
  const Shape twins = *Compound::create({{ring, {}}, {ring, {}}});
  Random random = seeded(43);
  for (int i = 0; i < 200; ++i) {
    const Vec3 origin = Vec3{9, 0, 0} + random.point(1);
    const Ray at_corner{origin, Vec3{2.5, 0, 0} - origin};
    EXPECT_EQ(cast_ray_all(at_corner, twins)->size(), 2 * cast_ray_all(at_corner, ring)->size());
  }
}

TEST(Rays, ReachTheirOwnHitWhateverTheLengthOfTheirDirection) {
  Random random = seeded(44);
  for (const Type type : composite_types) {
    const Shape shape = sample_of(type, random).shape;
    for (int i = 0; i < 100; ++i) {
      const Pose pose{random.point(0.2), i % 2 == 0 ? Quat{} : random.rotation()};
      const Vec3 origin = random.direction() * 4;
      Ray ray{origin, random.point(0.5) - origin};
      const RayHit plain = *cast_ray(ray, shape, pose);
      if (plain.outcome != RayOutcome::hit) continue;
      ray.direction *= std::pow(10, random.uniform(-90, 90) * (i % 3 == 0 ? 1 : 0.1));
      ray.length = cast_ray(ray, shape, pose)->distance;
      EXPECT_NEAR(ray.length, plain.distance, 1e-9);
      EXPECT_EQ(cast_ray(ray, shape, pose)->distance, ray.length);
      EXPECT_EQ(cast_ray_any(ray, shape, pose)->outcome, RayOutcome::hit);
      ray.length -= 1e-9;
      EXPECT_EQ(cast_ray(ray, shape, pose)->outcome, RayOutcome::miss);
    }
  }
}

TEST(ClosestPoint, IsOnTheSurfaceFromEitherSide) {
  Random random = seeded(42);
  for (int round = 0; round < 20; ++round) {
    for (const Type type : body_types()) {
      SCOPED_TRACE(case_name(Type::sphere, type, round));
      const Sample sample = sample_of(type, random);
      const Pose pose = random.pose(0.2);
      const Vec3 point = random.point(round % 2 == 0 ? 0.5 : 2);
      const PointOnShape got = *closest_point(point, sample.shape, pose);
      EXPECT_CLOSE(got.point + got.normal * got.distance, point, 1e-7);
      EXPECT_NEAR(depth_of_point(sample, pose, got.point), 0, 1e-7);
      const double depth = depth_of_point(sample, pose, point);
      if (depth < 0 || sample.pieces.size() == 1) {
        EXPECT_NEAR(got.distance, -depth, 1e-9);
        continue;
      }
      for (int i = 0; i < 10; ++i) {
        EXPECT_GT(depth_of_point(sample, pose, point + random.direction() * (got.distance + 1e-6)), 0);
      }
    }
  }
}

}  // namespace
}  // namespace impinge::testing
