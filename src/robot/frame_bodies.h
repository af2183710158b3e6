#pragma once

#include <optional>
#include <vector>

#include "impinge/world/body.h"
#include "robot/robot_data.h"

namespace impinge::detail::robotics {

/// The body that stands for all links in one frame.
struct FrameBody {
  std::optional<std::uint32_t> link;  ///< the one nearest the root, whose frame is the body's
  BodyDef def;                        ///< its shape, mass and inertia
  bool is_guessed = false;
};

/// One for each frame. That of a frame with no shape touches nothing.
Result<std::vector<FrameBody>> frame_bodies(const RobotData& robot, double density);

/// Where `link` is in the body that holds it.
Pose pose_in_body(const RobotData& robot, std::uint32_t link);

}  // namespace impinge::detail::robotics
