#include "rules/toml_table.h"

#include <algorithm>

#include "text/phrases.h"

namespace impinge::detail::toml_input {

void refuse(const toml::node& node, const std::string& cause) {
  throw Failure({"line " + std::to_string(node.source().begin.line) + ": " + cause});
}

const toml::table& table_of(const toml::node& node, std::string_view what,
                            std::initializer_list<std::string_view> known) {
  const std::vector<std::string> keys(known.begin(), known.end());
  const toml::table* table = node.as_table();
  if (table == nullptr) refuse(node, std::string(what) + " must be a table with " + one_of(keys));
  for (const auto& entry : *table) {
    const std::string_view key = entry.first.str();
    if (std::find(known.begin(), known.end(), key) != known.end()) continue;
    const std::string hint = suggestion(key, keys);
    refuse(entry.second, in_quotes(key) + " is no key of " + std::string(what) +
                             (hint.empty() ? ", which takes " + one_of(keys) : hint));
  }
  return *table;
}

std::vector<const toml::node*> one_or_more(const toml::node* node) {
  if (node == nullptr) return {};
  const toml::array* array = node->as_array();
  if (array == nullptr) return {node};
  std::vector<const toml::node*> items;
  for (const toml::node& item : *array) items.push_back(&item);
  return items;
}

std::string text_of(const toml::node& node, std::string_view what) {
  const toml::value<std::string>* text = node.as_string();
  if (text == nullptr) refuse(node, std::string(what) + " must be a text in quotes");
  return text->get();
}

std::optional<std::string> text_at(const toml::table& table, std::string_view key) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return std::nullopt;
  return text_of(*node, key);
}

std::optional<bool> flag_at(const toml::table& table, std::string_view key) {
  const toml::node* node = table.get(key);
  if (node == nullptr) return std::nullopt;
  if (!node->is_boolean()) refuse(*node, std::string(key) + " must be true or false, without quotes");
  return node->as_boolean()->get();
}

double length_of(const toml::node& node, std::string_view what, bool is_signed) {
  if (node.is_number()) {
    if (node.value_or(1.0) == 0) return 0;
    refuse(node, std::string(what) + R"( needs a unit and quotes, as in "2mm" or "0.05m")");
  }
  const std::string written = text_of(node, what);
  const bool is_negative = is_signed && trimmed(written).starts_with('-');
  const Result<double> metres = parse_length(is_negative ? trimmed(written).substr(1) : written);
  if (!metres) refuse(node, std::string(what) + ": " + metres.error().message);
  return is_negative ? -*metres : *metres;
}

std::optional<double> length_at(const toml::table& table, std::string_view key) {
  return table.contains(key) ? std::optional(length_of(*table.get(key), key)) : std::nullopt;
}

}  // namespace impinge::detail::toml_input
