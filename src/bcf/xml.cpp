#include "bcf/xml.h"

#include <algorithm>
#include <cstring>

#include "clash/review/stable_id.h"
#include "text/characters.h"
#include "text/phrases.h"

namespace impinge::detail::bcf {

Result<> parse_xml(std::string_view bytes, pugi::xml_document& document) {
  const pugi::xml_parse_result parsed = document.load_buffer(bytes.data(), bytes.size());
  if (!parsed) {
    const std::size_t line = line_at(bytes, std::min(static_cast<std::size_t>(parsed.offset), bytes.size()));
    return Error{"line " + std::to_string(line) + ": the XML is damaged: " + lower_ascii(parsed.description())};
  }
  document.find_node([](pugi::xml_node node) {
    if (const char* colon = std::strchr(node.name(), ':')) node.set_name(std::string(colon + 1).c_str());
    return false;
  });
  return {};
}

std::string text_of(pugi::xml_node node) {
  std::string text;
  for (const pugi::xml_node piece : node.children()) text += piece.value();
  return without_controls(trimmed(text));
}

std::string text_of(pugi::xml_attribute attribute) { return without_controls(trimmed(attribute.value())); }

std::vector<pugi::xml_node> items_of(pugi::xml_node parent, const char* list, const char* item) {
  std::vector<pugi::xml_node> items;
  for (const pugi::xml_node child : parent.children()) {
    const std::string_view name = child.name();
    if (name == list && child.child(item)) {
      for (const pugi::xml_node inner : child.children(item)) items.push_back(inner);
    } else if ((name == list || name == item) && (child.first_child() || child.first_attribute())) {
      items.push_back(child);
    }
  }
  return items;
}

std::string as_guid(std::string_view text) {
  std::string digits = lower_ascii(text);
  std::erase_if(digits, [](char c) { return c == '-' || c == '{' || c == '}' || c == ' '; });
  if (digits.size() != 32 || digits.find_first_not_of("0123456789abcdef") != std::string::npos) {
    return stable_guid("foreign", text);
  }
  for (const std::size_t place : {20, 16, 12, 8}) digits.insert(place, 1, '-');
  return digits;
}

std::string plain_file_name(std::string_view path) {
  std::string name = without_controls(path.substr(path.find_last_of("/\\") + 1));
  std::ranges::replace_if(
      name, [](char c) { return std::string_view("<>:\"|?*\t\r\n").find(c) != std::string_view::npos; }, '_');
  name = trimmed(name);
  const std::string lower = lower_ascii(name);
  const bool is_taken = name.empty() || name[0] == '.' || lower == "markup.bcf" || lower.starts_with("snapshot.");
  return (is_taken ? "_" : "") + name + (lower.ends_with(".bcfv") ? ".xml" : "");
}

std::string xml_bytes(const pugi::xml_document& document) {
  struct Collector : pugi::xml_writer {
    std::string bytes = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
    void write(const void* data, std::size_t size) override { bytes.append(static_cast<const char*>(data), size); }
  } collector;
  document.save(collector, "  ", pugi::format_indent | pugi::format_no_declaration, pugi::encoding_utf8);
  return std::move(collector.bytes);
}

void add_text(pugi::xml_node parent, const char* name, std::string_view text) {
  if (!trimmed(text).empty()) parent.append_child(name).text().set(without_controls(text).c_str());
}

void add_attribute(pugi::xml_node node, const char* name, std::string_view text) {
  if (!trimmed(text).empty()) node.append_attribute(name) = without_controls(text).c_str();
}

pugi::xml_node add_with_guid(pugi::xml_node parent, const char* name, std::string_view guid) {
  const pugi::xml_node node = parent.append_child(name);
  add_attribute(node, "Guid", as_guid(guid));
  return node;
}

pugi::xml_node add_list(pugi::xml_node parent, const char* name, BcfVersion version) {
  return version == BcfVersion::v3_0 ? parent.append_child(name) : parent;
}

}  // namespace impinge::detail::bcf
