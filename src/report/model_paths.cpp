#include "report/model_paths.h"

#include <algorithm>

namespace impinge {

bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code ignored;
  return std::filesystem::equivalent(a, b, ignored) || a.lexically_normal() == b.lexically_normal();
}

std::string add_model_path(std::vector<std::filesystem::path>& paths, const std::filesystem::path& path) {
  for (const std::filesystem::path& known : paths) {
    if (is_same_file(known, path)) return known.string();
  }
  return paths.emplace_back(path).string();
}

std::filesystem::path portable_path(std::string text) {
  std::replace(text.begin(), text.end(), '\\', '/');
  return text;
}

}  // namespace impinge
