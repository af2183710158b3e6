#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "impinge/robot/robot.h"

// Robots from URDF and SRDF, and their states from CSV. It is in the library `impinge::robot_file`.
// An error names the file, the line and the cause.

namespace impinge {

/// What goes with a URDF file.
struct RobotFileOptions {
  std::filesystem::path srdf;  ///< which pairs of links are not checked; empty for none

  /// Where to look for `package://NAME/`, after the URDF's own parent folders and before `ROS_PACKAGE_PATH` and
  /// `AMENT_PREFIX_PATH`. Each is a package, or has packages below it.
  std::vector<std::filesystem::path> packages;

  RobotJointType base = RobotJointType::fixed;  ///< see `RobotDef::base`
  Pose pose;                                    ///< see `RobotDef::pose`
};

/// A robot as it was read.
struct RobotFile {
  Robot robot;                               ///< with the URDF's collision shapes; its visual ones are not read
  std::vector<std::filesystem::path> files;  ///< every file that it came from
  std::vector<std::string> warnings;         ///< what the user should hear, one line each
};

/// Reads a URDF file and its STL, OBJ, glTF and COLLADA meshes. A collision shape that cannot be read is an error.
Result<RobotFile> read_robot(const std::filesystem::path& urdf, const RobotFileOptions& options = {});

/// Reads a CSV file whose first row names every variable of `robot`, in any order. The states come one after another,
/// each in the order of `Robot::variables`.
Result<std::vector<double>> read_states(const std::filesystem::path& csv, const Robot& robot);

}  // namespace impinge
