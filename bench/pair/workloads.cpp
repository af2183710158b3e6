#include "workloads.h"

#include "impinge/query/pair.h"
#include "support/extents.h"

namespace impinge::bench {
namespace {

Shape round_hull(std::size_t corners, Random& random) {
  std::vector<Vec3> points(corners);
  for (Vec3& point : points) point = random.direction() * 0.5;
  return *ConvexHull::create(points);
}

/// Brings B in along a random line until it is `wanted` deep.
PairPoses poses_at_depth(const Shape& a, const Shape& b, double wanted, Random& random) {
  PairPoses poses{random.pose(10), {{}, random.rotation()}};
  const Vec3 direction = random.direction();
  double distance = 3;
  Vec3 normal;
  for (int step = 0; step < 8; ++step) {
    poses.b.position = poses.a.position + direction * distance;
    const ClosestPoints now = closest_points(a, poses.a, b, poses.b);
    normal = now.normal;
    if (std::abs(now.depth - wanted) < 1e-5) break;
    distance += (now.depth - wanted) / std::max(dot(normal, direction), 0.1);
  }
  // Any direction gives an upper bound, so a wrong normal among the starts can only be outdone.
  const testing::ConvexCase placed{a, poses.a, b, poses.b};
  poses.depth = std::min(placed.least_depth_near(normal, random), placed.least_depth_near(direction, random));
  return poses;
}

}  // namespace

std::optional<PairWorkload> PairWorkload::of(const Options& options) {
  Random random(options.seed);
  const Box cube{{0.5, 0.5, 0.5}};
  const std::string& name = options.workload;
  PairWorkload workload{cube, cube, name == "box-manifold" || name == "capsule-box"};
  if (name == "capsule-box") {
    workload.a = Capsule{0.25, 0.25};
  } else if (name == "cylinder-box") {
    workload.a = Cylinder{0.5, 0.5};
  } else if (name == "hull32-distance" || name == "hull256-distance") {
    for (Shape* shape : {&workload.a, &workload.b}) *shape = round_hull(name == "hull32-distance" ? 32 : 256, random);
  } else if (name != "box-manifold") {
    return std::nullopt;
  }
  for (int i = 0; i < (options.smoke ? 64 : 4096); ++i) {
    const double depth = i % 2 == 0 ? random.uniform(0.001, 0.02) : -random.uniform(0.03, 0.3);
    workload.poses.push_back(poses_at_depth(workload.a, workload.b, depth, random));
    std::swap(workload.poses.back(), workload.poses[random.bits() % workload.poses.size()]);
  }
  return workload;
}

Report PairWorkload::report(const Timing& timing, const std::vector<double>& depths) const {
  Report result{timing, static_cast<double>(poses.size())};
  double worst = 0;
  for (std::size_t i = 0; i < poses.size(); ++i) {
    const double error = std::abs(depths[i] - (wants_contacts && poses[i].depth < 0 ? no_contact : poses[i].depth));
    result.check(error <= 1e-6);
    worst = std::max(worst, error);
  }
  result.worst_error = worst;
  return result;
}

}  // namespace impinge::bench
