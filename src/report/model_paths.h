#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace impinge {

/// Whether two paths lead to one file, or would once it exists.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// Adds `path` to `paths` unless its file is there already, and returns its spelling in `paths`. A file that was read
/// twice would clash with itself.
std::string add_model_path(std::vector<std::filesystem::path>& paths, const std::filesystem::path& path);

/// A path as it stands in a file that may come from Windows.
std::filesystem::path portable_path(std::string text);

}  // namespace impinge
