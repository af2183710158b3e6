#include "support/coal.h"

#include <coal/BVH/BVH_model.h>
#include <coal/collision.h>
#include <coal/distance.h>

#include "workloads.h"

using namespace impinge;
using namespace impinge::bench;

namespace {

// OBBRSS is the volume that serves both collision and distance.
using Model = coal::BVHModel<coal::OBBRSS>;

}  // namespace

int main(int argc, char** argv) {
  const Options options = Options::parse(argc, argv);
  const TriangleMesh mesh = knot_triangles(options);
  const std::vector<coal::Vec3s> vertices = coal_vertices(mesh);
  const std::vector<coal::Triangle> triangles = coal_triangles(mesh);

  std::unique_ptr<Model> knot;
  const auto build = [&] {
    knot = std::make_unique<Model>();
    knot->beginModel(static_cast<unsigned>(triangles.size()), static_cast<unsigned>(vertices.size()));
    knot->addSubModel(vertices, triangles);
    knot->endModel();
  };
  build();

  const coal::Transform3s identity;
  const coal::CollisionRequest first_hit(coal::NO_REQUEST, 1);
  const auto touch = [&](const Pose& pose) {
    coal::CollisionResult result;
    return coal::collide(knot.get(), identity, knot.get(), to_coal(pose), first_hit, result) > 0;
  };
  coal::DistanceRequest gap_only;
  gap_only.enable_signed_distance = false;
  const auto distance = [&](const Pose& pose) {
    coal::DistanceResult result;
    return coal::distance(knot.get(), identity, knot.get(), to_coal(pose), gap_only, result);
  };

  Report report;
  if (options.workload == "mesh-build") {
    report.timing = best_of(options, 5, build);
    report.answers = {distance(pose_after_build)};
  } else if (options.workload == "mesh-overlap" || options.workload == "mesh-distance") {
    report = time_knot_pairs(options, touch, distance);
  } else {
    return unknown_workload(options);
  }
  report.print();
}
