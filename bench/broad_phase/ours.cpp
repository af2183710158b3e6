#include <numeric>

#include "crowd.h"
#include "impinge/world/world.h"

using namespace impinge;
using namespace impinge::bench;

int main(int argc, char** argv) {
  const Options options = Options::parse(argc, argv);
  std::optional<Crowd> crowd = Crowd::of(options);
  if (!crowd) return unknown_workload(options);
  const std::vector<Aabb>& boxes = crowd->boxes;
  const std::size_t movers = crowd->movers.size();

  World world;
  std::vector<BodyId> ids;
  ids.reserve(boxes.size());
  for (const Aabb& box : boxes) {
    const BodyMotion motion = ids.size() < movers ? BodyMotion::kinematic : BodyMotion::fixed;
    ids.push_back(*world.add({.pose = {box.centre()}, .shape = Box{box.size() / 2}, .motion = motion}));
  }

  const auto update_world = [&] {
    for (std::size_t i = 0; i < movers; ++i) keep(world.set_pose(ids[i], crowd->movers[i].pose));
    world.update_pairs();
  };
  std::vector<double> world_seconds;
  Report report = time_frames(options, *crowd, [&] {
    world_seconds.push_back(time_of(update_world).cpu);
    // The peers report overlaps of the exact boxes, so weeding out the fattened ones is part of our time.
    PairTally tally;
    for (const BodyPair& pair : world.pairs()) {
      const Aabb& a = boxes[pair.a];
      const Aabb& b = boxes[pair.b];
      tally.add(pair.a, pair.b, max_coordinate(max(a.min - b.max, b.min - a.max)) <= 0);
    }
    return tally;
  });
  // The library's part of a frame, without that weeding.
  const auto first_timed = world_seconds.end() - static_cast<std::ptrdiff_t>(report.operations);
  report.notes.emplace_back("world_seconds",
                            std::accumulate(first_timed, world_seconds.end(), 0.0) / report.operations);
  report.print();
}
