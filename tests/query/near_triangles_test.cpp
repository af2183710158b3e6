// The short cuts that a convex body takes over a surface, against the general search of every triangle.

#include "impinge/query/cast.h"
#include "impinge/query/pair.h"
#include "samples.h"
#include "shape/convex_probes.h"

namespace impinge::testing {
namespace {

/// Triangles of all sizes about `middle`, some of them lines and slivers.
TriangleMesh scattered_triangles(Random& random, const Vec3& middle, double size) {
  TriangleMesh mesh;
  for (std::uint32_t i = 0; i < 120; ++i) {
    const double span = size * std::pow(10, random.uniform(-2, 0.5));
    const Vec3 a = middle + random.point(2 * size);
    const Vec3 b = a + random.point(span);
    mesh.vertices.insert(
        mesh.vertices.end(),
        {a, b, i % 8 == 0 ? lerp(a, b, 0.3) + random.point(i % 16 * 1e-8 * size) : a + random.point(span)});
    mesh.triangles.push_back({3 * i, 3 * i + 1, 3 * i + 2});
  }
  return mesh;
}

std::vector<bool> met_by(const detail::Surface& surface, const detail::ConvexProbe& probe) {
  std::vector<bool> is_met(surface.tree().size());
  surface.tree().for_each_near({&probe, 1}, [&](std::uint32_t, std::uint32_t triangle) {
    EXPECT_FALSE(is_met[triangle]);
    return is_met[triangle] = true;
  });
  return is_met;
}

detail::ConvexProbe probe_at(const Shape& body, const Pose& pose) {
  return detail::placed(detail::bounds_around(detail::convex_of(body)), to_matrix(pose.rotation), pose.position);
}

TEST(NearTriangles, NoneIsMissedAndFewAreSpare) {
  Random random = seeded(71);
  std::size_t near = 0, met = 0;
  for (std::size_t round = 0; round < 320; ++round) {
    const double size = std::pow(10, random.uniform(-3, 3));
    const Vec3 scale = round % 3 == 0 ? Vec3{-1.5, 0.7, 1.1} : Vec3{1, 1, 1};
    const Vec3 middle = random.point(round % 5 == 0 ? 1e6 * size : size);
    const Shape given = *Mesh::create(scattered_triangles(random, middle, size), {.surface_only = true});
    const Shape mesh = round % 3 == 0 ? *scaled(given, scale) : given;
    const detail::Surface surface = *detail::Surface::of(mesh);
    const Shape body = sample_of(convex_types[round % convex_types.size()], random, size).shape;
    const Pose pose{multiply(middle, scale) + random.point(size), random.rotation()};
    const double margin = size * random.uniform(0, 0.05);
    detail::ConvexProbe probe = probe_at(body, pose);
    probe.grow(margin);
    const std::vector<bool> is_met = met_by(surface, probe);
    for (std::uint32_t i = 0; i < is_met.size(); ++i) {
      const bool is_near = closest_points(Triangle{surface.tree().corners(i)}, {}, body, pose).depth >= -margin;
      ASSERT_TRUE(is_met[i] || !is_near) << round << ", " << i;
      // The curved shapes are only held by a box and a capsule.
      if (detail::convex_of(body).is_curved()) continue;
      near += is_near ? 1 : 0;
      met += is_met[i] ? 1 : 0;
    }
  }
  EXPECT_GT(near, 500U);
  EXPECT_LT(met, 2 * near);
}

TEST(NearTriangles, APathHoldsEveryPlaceOnIt) {
  Random random = seeded(72);
  for (std::size_t round = 0; round < 80; ++round) {
    const Shape mesh = *Mesh::create(scattered_triangles(random, {}, 1), {.surface_only = true});
    const detail::Surface surface = *detail::Surface::of(mesh);
    const Shape body = sample_of(convex_types[round % convex_types.size()], random).shape;
    const Motion motion{random.pose(1), random.point(1), random.point(0.3)};
    detail::ConvexProbe probe = detail::spanning(probe_at(body, motion.start), probe_at(body, motion.at(1)));
    probe.grow(length_squared(motion.rotation) / 8 * bounding_radius(body));
    const std::vector<bool> is_met = met_by(surface, probe);
    for (std::uint32_t i = 0; i < is_met.size(); ++i) {
      for (int k = 0; k <= 4 && !is_met[i]; ++k)
        ASSERT_FALSE(intersects(Triangle{surface.tree().corners(i)}, {}, body, motion.at(k / 4.0))) << round;
    }
  }
}

TEST(NearTriangles, TheDeepestContactAtAnEdgeIsThatOfTheSearch) {
  Random random = seeded(73);
  for (std::size_t round = 0; round < 4000; ++round) {
    const Triangle triangle{{random.point(1), random.point(1), random.point(1)}};
    const Shape sheet =
        *Mesh::create({{triangle.points.begin(), triangle.points.end()}, {{0, 1, 2}}}, {.surface_only = true});
    const Shape body =
        sample_of(std::array{Type::sphere, Type::capsule, Type::box, Type::hull}[round % 4], random).shape;
    Pose pose{random.direction() * 5, random.rotation()};
    const ClosestPoints gap = closest_points(triangle, {}, body, pose);
    pose.position += gap.normal * (gap.depth - random.uniform(-0.015, 0.005));
    const ClosestPoints expected = closest_points(triangle, {}, body, pose);
    const ContactSet set = *contacts(sheet, {}, body, pose, 0.02);
    ASSERT_FALSE(set.empty()) << round;
    ASSERT_NEAR(set.deepest()->depth, expected.depth, 1e-9) << round;
  }
}

TEST(NearTriangles, ACompoundHasTheContactsAndTheBoxOfItsParts) {
  Random random = seeded(74);
  for (std::size_t round = 0; round < 12; ++round) {
    HeightGrid grid{12, 12};
    for (int i = 0; i < 144; ++i) grid.heights.push_back(random.uniform(-0.2, 0.2));
    const Shape ground = *HeightField::create(grid);
    std::vector<CompoundChild> parts;
    for (std::size_t i = 0; i < 40; ++i)
      parts.push_back(
          {sample_of(i % 2 == 0 ? Type::hull : convex_types[i / 2 % 4], random, 0.3).shape, random.pose(1.2)});
    const Shape whole = *Compound::create(parts);
    const Pose pose{{5, 5, 0.9}, random.rotation()};
    std::size_t count = 0;
    Aabb box;
    for (const CompoundChild& part : parts) {
      count += contacts(ground, {}, part.shape, pose * part.pose, 0.02)->size();
      box.add(bounds(part.shape, pose * part.pose));
    }
    EXPECT_GT(count, 0U);
    EXPECT_EQ(contacts(ground, {}, whole, pose, 0.02)->size(), count) << round;
    EXPECT_LT(length(bounds(whole, pose).min - box.min) + length(bounds(whole, pose).max - box.max), 1e-12);
  }
}

}  // namespace
}  // namespace impinge::testing
