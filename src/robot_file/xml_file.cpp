#include "robot_file/xml_file.h"

#include <algorithm>

#include "files/files.h"
#include "text/phrases.h"

namespace impinge::detail::robot_file {
namespace {

constexpr const char* xacro_advice = "this is a xacro file; expand it first, with `xacro FILE -o OUT`";

std::string tag_of(pugi::xml_node node) { return "<" + shortened(node.name(), 40) + ">"; }

}  // namespace

XmlFile::XmlFile(const std::filesystem::path& path, std::string_view root_name, const std::string& format)
    : path_(path) {
  bytes_ = value_or_throw(read_file(path));
  const pugi::xml_parse_result parsed = document_.load_buffer(bytes_.data(), bytes_.size());
  if (parsed.status == pugi::status_no_document_element) throw Failure(in_file(path, {"this is not " + format}));
  if (!parsed) {
    const std::size_t line = line_at(bytes_, std::min(static_cast<std::size_t>(parsed.offset), bytes_.size()));
    throw Failure(
        in_file(path, {"line " + std::to_string(line) + ": the XML is damaged: " + lower_ascii(parsed.description())}));
  }
  const auto is_macro = [](pugi::xml_node node) { return std::string_view(node.name()).starts_with("xacro:"); };
  if (const pugi::xml_node macro = document_.find_node(is_macro)) fail(macro, {xacro_advice, ErrorCode::unsupported});
  if (root().name() != root_name) fail(root(), {"this is not " + format + ": it begins with " + tag_of(root())});
}

std::string XmlFile::placed(pugi::xml_node node, const std::string& cause) const {
  const auto offset = static_cast<std::size_t>(std::max<std::ptrdiff_t>(node.offset_debug(), 0));
  const std::size_t line = line_at(bytes_, std::min(offset, bytes_.size()));
  return in_file(path_, {"line " + std::to_string(line) + ": " + cause}).message;
}

void XmlFile::fail(pugi::xml_node node, const Error& error) const {
  throw Failure({placed(node, error.message), error.code});
}

pugi::xml_node XmlFile::child(pugi::xml_node node, const char* name) const {
  if (!node.child(name)) fail(node, {tag_of(node) + " has no <" + name + ">"});
  return node.child(name);
}

std::string XmlFile::text(pugi::xml_node node, const char* name) const {
  const std::string_view value = trimmed(node.attribute(name).value());
  if (value.empty()) fail(node, {tag_of(node) + " has no " + in_quotes(name)});
  if (value.find("${") != std::string_view::npos || value.find("$(") != std::string_view::npos) {
    fail(node, {quoted_excerpt(value) + ": " + xacro_advice, ErrorCode::unsupported});
  }
  return without_controls(value);
}

std::vector<double> XmlFile::numbers(pugi::xml_node node, const char* name, std::size_t count) const {
  const std::string all = text(node, name);
  std::vector<double> values;
  bool is_sound = true;
  for (std::string_view rest = all; is_sound && !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find_first_of(" \t\r\n"));
    const std::optional<double> value = parse_finite(word);
    values.push_back(value.value_or(0));
    is_sound = value && values.size() <= count;
    rest = trimmed(rest.substr(word.size()));
  }
  if (is_sound && values.size() == count) return values;
  fail(node, {in_quotes(name) + " of " + tag_of(node) + " must be " + counted(count, "number") + ", not " +
              quoted_excerpt(all)});
}

double XmlFile::number(pugi::xml_node node, const char* name, std::optional<double> fallback) const {
  return fallback && !node.attribute(name) ? *fallback : numbers(node, name, 1)[0];
}

Vec3 XmlFile::triple(pugi::xml_node node, const char* name, std::optional<Vec3> fallback) const {
  if (fallback && !node.attribute(name)) return *fallback;
  const std::vector<double> values = numbers(node, name, 3);
  return {values[0], values[1], values[2]};
}

}  // namespace impinge::detail::robot_file
