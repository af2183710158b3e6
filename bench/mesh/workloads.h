#pragma once

#include <cmath>
#include <vector>

#include "support/bench.h"
#include "support/meshes.h"

// The input and the timing of the mesh rows, shared by all sides.

namespace impinge::bench {

/// A tube along a (2, 3) torus knot about 6 m across, of 20,000 triangles.
inline TriangleMesh knot_triangles(const Options& options) {
  const std::uint32_t along = options.smoke ? 50 : 500;
  const std::uint32_t around = 20;
  const auto curve = [](double t) {
    return Vec3{(2 + std::cos(3 * t)) * std::cos(2 * t), (2 + std::cos(3 * t)) * std::sin(2 * t), std::sin(3 * t)};
  };
  TriangleMesh mesh = testing::torus_triangles(1, 1, along, around);
  for (std::uint32_t i = 0; i < along; ++i) {
    const double t = 2 * std::numbers::pi * i / along;
    const Vec3 tangent = normalized(curve(t + 1e-4) - curve(t - 1e-4));
    const Vec3 side = normalized(cross(tangent, {0, 0, 1}));
    for (std::uint32_t j = 0; j < around; ++j) {
      const double v = 2 * std::numbers::pi * j / around;
      mesh.vertices[i * around + j] = curve(t) + (side * std::cos(v) + cross(side, tangent) * std::sin(v)) * 0.35;
    }
  }
  return mesh;
}

/// Where a second knot stands while a build is checked.
inline constexpr Pose pose_after_build{{1, 0, 4}};

struct KnotPoses {
  std::vector<Pose> all;
  std::vector<Pose> missing;
  std::vector<double> verdicts;  ///< 1 or 0 for every pose that was drawn
};

/// Draws poses until there are as many that hit as that miss. Sides that agree on `touch` get the same ones.
inline KnotPoses draw_poses(const Options& options, FunctionRef<bool(const Pose&)> touch) {
  const std::size_t half = options.smoke ? 5 : 250;
  Random random(options.seed);
  KnotPoses poses;
  for (int draw = 0; draw < 100000 && poses.all.size() < 2 * half; ++draw) {
    const Pose pose = random.pose(5);
    const bool hit = touch(pose);
    poses.verdicts.push_back(hit ? 1 : 0);
    if ((hit ? poses.all.size() - poses.missing.size() : poses.missing.size()) == half) continue;
    poses.all.push_back(pose);
    if (!hit) poses.missing.push_back(pose);
  }
  return poses;
}

/// Runs `mesh-overlap` or `mesh-distance`.
inline Report time_knot_pairs(const Options& options, FunctionRef<bool(const Pose&)> touch,
                              FunctionRef<double(const Pose&)> distance) {
  const KnotPoses poses = draw_poses(options, touch);
  Report report;
  if (options.workload == "mesh-overlap") {
    report.timing = best_of(options, 10, [&] {
      for (const Pose& pose : poses.all) keep(touch(pose));
    });
    report.operations = static_cast<double>(poses.all.size());
    report.answers = poses.verdicts;
    return report;
  }
  report.timing = best_of(options, 3, [&] {
    report.answers.clear();
    for (const Pose& pose : poses.missing) report.answers.push_back(distance(pose));
  });
  report.operations = static_cast<double>(poses.missing.size());
  return report;
}

struct AimedRay {
  Vec3 origin;
  Vec3 direction;
};

/// `cast` gives the distance to the closest hit, or a negative number. Rays start all around the knot and aim at
/// random points of its box; their numbers are floats, so that a single-precision peer gets the same ones.
template <typename Cast>
Report time_rays(const Options& options, Cast cast) {
  const auto single = [](const Vec3& v) {
    return Vec3{static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
  };
  Random random(options.seed);
  std::vector<AimedRay> rays(options.smoke ? 2000 : 200000);
  for (AimedRay& ray : rays) {
    ray.origin = single(random.direction() * 6);
    ray.direction = single(normalized(multiply(random.point(1), {3.35, 3.35, 1.35}) - ray.origin));
  }
  Report report;
  std::vector<double> distances(rays.size());
  report.timing = best_of(options, 5, [&] {
    for (std::size_t i = 0; i < rays.size(); ++i) distances[i] = cast(rays[i]);
  });
  report.operations = static_cast<double>(rays.size());

  // The first rays are compared one by one and the rest as a whole, where a few grazing ones may differ in floats.
  report.answers.assign(distances.begin(), distances.begin() + 2000);
  double hits = 0;
  double total = 0;
  for (const double distance : distances) {
    hits += distance >= 0 ? 1 : 0;
    total += std::max(distance, 0.0);
  }
  report.answers.insert(report.answers.end(), {hits / report.operations, total / report.operations});
  report.notes.emplace_back("share_hit", hits / report.operations);
  return report;
}

}  // namespace impinge::bench
