#pragma once

#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "impinge/base/aabb.h"
#include "impinge/base/pose.h"
#include "support/bench.h"

// The input and the timing of the pairs-* rows, shared by all sides.

namespace impinge::bench {

/// Boxes in a cube. The first `movers.size()` of them move at every frame; the rest are static. Unless they tumble, all
/// numbers lie on a grid that floats hold exactly, so every side must find the very same pairs.
struct Crowd {
  struct Mover {
    Pose pose;
    Vec3 half_extents;
    Vec3 step;  ///< a tumbler draws a new one each time
    Quat turn;
  };

  std::vector<Aabb> boxes;  ///< in the world's axes
  std::vector<Mover> movers;
  bool tumbles = false;
  Random random;

  /// Empty if the workload is not one of these rows.
  static std::optional<Crowd> of(const Options& options) {
    const bool mixed = options.workload == "pairs-mixed";
    const std::size_t percent = options.workload == "pairs-1" ? 1 : options.workload == "pairs-100" ? 100 : 10;
    Crowd crowd{.tumbles = options.workload == "pairs-tumble", .random = Random(options.seed)};
    if (percent == 10 && !mixed && !crowd.tumbles && options.workload != "pairs-10") return std::nullopt;

    const double share = options.smoke ? 0.02 : options.size;
    const double reach = 34 * std::cbrt(share);
    const auto snapped = [](const Vec3& v) {
      return Vec3{std::round(v.x * 4096), std::round(v.y * 4096), std::round(v.z * 4096)} / 4096;
    };
    Random& random = crowd.random;
    crowd.boxes.resize(static_cast<std::size_t>(100000 * share));
    for (Aabb& box : crowd.boxes) {
      // Mixed sizes follow a power law: about 3,000 in 100,000 are above 1 m, and 100 above 10 m.
      const double size = mixed ? 0.1 * std::pow(random.uniform(0, 1), -2.0 / 3) : 1;
      const Vec3 sides = min(max((Vec3{1, 1, 1} + random.point(0.5)) * size, {0.1, 0.1, 0.1}), {30, 30, 30});
      const Vec3 centre = snapped(random.point(reach));
      box = {centre - snapped(sides / 2), centre + snapped(sides / 2)};
    }
    for (const Aabb& box : std::span(crowd.boxes).first(crowd.boxes.size() * percent / 100)) {
      const Vec3 way = random.direction();
      crowd.movers.push_back({{box.centre()}, box.size() / 2, snapped(way * 0.05), Quat::from_axis_angle(way, 0.05)});
    }
    if (mixed) crowd.boxes.push_back({snapped({-100, -100, -reach - 1}), snapped({100, 100, -reach})});
    return crowd;
  }

  void advance() {
    for (std::size_t i = 0; i < movers.size(); ++i) {
      auto& [pose, half, step, turn] = movers[i];
      if (tumbles) {
        step = random.direction() * 0.05;
        pose.rotation = normalized(turn * pose.rotation);
      }
      pose.position += step;
      boxes[i] = transformed({-half, half}, pose);
    }
  }
};

/// The pairs of one frame whose boxes overlap and of which one moves, summed so that their order does not matter.
struct PairTally {
  std::uint64_t count = 0;
  std::uint64_t checksum = 0;

  void add(std::uint64_t a, std::uint64_t b, bool overlap = true) {
    count += static_cast<std::uint64_t>(overlap);
    checksum += (a + 1) * (b + 1) * static_cast<std::uint64_t>(overlap);
  }
};

/// `frame` takes the crowd's new boxes and finds their pairs. Enough frames are timed to take in each side's periodic
/// rebuilding.
inline Report time_frames(const Options& options, Crowd& crowd, FunctionRef<PairTally()> frame) {
  const int warm_up = 10;
  const int frames = options.smoke ? 5 : 60;
  Report report;
  report.operations = frames;
  PairTally tally;
  for (int i = -warm_up; i < frames; ++i) {
    crowd.advance();
    const Timing timing = time_of([&] { tally = frame(); });
    if (i >= 0) report.timing = {report.timing.cpu + timing.cpu, report.timing.wall + timing.wall};
    report.answers.push_back(static_cast<double>(tally.count));
    // In single precision, a few turned boxes fall just short of each other.
    if (!crowd.tumbles) report.answers.push_back(static_cast<double>(tally.checksum % 1000003));
  }
  report.notes.emplace_back("pairs", static_cast<double>(tally.count));
  return report;
}

}  // namespace impinge::bench
