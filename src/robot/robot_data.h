#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "impinge/robot/robot.h"
#include "robot/parts.h"

namespace impinge::detail::robotics {

/// Where a link is in the tree of frames, and what it collides with.
struct LinkData {
  std::uint32_t frame = 0;
  Frame offset;  ///< of the link in that frame

  std::optional<Shape> shape;  ///< all its shapes as one
  Pose shape_pose;             ///< in the frame
  std::span<const Part> parts;
  Ball ball;         ///< in the frame
  double reach = 0;  ///< from the frame's origin to its farthest point, or to the middle of any of its balls
};

/// The axes that a joint became, in order from its parent.
struct JointAxes {
  std::uint32_t parent_frame = 0;
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::uint32_t child = 0;  ///< a link
};

using LinkPair = std::array<std::uint32_t, 2>;

struct RobotData {
  RobotDef def;
  Pose pose;  ///< with a unit quaternion
  std::vector<RobotLink> links;
  std::vector<RobotVariable> variables;

  std::vector<JointAxis> axes;
  std::vector<JointAxes> joint_axes;  ///< of each of `def.joints`, then of each attached object, and last of the base
  std::vector<LinkData> link_data;
  std::vector<Part> parts;
  std::vector<LinkPair> self_pairs;         ///< the second has the later frame
  std::vector<std::uint32_t> moving_links;  ///< those with a shape that some joint moves
  double size = 0;                          ///< how far its shapes can be from the origin while nothing slides
};

/// Checks `data.def`, and fills in the links, the variables, the axes, and where each link is in its frame.
Result<> build_tree(RobotData& data);

/// Refuses a wrong count of numbers, and one that is out of range. `what` names them in the message.
Result<> validate_state(const RobotData& robot, std::span<const double> state, const char* what = "the state");

/// The same for states that stand one after another. Returns how many there are.
Result<std::size_t> count_states(const RobotData& robot, std::span<const double> states, const char* what = "state");

/// The velocity of the point at the origin, and the angular velocity.
struct Twist {
  Vec3 linear;
  Vec3 angular;
};

/// Calls `visit(variable, twist)` with the motion that a unit of each axis above `frame` gives it. `frames` is read in
/// lane 0.
template <typename Visit>
void for_each_twist(const RobotData& robot, std::span<const FrameLanes> frames, std::uint32_t frame, Visit visit) {
  for (; frame != 0; frame = robot.axes[frame].parent) {
    const JointAxis& axis = robot.axes[frame];
    const Vec3 along = frames[frame].column(2, 0) * axis.multiplier;
    visit(axis.variable, axis.slides ? Twist{along, {}} : Twist{cross(frames[frame].column(3, 0), along), along});
  }
}

inline std::string in_quotes(std::string_view name) { return '"' + std::string(name) + '"'; }

}  // namespace impinge::detail::robotics
