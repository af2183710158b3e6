#include <gtest/gtest.h>

#include "impinge/query/pair.h"
#include "impinge/query/ray.h"
#include "impinge/solid/booleans.h"
#include "support/meshes.h"
#include "support/random.h"

namespace impinge {
namespace {

/// Adds the back of the first `quads` faces, cut along the same diagonal or along the other.
TriangleMesh with_backs(TriangleMesh mesh, std::size_t quads, bool same_diagonal, bool backs_first) {
  TriangleMesh backs;
  for (std::size_t q = 0; q < quads; ++q) {
    const auto [a, b, c] = mesh.triangles[2 * q];
    const std::uint32_t d = mesh.triangles[2 * q + 1][2];
    same_diagonal ? testing::add_quad(backs, a, d, c, b) : testing::add_quad(backs, d, c, b, a);
  }
  mesh.triangles.insert(backs_first ? mesh.triangles.begin() : mesh.triangles.end(), backs.triangles.begin(),
                        backs.triangles.end());
  return mesh;
}

TriangleMesh with_own_corners(const TriangleMesh& mesh) {
  TriangleMesh soup;
  for (const TriangleIndices& t : mesh.triangles)
    soup.append({{mesh.vertices[t[0]], mesh.vertices[t[1]], mesh.vertices[t[2]]}, {{0, 1, 2}}});
  return soup;
}

void expect_like_a_box(const TriangleMesh& triangles, const Vec3& half) {
  const Mesh mesh = *Mesh::create(triangles);
  testing::Random random(31);
  for (int i = 0; i < 60; ++i) {
    const Vec3 point = random.point(1.3);
    const double distance = closest_point(point, Box{half}, {})->distance;
    ASSERT_NEAR(closest_point(point, mesh, {})->distance, distance, 1e-6);
    ASSERT_NEAR(closest_points(mesh, {}, Sphere{0.05}, {point}).depth, 0.05 - distance, 1e-6);
    ASSERT_EQ(bool(intersects(mesh, {}, Sphere{0.05}, {point})), distance <= 0.05);
  }
}

TEST(TwoSidedFaces, LeaveTheInsideWhereItIs) {
  for (int variant = 0; variant < 32; ++variant) {
    SCOPED_TRACE(variant);
    const TriangleMesh cube = with_backs(testing::box_triangles({-1, -1, -1}, {1, 1, 1}), variant % 4 * 5 / 3 + 1,
                                         (variant & 4) != 0, (variant & 8) != 0);
    expect_like_a_box((variant & 16) != 0 ? with_own_corners(cube) : cube, {1, 1, 1});
  }
}

TEST(TwoSidedFaces, MakeAWallInsideThatIsNoWayOut) {
  TriangleMesh halves = testing::box_triangles({-1, -1, -1}, {1, 1, 0});
  halves.append(testing::box_triangles({-1, -1, 0}, {1, 1, 1}));
  expect_like_a_box(with_own_corners(halves), {1, 1, 1});
}

TEST(TwoSidedFaces, ThatAreUnitedFaceOutHoweverEachWasWound) {
  const TriangleMesh cube = testing::box_triangles({-1, -1, -1}, {1, 1, 1});
  for (const std::size_t turned_every : {1U, 2U}) {
    std::vector<Mesh> parts{*Mesh::create(testing::box_triangles({5, 5, 5}, {6, 6, 6}))};
    for (TriangleIndices t : cube.triangles) {
      if (parts.size() % turned_every == 0) std::swap(t[1], t[2]);
      parts.push_back(*Mesh::create({cube.vertices, {t}}));
    }
    const Mesh united = *unite(parts);
    for (const Vec3& over : {Vec3{0.1, 0.5, 1.55}, Vec3{0.5, 0.1, 1.55}}) {
      EXPECT_EQ(cast_ray_all({over, {0, 0, -1}}, united)->size(), 1U);
      const ContactSet near = *contacts(united, {}, Sphere{0.5}, {over}, 0.1);
      ASSERT_EQ(near.size(), 1U);
      EXPECT_NEAR(near.deepest()->depth, -0.05, 1e-12);
    }
  }
}

TEST(TwoSidedFaces, ThatAreUnitedGetTheCapThatTheyNeedTogether) {
  const TriangleMesh cube = testing::box_triangles({-1, -1, -1}, {1, 1, 1});
  std::vector<Mesh> parts;
  for (const TriangleIndices& t : cube.triangles) {
    const auto is_on_top = [&](std::uint32_t corner) { return cube.vertices[corner].z > 0; };
    if (!std::ranges::all_of(t, is_on_top)) parts.push_back(*Mesh::create({cube.vertices, {t}}));
  }
  const Mesh united = *unite(parts);
  ASSERT_EQ(united.kind(), MeshKind::mended);
  EXPECT_NEAR(closest_points(united, {}, Sphere{0.1}, {{0, 0, 1.3}}).depth, -0.2, 1e-12);
}

}  // namespace
}  // namespace impinge
