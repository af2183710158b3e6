// The loops that compare.py sets against Python's batch calls: bench_python_loop WORKLOAD FILE, where the file holds
// poses as raw doubles. It prints the CPU seconds of one pass and the sum of the answers.

#include <cstdio>
#include <filesystem>
#include <fstream>
#include <numeric>
#include <string_view>

#include "impinge/impinge.h"
#include "support/bench.h"

namespace impinge::bench {
namespace {

std::vector<Pose> read_poses(const char* path) {
  std::vector<Pose> poses(std::filesystem::file_size(path) / sizeof(Pose));
  std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(poses.data()), poses.size() * sizeof(Pose));
  return poses;
}

/// Like a batch, it keeps every answer in memory of its own.
template <typename Query, typename Figure>
void time_loop(const std::vector<Pose>& poses, const Query& query, const Figure& figure) {
  double sum = 0;
  double best = Aabb::unbounded;
  for (int run = 0; run < 3; ++run) {
    std::vector<decltype(query(Pose{}))> answers;
    const Timing timing = time_of([&] {
      answers.reserve(poses.size());
      for (const Pose& pose : poses) answers.push_back(query(pose));
    });
    best = std::min(best, timing.cpu);
    sum = std::transform_reduce(answers.begin(), answers.end(), 0.0, std::plus(), figure);
  }
  std::printf("%.9g %.17g\n", best, sum);
}

int run_loop(std::string_view workload, const std::vector<Pose>& poses) {
  const Shape box = Box{{0.5, 0.6, 0.7}};
  const Shape capsule = Capsule{0.2, 0.5};
  if (workload == "intersects") {
    const auto query = [&](const Pose& pose) -> char { return intersects(capsule, pose, box, {}) ? 1 : 0; };
    time_loop(poses, query, [](char hit) { return hit != 0 ? 1.0 : 0.0; });
  } else if (workload == "closest_points") {
    const auto query = [&](const Pose& pose) -> Contact { return closest_points(capsule, pose, box, {}); };
    time_loop(poses, query, [](const Contact& contact) { return contact.depth; });
  } else if (workload == "cast_ray") {
    const auto query = [&](const Pose& p) {
      return *cast_ray({p.position, {p.rotation.x, p.rotation.y, p.rotation.z}}, box);
    };
    time_loop(poses, query, [](const RayHit& hit) { return hit.outcome == RayOutcome::miss ? 0 : hit.distance; });
  } else {
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace impinge::bench

int main(int argc, char** argv) {
  return argc == 3 ? impinge::bench::run_loop(argv[1], impinge::bench::read_poses(argv[2])) : 2;
}
