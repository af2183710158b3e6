#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "impinge/base/result.h"

namespace impinge::detail::robot_file {

/// Finds the files that a URDF names, as ROS does but with no ROS installed.
class Packages {
 public:
  Packages(const std::filesystem::path& urdf, std::vector<std::filesystem::path> folders);

  /// `address` is `package://NAME/PATH`, `file://PATH`, or a path from the URDF's folder.
  Result<std::filesystem::path> find(std::string address);

 private:
  using Index = std::multimap<std::string, std::filesystem::path>;

  /// The packages at any depth below a folder of `searched_`, by name. A walk is made only if it is needed.
  const Index& packages_below(const std::filesystem::path& folder);

  std::filesystem::path own_folder_;
  std::vector<std::filesystem::path> parents_;
  std::vector<std::filesystem::path> searched_;
  std::map<std::filesystem::path, Index> indexes_;
};

}  // namespace impinge::detail::robot_file
