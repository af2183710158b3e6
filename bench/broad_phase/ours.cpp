#include "crowd.h"
#include "impinge/world/world.h"

using namespace impinge;
using namespace impinge::bench;

int main(int argc, char** argv) {
  const Options options = Options::parse(argc, argv);
  std::optional<Crowd> crowd = Crowd::of(options);
  if (!crowd) return unknown_workload(options);
  const std::vector<Aabb>& boxes = crowd->boxes;
  const std::size_t movers = crowd->steps.size();

  World world;
  std::vector<BodyId> ids;
  ids.reserve(boxes.size());
  for (const Aabb& box : boxes) {
    const BodyMotion motion = ids.size() < movers ? BodyMotion::kinematic : BodyMotion::fixed;
    ids.push_back(*world.add({.pose = {box.centre()}, .shape = Box{box.size() / 2}, .motion = motion}));
  }

  time_frames(options, *crowd, [&] {
    for (std::size_t i = 0; i < movers; ++i) keep(world.set_pose(ids[i], {boxes[i].centre()}));
    world.update_pairs();
    // The peers report overlaps of the exact boxes, so weeding out the fattened ones is part of our time.
    PairTally tally;
    for (const BodyPair& pair : world.pairs()) {
      const Aabb& a = boxes[pair.a];
      const Aabb& b = boxes[pair.b];
      tally.add(pair.a, pair.b, max_coordinate(max(a.min - b.max, b.min - a.max)) <= 0);
    }
    return tally;
  }).print();
}
