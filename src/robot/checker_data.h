#pragma once

#include <algorithm>
#include <vector>

#include "impinge/robot/checker.h"
#include "robot/robot_data.h"
#include "spatial/box_tree.h"

namespace impinge::detail::robotics {

/// An obstacle as it is checked, in the robot's frame 0.
struct ObstacleData {
  Shape shape;
  Pose pose;
  std::vector<std::uint32_t> may_touch;  ///< sorted
};

struct CheckerData {
  /// Up to this many parts are each tested in vector lanes, which is quicker than a walk through their tree.
  static constexpr std::size_t few_parts = 24;

  Robot robot;
  std::vector<Obstacle> obstacles;
  std::vector<ObstacleData> obstacle_data;
  std::vector<Part> parts;  ///< of the obstacles
  BoxTree tree;             ///< of the parts

  const ObstacleData& obstacle_of(const Part& part) const {
    return obstacle_data[part.owner - robot.data().links.size()];
  }

  bool may_touch(std::uint32_t link, const Part& part) const {
    return std::ranges::binary_search(obstacle_of(part).may_touch, link);
  }

  /// Visits the parts that `link` is checked against whose boxes overlap `box`, until `visit` returns false.
  template <typename Visit>
  bool for_each_part_near(std::uint32_t link, const Aabb& box, Visit visit) const {
    return tree.for_each_overlap(box, [&](std::uint32_t i) { return may_touch(link, parts[i]) || visit(parts[i]); });
  }
};

/// As it is reported. The checks take the obstacle, or the link nearer the root, for A.
inline RobotPair pair_of(const Part& a, const Part& b) { return {b.owner, a.owner}; }

/// A link's ball and another's, or an obstacle's box, that are within the clearance in some lanes.
struct NearPair {
  std::uint32_t link;
  std::uint32_t other;  ///< a link, or after those a part of an obstacle
  std::uint32_t lane_bits;
};

/// Where a point is in each lane.
using PointLanes = std::array<LaneValues, 3>;

/// Fills `centres` with the middle of each link's ball, and `near` with the pairs that those do not settle. It takes in
/// the obstacles only if they have few parts.
void find_near_pairs(const CheckerData& checker, const FrameLanes* frames, double clearance, PointLanes* centres,
                     std::vector<NearPair>& near);

/// Says whether states are free. It holds the buffers of one thread.
class StateChecker {
 public:
  StateChecker(const CheckerData& checker, double clearance);

  /// Checks the first few of `count` states that stand one after another: as many as there are lanes.
  void check(const double* states, std::size_t count, StateCheck* answers);

 private:
  StateCheck check_lane(std::size_t lane) const;
  const Part* part_within(const Part& a, const LinkData& link, const Frame& b_in_a) const;

  const CheckerData& checker_;
  const RobotData& robot_;
  double clearance_;
  std::vector<FrameLanes> frames_;
  std::vector<PointLanes> centres_;
  std::vector<NearPair> near_;
};

/// The states are valid, here and below.
StateDistance measure_state(const CheckerData& checker, const double* state, double cutoff);

/// Checks the motions from each of `starts` to its like in `ends`.
void prove_motions(const CheckerData& checker, const double* starts, const double* ends, const MotionOptions& options,
                   std::span<MotionCheck> answers);

}  // namespace impinge::detail::robotics
