#include <gtest/gtest.h>

#include <functional>

#include "base/planar/polygon.h"
#include "meshing/chain.h"
#include "meshing/curved_face.h"
#include "meshing/simple_curves.h"
#include "meshing/spline.h"
#include "support/random.h"
#include "support/shells.h"

namespace impinge::detail::meshing {
namespace {

constexpr double allowed_error = 0.5e-3;

/// The greatest `gap` from the true surface among points spread over each triangle.
double worst_gap(const TriangleMesh& mesh, const std::function<double(const Vec3&)>& gap) {
  double worst = 0;
  for (const TriangleIndices& t : mesh.triangles) {
    const std::array corners{mesh.vertices[t[0]], mesh.vertices[t[1]], mesh.vertices[t[2]]};
    worst = std::max(worst, std::abs(gap((corners[0] + corners[1] + corners[2]) / 3)));
    for (std::size_t i = 0; i < 3; ++i)
      worst = std::max(worst, std::abs(gap(lerp(corners[i], corners[(i + 1) % 3], 0.5))));
  }
  return worst;
}

double from_torus(const Vec3& p) { return std::hypot(std::hypot(p.x, p.y) - 0.5, p.z) - 0.2; }

void add_loop(const Curve& curve, bool reversed, FaceLoops& loops, TriangleMesh& mesh) {
  std::vector<Vec3> points = trace_points(curve, {});
  points.pop_back();
  for (const Vec3& point : points) {
    loops.add(static_cast<std::uint32_t>(mesh.vertices.size()));
    mesh.vertices.push_back(point);
  }
  loops.close(reversed);
}

TEST(Fineness, CirclesOfAnySizeAreCloseAndHaveTwentyFourSides) {
  for (int step = 0; step < 250; ++step) {
    const double radius = 1e-3 * std::pow(1.05, step);
    const Ring ring = ellipse_ring(radius, radius, {});
    EXPECT_GE(ring.size(), 24U);
    EXPECT_LE(radius - length(lerp(ring[0], ring[1], 0.5)), allowed_error);
  }
}

TEST(Fineness, ConcentricArcsAreInStepHoweverTheyAreTurned) {
  testing::Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    const double radius = random.uniform(0.01, 2);
    const Affine frame{axes_about({0, 0, trial % 2 == 0 ? 1.0 : -1.0}, random.direction()), {}};
    const CurvePtr arc =
        make_trimmed(make_ellipse(frame, radius, radius), random.uniform(-7, 7), random.uniform(-7, 7), trial % 3 == 0);
    const std::vector<Vec3> points = trace_points(*arc, {});
    const double step = full_turn / static_cast<double>(Fineness{}.sides(1.5 * radius));
    for (std::size_t i = 1; i < points.size(); ++i) {
      EXPECT_LE(radius - length(lerp(points[i - 1], points[i], 0.5)), allowed_error);
      const double off_step = i + 1 < points.size() ? std::remainder(std::atan2(points[i].y, points[i].x), step) : 0;
      EXPECT_NEAR(off_step, 0, 1e-9);
    }
  }
}

TEST(Fineness, SplinesAreClose) {
  testing::Random random(2);
  for (int trial = 0; trial < 20; ++trial) {
    std::vector<Vec3> points(6);
    std::vector<double> weights(6);
    for (Vec3& point : points) point = random.point(1);
    for (double& weight : weights) weight = random.uniform(0.5, 2);
    const CurvePtr spline = make_spline({3, {0, 0, 0, 0, 0.2, 0.7, 1, 1, 1, 1}}, points, weights);
    const std::vector<double> ts = divisions(*spline, 0, 1, {});
    for (std::size_t i = 1; i < ts.size(); ++i) {
      const Vec3 a = spline->at(ts[i - 1]);
      const Vec3 b = spline->at(ts[i]);
      const Vec3 p = spline->at(random.uniform(ts[i - 1], ts[i]));
      EXPECT_LE(length(p - lerp(a, b, share_along(p, a, b))), allowed_error);
    }
    EXPECT_LT(length(spline->velocity(0.4, Side::leaving) - (spline->at(0.40001) - spline->at(0.39999)) / 2e-5), 1e-5);
  }
}

TEST(Fineness, ATorusIsCloseAndWatertightHoweverItIsMade) {
  const Fineness half = Fineness{}.times(0.5);
  std::array<TriangleMesh, 2> meshes;
  add_curved_face(*make_torus({}, 0.5, 0.2), {}, {}, {}, meshes[0]);
  const Region tube = Region::area(ellipse_ring(0.2, 0.2, half));
  sweep_untwisted(tube, trace_stations(*make_ellipse({}, 0.5, 0.5), 0, full_turn, half.times(0.5)), half, meshes[1]);
  for (const TriangleMesh& mesh : meshes) {
    EXPECT_TRUE(testing::is_watertight(mesh));
    EXPECT_GT(signed_volume(mesh), 0);
    EXPECT_LE(worst_gap(mesh, from_torus), allowed_error);
  }
}

TEST(Fineness, AnyCapOfASphereIsCloseAndHasItsArea) {
  testing::Random random(3);
  for (int trial = 0; trial < 40; ++trial) {
    const double height = random.uniform(-0.19, 0.19);
    const double radius = std::sqrt(0.04 - height * height);
    const Vec3 axis = random.direction();
    TriangleMesh mesh;
    FaceLoops loops;
    add_loop(*make_ellipse({axes_about(axis), axis * height}, radius, radius), false, loops, mesh);
    add_curved_face(*make_sphere({}, 0.2), loops, {}, {}, mesh);
    const double area = full_turn * 0.2 * (0.2 - height);
    EXPECT_NEAR(testing::surface_area(mesh), area, 0.012 * area) << trial;
    EXPECT_LE(worst_gap(mesh, [](const Vec3& p) { return length(p) - 0.2; }), allowed_error) << trial;
    add_flat_face({{loops.corners.rbegin(), loops.corners.rend()}, loops.ends}, mesh);
    EXPECT_TRUE(testing::is_watertight(mesh)) << trial;
  }
}

TEST(Fineness, ACylinderIsOpenedPastOrThroughItsHoles) {
  testing::Random random(4);
  const SurfacePtr cylinder = make_cylinder({}, 0.5);
  for (int trial = 0; trial < 20; ++trial) {
    TriangleMesh mesh;
    FaceLoops loops;
    add_loop(*make_ellipse({}, 0.5, 0.5), false, loops, mesh);
    add_loop(*make_ellipse({{}, {0, 0, 4}}, 0.5, 0.5), true, loops, mesh);
    // In odd trials the holes leave no straight line clear.
    for (int i = 1; i <= 6; ++i) {
      const Affine place{{}, {trial % 2 == 0 ? random.uniform(0, pi) : trial + i * pi / 6, i * 0.57, 0}};
      add_loop(*make_curve_on_surface(cylinder, make_ellipse(place, 0.5, 0.2), {2, 1}), true, loops, mesh);
    }
    add_curved_face(*cylinder, loops, {}, {}, mesh);
    EXPECT_NEAR(testing::surface_area(mesh), 3.4 * pi, 0.01) << trial;
    EXPECT_LE(worst_gap(mesh, [](const Vec3& p) { return std::hypot(p.x, p.y) - 0.5; }), allowed_error) << trial;
  }
}

TEST(Fineness, ATwistedPatchIsCloseInside) {
  const Knots linear{1, {0, 0, 1, 1}};
  const SurfacePtr saddle = make_spline_surface(linear, linear, {{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {1, 1, 0.2}}, {});
  TriangleMesh mesh;
  add_patch(*saddle, {{0, 0}, {1, 1}}, {}, mesh);
  EXPECT_LE(
      worst_gap(mesh, [](const Vec3& p) { return (p.z - 0.2 * p.x * p.y) / std::hypot(1, 0.2 * p.x, 0.2 * p.y); }),
      1.01 * allowed_error);
  EXPECT_LT(mesh.triangles.size(), 1000U);
}

TEST(Regions, AreMatchedWithoutChangingTheirShape) {
  std::array regions{Region::area({{1, -1}, {1, 1}, {-1, 1}, {-1, -1}}), Region::area({{2, 0}, {0, 3}, {0, 0}})};
  Region::match(regions);
  EXPECT_EQ(regions[0].points().size(), regions[1].points().size());
  EXPECT_NEAR(signed_area(regions[0].points()), 4, 1e-12);
  EXPECT_NEAR(signed_area(regions[1].points()), 3, 1e-12);
}

}  // namespace
}  // namespace impinge::detail::meshing
