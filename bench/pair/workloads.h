#pragma once

#include <optional>
#include <vector>

#include "impinge/shape/shape.h"
#include "support/bench.h"

// The input, the timing and the checks of the pair rows, shared by all sides.

namespace impinge::bench {

struct PairPoses {
  Pose a;
  Pose b;
  double depth = 0;  ///< the reference, measured on the shapes' extents alone
};

/// Two shapes about 1 m across, in poses of which half are 1 to 20 mm deep and half 30 to 300 mm apart, shuffled.
struct PairWorkload {
  Shape a;
  Shape b;
  bool wants_contacts = false;  ///< a manifold, and nothing for a gap; otherwise the signed distance
  std::vector<PairPoses> poses;

  /// Empty if the options name no pair row.
  static std::optional<PairWorkload> of(const Options& options);

  /// A depth is wrong if it is a millionth of the shapes' size off.
  Report report(const Timing& timing, const std::vector<double>& depths) const;
};

/// What a side answers where it finds no contact.
inline constexpr double no_contact = -1;

/// `depth_of` takes the index of a pair of poses, and gives the greatest depth, or minus the gap.
template <typename DepthOf>
Report time_pairs(const Options& options, const PairWorkload& workload, DepthOf depth_of, int runs = 40) {
  std::vector<double> depths(workload.poses.size());
  const Timing timing = best_of(options, runs, [&] {
    for (std::size_t i = 0; i < depths.size(); ++i) depths[i] = depth_of(i);
  });
  return workload.report(timing, depths);
}

}  // namespace impinge::bench
