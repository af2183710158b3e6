#include "robot_file/packages.h"

#include <pugixml.hpp>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "text/phrases.h"

namespace impinge::detail::robot_file {
namespace {

namespace fs = std::filesystem;

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

/// A package's folder need not have its name. Empty if the folder is no package.
std::string package_name(const fs::path& folder) {
  pugi::xml_document manifest;
  if (!is_file(folder / "package.xml") || !manifest.load_file((folder / "package.xml").c_str())) return {};
  return std::string(trimmed(manifest.child("package").child_value("name")));
}

std::vector<fs::path> folders_in(const char* variable) {
  const char* value = std::getenv(variable);
  std::istringstream list(value != nullptr ? value : "");
  std::vector<fs::path> folders;
  for (std::string folder; std::getline(list, folder, ':');) {
    if (!folder.empty()) folders.emplace_back(folder);
  }
  return folders;
}

/// Where the package may be, given a folder that is it or holds it.
std::vector<fs::path> places_of(const std::string& name, const fs::path& folder) {
  std::vector<fs::path> places;
  if (folder.filename() == name || package_name(folder) == name) places.push_back(folder);
  places.insert(places.end(), {folder / name, folder / "share" / name});
  return places;
}

}  // namespace

Packages::Packages(const fs::path& urdf, std::vector<fs::path> folders)
    : own_folder_(urdf.parent_path()), searched_(std::move(folders)) {
  std::error_code ignored;
  // An installed URDF is often a link into the source tree.
  for (fs::path path : {fs::absolute(urdf, ignored).lexically_normal(), fs::weakly_canonical(urdf, ignored)}) {
    while (path.has_relative_path()) parents_.push_back(path = path.parent_path());
  }
  for (const fs::path& folder : folders_in("ROS_PACKAGE_PATH")) searched_.push_back(folder);
  for (const fs::path& prefix : folders_in("AMENT_PREFIX_PATH")) searched_.push_back(prefix / "share");
  for (fs::path& folder : searched_) folder = fs::weakly_canonical(folder, ignored);
}

const Packages::Index& Packages::packages_below(const fs::path& folder) {
  constexpr int deepest = 5;
  const auto [place, is_new] = indexes_.try_emplace(folder);
  if (!is_new) return place->second;
  std::vector<std::pair<fs::path, std::string>> found;
  std::error_code error;
  std::error_code ignored;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
  for (; !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    if (!entry->is_directory(ignored)) continue;
    const std::string name = package_name(entry->path());
    if (!name.empty()) found.emplace_back(entry->path(), name);
    if (!name.empty() || entry.depth() >= deepest || entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    }
  }
  std::ranges::sort(found);
  for (const auto& [path, name] : found) place->second.emplace(name, path);
  return place->second;
}

Result<fs::path> Packages::find(std::string address) {
  const std::string missing = "the mesh \"" + printable(address) + "\" is missing";
  std::ranges::replace(address, '\\', '/');
  if (address.starts_with("file://")) address.erase(0, 7);
  const std::size_t scheme = address.find("://");
  if (scheme == std::string::npos) {
    if (is_file(own_folder_ / address)) return own_folder_ / address;
    return Error{missing, ErrorCode::not_found};
  }
  if (!address.starts_with("package://") && !address.starts_with("model://")) {
    return Error{missing + ": only package://, file:// and plain paths are read", ErrorCode::unsupported};
  }
  const fs::path whole = fs::path(address.substr(scheme + 3)).relative_path();
  const std::string name = whole.empty() ? "" : whole.begin()->string();
  const fs::path rest = whole.lexically_relative(name);

  std::string hint = ": the package " + in_quotes(name) +
                     " is not around the URDF, nor under --packages, ROS_PACKAGE_PATH or AMENT_PREFIX_PATH";
  const auto holds_it = [&](const fs::path& package) {
    if (std::error_code ignored; fs::is_directory(package, ignored)) hint = " from " + printable(package.string());
    return is_file(package / rest);
  };
  for (const std::vector<fs::path>* folders : {&parents_, &searched_}) {
    for (const fs::path& folder : *folders) {
      for (const fs::path& package : places_of(name, folder)) {
        if (holds_it(package)) return package / rest;
      }
      if (folders == &parents_) continue;
      for (auto [next, end] = packages_below(folder).equal_range(name); next != end; ++next) {
        if (holds_it(next->second)) return next->second / rest;
      }
    }
  }
  return Error{missing + hint, ErrorCode::not_found};
}

}  // namespace impinge::detail::robot_file
