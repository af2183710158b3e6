// The bounds of a depth, against closed forms and a test of every edge with every triangle. Neither knows of cells.

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "base/planar/vec2.h"
#include "impinge/clash/measurement.h"
#include "impinge/query/pair.h"
#include "support/box_unions.h"

namespace impinge {

using namespace detail;

namespace {

using planar::Vec2;

/// The prism along z over a convex outline that runs anticlockwise.
TriangleMesh prism_over(const std::vector<Vec2>& outline, double half_length) {
  TriangleMesh mesh;
  const auto count = static_cast<std::uint32_t>(outline.size());
  for (const double z : {-half_length, half_length}) {
    for (const Vec2& corner : outline) mesh.vertices.push_back({corner.x, corner.y, z});
  }
  for (std::uint32_t i = 0; i < count; ++i) {
    testing::add_quad(mesh, i, (i + 1) % count, count + (i + 1) % count, count + i);
    if (i >= 2) mesh.triangles.insert(mesh.triangles.end(), {{0, i, i - 1}, {count, count + i - 1, count + i}});
  }
  return mesh;
}

/// As an exporter's rounding would.
TriangleMesh bent(TriangleMesh mesh, testing::Random& random, double by) {
  for (Vec3& vertex : mesh.vertices) vertex += random.point(by);
  return mesh;
}

double triple(const Vec3& a, const Vec3& b, const Vec3& c) { return dot(a, cross(b, c)); }

/// By the solid angle of Van Oosterom and Strackee.
bool is_inside(const Vec3& point, const TriangleMesh& mesh) {
  double angle = 0;
  for (const TriangleIndices& t : mesh.triangles) {
    const Vec3 p = mesh.vertices[t[0]] - point;
    const Vec3 q = mesh.vertices[t[1]] - point;
    const Vec3 r = mesh.vertices[t[2]] - point;
    angle += 2 * std::atan2(triple(p, q, r), length(p) * length(q) * length(r) + dot(p, q) * length(r) +
                                                 dot(q, r) * length(p) + dot(r, p) * length(q));
  }
  return angle > 2 * std::numbers::pi;
}

/// Whether an edge of `a`, moved by `move`, passes through a triangle of `b`, or a corner of it is inside `b`.
bool enters(const TriangleMesh& a, const Vec3& move, const TriangleMesh& b) {
  for (const TriangleIndices& own : a.triangles) {
    for (std::size_t k = 0; k < 3; ++k) {
      if (own[k] > own[(k + 1) % 3]) continue;  // the next triangle has it the other way
      const Vec3 from = a.vertices[own[k]] + move;
      const Vec3 along = a.vertices[own[(k + 1) % 3]] + move - from;
      for (const TriangleIndices& t : b.triangles) {
        const Vec3 p = b.vertices[t[0]] - from;
        const Vec3 q = b.vertices[t[1]] - from;
        const Vec3 r = b.vertices[t[2]] - from;
        const Vec3 normal = cross(q - p, r - p);
        if (dot(normal, p) * dot(normal, p - along) >= 0) continue;
        const Vec3 sides{triple(along, p, q), triple(along, q, r), triple(along, r, p)};
        if (min_coordinate(sides) > 0 || max_coordinate(sides) < 0) return true;
      }
    }
  }
  return std::ranges::any_of(a.triangles,
                             [&](const TriangleIndices& t) { return is_inside(a.vertices[t[0]] + move, b); });
}

struct Bounds {
  double lower;
  double upper;
  Vec3 move;  ///< of A
};

/// Checks the bounds of the pair query and of the clash, and returns them.
std::array<Bounds, 2> checked_bounds(const TriangleMesh& a, const TriangleMesh& b, testing::Random& random) {
  const auto overlap_after = [&](const Vec3& move) { return enters(a, move, b) || enters(b, -move, a); };
  const Mesh mesh_a = *Mesh::create(a);
  const Mesh mesh_b = *Mesh::create(b);
  const ClosestPoints contact = closest_points(mesh_a, {}, mesh_b, {});
  const Measurement clash = measure(mesh_a, {}, mesh_b, {}, 1e-6, {.tolerance = 1e-7}).value_or(Measurement{});
  const std::array all{Bounds{contact.lower, contact.upper, contact.normal * -contact.depth},
                       Bounds{clash.depth_lower, clash.depth_upper, clash.separation}};
  for (const Bounds& bounds : all) {
    EXPECT_NEAR(length(bounds.move), bounds.upper, 1e-9);
    // The two touch after the move, so it is a move beside it that must be free: on along a taper, or out of a corner.
    bool is_free = !overlap_after(bounds.move * (1 + 2e-6 / bounds.upper));
    for (int k = 0; k < 200 && !is_free; ++k) is_free = !overlap_after(bounds.move + random.direction() * 1e-8);
    EXPECT_TRUE(is_free);
    const double short_of_it = std::max(0.0, bounds.lower - 5e-5);
    EXPECT_TRUE(overlap_after(normalized(bounds.move) * short_of_it));
    for (int k = 0; k < 4; ++k) EXPECT_TRUE(overlap_after(random.direction() * short_of_it));
  }
  return all;
}

TEST(DepthOracle, APlugComesOutOfItsTaper) {
  testing::Random random(21);
  for (int i = 0; i < 860; ++i) {
    SCOPED_TRACE(i);
    const double slope = std::pow(10, random.uniform(-2.7, -1));
    const double bend = i % 4 == 0 ? 0 : 1.2e-6;
    const Pose turn = i % 2 == 0 ? Pose{} : random.pose(2);
    TriangleMesh jaws = prism_over({{-1, -1}, {slope - 0.15, -1}, {-0.15, 0}, {-1, 0}}, 1);
    jaws.append(prism_over({{0.15 - slope, -1}, {1, -1}, {1, 0}, {0.15, 0}}, 1));
    const TriangleMesh plug =
        prism_over({{slope / 2 - 0.15, -0.51}, {0.15 - slope / 2, -0.51}, {0.15, -0.01}, {-0.15, -0.01}}, 0.2);
    for (const Bounds& bounds : checked_bounds(bent(testing::placed(jaws, turn), random, bend),
                                               bent(testing::placed(plug, turn), random, bend), random)) {
      EXPECT_NEAR(bounds.upper, 0.01, 1e-6 + 8 * bend / slope);
    }
  }
}

TEST(DepthOracle, AThinWedgeIsAsDeepAsItsTip) {
  testing::Random random(22);
  for (int i = 0; i < 300; ++i) {
    SCOPED_TRACE(i);
    const double half = std::pow(10, random.uniform(-3.3, -1.5));
    const Pose turn = i % 2 == 0 ? Pose{} : random.pose(2);
    const TriangleMesh block = testing::box_triangles({-1, -1, -1}, {0, 1, 1});
    const TriangleMesh wedge = prism_over({{-0.03, 0}, {0.97, -half}, {0.97, half}}, 0.2);
    for (const Bounds& bounds :
         checked_bounds(testing::placed(block, turn), bent(testing::placed(wedge, turn), random, 2e-6), random)) {
      EXPECT_NEAR(bounds.upper, 0.03, 1e-4);
    }
  }
}

TEST(DepthOracle, SlantedAndBentSolidsAreClearAfterTheMove) {
  testing::Random random(23);
  const auto slanted = [&](bool is_ring) {
    TriangleMesh mesh = is_ring ? testing::placed(testing::torus_triangles(3, 1.2, 5, 4), {{4, 4, 4}})
                                : testing::BoxUnion::random(random, 3).shells();
    const Mat3 shear{Vec3{1, 0, 0} + random.point(0.3), Vec3{0, 1, 0} + random.point(0.3), {0, 0, 1}};
    // A map of perspective keeps faces flat, and makes parallel ones taper.
    const Vec3 taper = random.point(0.02);
    for (Vec3& vertex : mesh.vertices) vertex = shear * (vertex - Vec3{4, 4, 4}) * (0.1 / (1 + dot(taper, vertex)));
    return bent(testing::placed(mesh, random.pose(0.05)), random, 1e-6);
  };
  int overlapping = 0;
  for (int i = 0; i < 40; ++i) {
    SCOPED_TRACE(i);
    const TriangleMesh a = slanted(i % 2 == 0);
    const TriangleMesh b = slanted(i % 3 == 0);
    if (!enters(a, {}, b) && !enters(b, {}, a)) continue;
    ++overlapping;
    for (const Bounds& bounds : checked_bounds(a, b, random)) EXPECT_LT(bounds.upper - bounds.lower, 1e-4);
  }
  EXPECT_GE(overlapping, 20);
}

TEST(DepthOracle, AFitThatRoundingMadeTightIsStillFree) {
  testing::Random random(24);
  for (int i = 0; i < 20; ++i) {
    TriangleMesh slot = testing::box_triangles({-1, -1, -1}, {-0.1, 0, 1});
    slot.append(testing::box_triangles({0.1, -1, -1}, {1, 0, 1}));
    slot.append(testing::box_triangles({-1, -2, -1}, {1, -1, 1}));
    const Mesh peg = *Mesh::create(bent(testing::box_triangles({-0.1, -1.02, -0.2}, {0.1, 1, 0.2}), random, 4e-7));
    const Measurement clash = *measure(*Mesh::create(bent(slot, random, 4e-7)), {}, peg, {}, 1e-6, {});
    EXPECT_NEAR(clash.depth_upper, 0.02, 1e-5) << i;
    EXPECT_EQ(clash.distance_kind, DistanceKind::mesh) << i;
  }
}

}  // namespace
}  // namespace impinge
