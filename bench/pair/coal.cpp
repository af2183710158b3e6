#include "support/coal.h"

#include <coal/distance.h>
#include <coal/shape/convex.h>

#include "workloads.h"

using namespace impinge;
using namespace impinge::bench;

namespace {

coal::Convex<coal::Triangle> coal_hull(const Shape& shape) {
  const TriangleMesh mesh = std::get_if<ConvexHull>(&shape)->triangles();
  return {std::make_shared<std::vector<coal::Vec3s>>(coal_vertices(mesh)), static_cast<unsigned>(mesh.vertices.size()),
          std::make_shared<std::vector<coal::Triangle>>(coal_triangles(mesh)),
          static_cast<unsigned>(mesh.triangles.size())};
}

}  // namespace

// Reports the fastest of coal's ways to search and to make a first guess.
// NOLINTNEXTLINE(bugprone-exception-escape): if coal throws, the row should fail.
int main(int argc, char** argv) {
  const Options options = Options::parse(argc, argv);
  const std::optional<PairWorkload> workload = PairWorkload::of(options);
  if (!workload || !std::holds_alternative<ConvexHull>(workload->a)) return unknown_workload(options);
  coal::Convex<coal::Triangle> a = coal_hull(workload->a);
  coal::Convex<coal::Triangle> b = coal_hull(workload->b);
  a.computeLocalAABB();
  b.computeLocalAABB();
  std::vector<std::pair<coal::Transform3s, coal::Transform3s>> transforms;
  for (const PairPoses& poses : workload->poses) transforms.emplace_back(to_coal(poses.a), to_coal(poses.b));

  std::optional<Report> best;
  for (const coal::GJKVariant variant : {coal::DefaultGJK, coal::PolyakAcceleration, coal::NesterovAcceleration}) {
    for (const coal::GJKInitialGuess guess : {coal::DefaultGuess, coal::BoundingVolumeGuess}) {
      coal::DistanceRequest request;
      request.gjk_variant = variant;
      request.gjk_initial_guess = guess;
      const coal::ComputeDistance distance(&a, &b);
      coal::DistanceResult result;
      const auto depth_of = [&](std::size_t i) {
        result.clear();
        return -distance(transforms[i].first, transforms[i].second, request, result);
      };
      const Report report = time_pairs(options, *workload, depth_of, 8);
      if (!best || report.timing.cpu < best->timing.cpu) best = report;
    }
  }
  best->print();
}
