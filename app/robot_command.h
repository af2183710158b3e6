#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "flags.h"
#include "impinge/robot/checker.h"

namespace impinge::app {

struct RobotArguments {
  std::string urdf;
  std::string srdf;
  std::vector<std::string> packages;
  std::vector<std::string> scenes;
  std::string states;
  std::string path;
  RobotJointType base = RobotJointType::fixed;
  Pose pose;
  std::optional<double> clearance;
  std::optional<double> mesh_unit;
  Alignment alignment = Alignment::automatic;
  std::string fail_on;
  std::vector<std::string> outputs;
  std::size_t threads = 0;
};

void add_robot_command(CLI::App& app, int& exit_status);

/// Returns the exit status.
int run_robot(const RobotArguments& arguments);

}  // namespace impinge::app
