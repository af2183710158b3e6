#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "impinge/files/paths.h"

namespace impinge::detail {

/// What all paths to one file share: its device and inode, or the path in its plainest form if there is no such file.
using FileIdentity = std::variant<std::pair<std::uint64_t, std::uint64_t>, std::string>;

/// The files to read, each once: one that was read twice would clash with itself.
class ModelPaths {
 public:
  /// Adds `path` unless its file is there already, and returns its spelling in `all`.
  std::string add(const std::filesystem::path& path);

  const std::vector<std::filesystem::path>& all() const { return paths_; }

 private:
  std::vector<std::filesystem::path> paths_;
  std::map<FileIdentity, std::size_t> places_;
};

/// A path as it stands in a file that may come from Windows.
std::filesystem::path portable_path(std::string text);

}  // namespace impinge::detail
