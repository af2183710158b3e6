#include "impinge/query/pair.h"
#include "impinge/query/ray.h"
#include "workloads.h"

using namespace impinge;
using namespace impinge::bench;

namespace {

// The peers know only surfaces, so this asks the same question. The ray makes the mesh build its tree.
Shape build_knot(const TriangleMesh& triangles) {
  Shape knot = *Mesh::create(triangles, {.surface_only = true});
  keep(cast_ray({{0, 0, 0}, {1, 0, 0}}, knot));
  return knot;
}

}  // namespace

int main(int argc, char** argv) {
  const Options options = Options::parse(argc, argv);
  const TriangleMesh triangles = knot_triangles(options);
  Shape knot = build_knot(triangles);
  const auto touch = [&](const Pose& pose) { return static_cast<bool>(intersects(knot, {}, knot, pose)); };
  const auto distance = [&](const Pose& pose) { return -closest_points(knot, {}, knot, pose).depth; };

  Report report;
  if (options.workload == "mesh-build") {
    report.timing = best_of(options, 10, [&] { knot = build_knot(triangles); });
    report.answers = {distance(pose_after_build)};
  } else if (options.workload == "mesh-overlap" || options.workload == "mesh-distance") {
    report = time_knot_pairs(options, touch, distance);
  } else if (options.workload == "rays") {
    report = time_rays(options, [&](const AimedRay& ray) {
      const Result<RayHit> hit = cast_ray({ray.origin, ray.direction}, knot);
      return hit->outcome == RayOutcome::miss ? -1 : hit->distance;
    });
  } else {
    return unknown_workload(options);
  }
  report.print();
}
