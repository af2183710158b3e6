#include "rules/model_paths.h"

#include <sys/stat.h>

#include <algorithm>

namespace impinge::detail {
namespace {

FileIdentity identity_of(const std::filesystem::path& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return path.lexically_normal().string();
  return std::pair<std::uint64_t, std::uint64_t>(status.st_dev, status.st_ino);
}

}  // namespace

std::string ModelPaths::add(const std::filesystem::path& path) {
  const auto [place, is_new] = places_.try_emplace(identity_of(path), paths_.size());
  if (is_new) paths_.push_back(path);
  return paths_[place->second].string();
}

std::filesystem::path portable_path(std::string text) {
  std::replace(text.begin(), text.end(), '\\', '/');
  return text;
}

}  // namespace impinge::detail
