#include "rollback.h"

#include <cmath>

namespace impinge::bench {
namespace {

/// Tiles, and crates and balls that tumble over them. Every 201st piece moves, so the two kinds are mixed in memory.
std::vector<Piece> level(int tiles, Random random) {
  const int side = static_cast<int>(std::sqrt(tiles));
  std::vector<Piece> pieces;
  for (int i = 0; i < side * side; ++i) {
    const int row = i / side;
    pieces.push_back({Box{{1, 1, 0.5}}, {{2.0 * (i % side), 2.0 * row, random.uniform(-0.55, -0.5)}}, true});
    if (i % 200 != 0) continue;
    const Vec3 place{random.uniform(0.5, 1.5) * side, random.uniform(0.5, 1.5) * side, random.uniform(1, 3)};
    const Shape shape = i % 400 == 0 ? Shape(Box{{0.4, 0.4, 0.4}}) : Shape(Sphere{0.4});
    pieces.push_back({shape, {place, random.rotation()}, false, random.direction() * 3});
  }
  return pieces;
}

}  // namespace

int run_rollback(const Options& options, Engine& engine) {
  constexpr int rounds = 200;
  constexpr int steps_back = 3;
  const std::vector<Piece> pieces =
      level(static_cast<int>(10000 * (options.smoke ? 0.04 : options.size)), Random(options.seed));
  engine.add(pieces);
  const auto play = [&] {
    for (int i = 0; i < steps_back; ++i) engine.step();
    std::vector<Pose> poses;
    for (std::size_t i = 0; i < pieces.size(); ++i) {
      if (!pieces[i].fixed) poses.push_back(engine.pose(i));
    }
    return poses;
  };
  // A game saves every frame, so the first, which has the whole level to take in, is not timed.
  engine.save();
  play();
  Report report{.operations = rounds};
  const auto timed = [&](FunctionRef<void()> work) {
    const Timing took = time_of(work);
    report.timing = {report.timing.cpu + took.cpu, report.timing.wall + took.wall};
  };
  for (int round = 0; round < rounds; ++round) {
    timed([&] { engine.save(); });
    const std::vector<Pose> first = play();
    timed([&] { engine.restore(); });
    report.check(play() == first);
  }
  report.print();
  return 0;
}

}  // namespace impinge::bench
