#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "query/convex/convex_pair.h"

// A robot's joints, taken apart into axes that each turn about or slide along z. Each axis carries a frame. Frame 0 is
// the robot's own pose, in which all work is done, so a robot 5,000 km from the origin is as good as one at it.

namespace impinge::detail::robotics {

using narrow::Frame;

inline Frame operator*(const Frame& outer, const Frame& inner) {
  return {outer.rotation * inner.rotation, outer.to_outer(inner.position)};
}

inline Frame relative(const Frame& a, const Frame& b) {
  return {transposed(a.rotation) * b.rotation, a.to_inner(b.position)};
}

inline Pose pose_of(const Frame& frame) { return {frame.position, Quat::from_matrix(frame.rotation)}; }

/// The axis at place 0 is a dummy, so that an axis and its frame have one number.
struct JointAxis {
  std::uint32_t parent = 0;  ///< a lower number
  Frame origin;              ///< in the parent's frame
  bool slides = false;
  std::uint32_t variable = 0;
  double multiplier = 1;
  double offset = 0;

  double value(const double* state) const { return state[variable] * multiplier + offset; }
};

inline constexpr std::size_t lanes = 4;
using LaneValues = std::array<double, lanes>;
using LaneStates = std::array<const double*, lanes>;

/// One frame in several states: the three columns of its rotation, and its position.
struct FrameLanes {
  std::array<std::array<LaneValues, 3>, 4> columns;

  Vec3 column(std::size_t i, std::size_t lane) const {
    return {columns[i][0][lane], columns[i][1][lane], columns[i][2][lane]};
  }
  Frame operator[](std::size_t lane) const {
    return {{column(0, lane), column(1, lane), column(2, lane)}, column(3, lane)};
  }
};

/// Forward kinematics, with one state in each lane and one frame for each axis.
void place_frames(std::span<const JointAxis> axes, const LaneStates& states, FrameLanes* frames);

inline void place_frames(std::span<const JointAxis> axes, const double* state, FrameLanes* frames) {
  place_frames(axes, {state, state, state, state}, frames);
}

}  // namespace impinge::detail::robotics
