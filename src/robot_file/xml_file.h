#pragma once

#include <pugixml.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/failure.h"
#include "impinge/base/result.h"
#include "impinge/base/vec3.h"

namespace impinge::detail::robot_file {

template <typename T>
T value_or_throw(Result<T> result) {
  if (!result) throw Failure(result.error());
  return *std::move(result);
}

/// A parsed XML file that can say on which line an element is. Whatever fails throws `Failure`.
class XmlFile {
 public:
  /// `root` is the name that the outermost element must have, and `format` what such a file is called.
  XmlFile(const std::filesystem::path& path, std::string_view root, const std::string& format);

  const std::filesystem::path& path() const { return path_; }
  const std::string& bytes() const { return bytes_; }
  pugi::xml_node root() const { return document_.document_element(); }

  /// `cause` after the file's name and the line of `node`.
  std::string placed(pugi::xml_node node, const std::string& cause) const;
  [[noreturn]] void fail(pugi::xml_node node, const Error& error) const;

  /// These fail if the child or attribute is missing, unless there is a fallback.
  pugi::xml_node child(pugi::xml_node node, const char* name) const;
  std::string text(pugi::xml_node node, const char* name) const;
  std::vector<double> numbers(pugi::xml_node node, const char* name, std::size_t count) const;
  double number(pugi::xml_node node, const char* name, std::optional<double> fallback = {}) const;
  Vec3 triple(pugi::xml_node node, const char* name, std::optional<Vec3> fallback = {}) const;

 private:
  std::filesystem::path path_;
  std::string bytes_;
  pugi::xml_document document_;
};

}  // namespace impinge::detail::robot_file
