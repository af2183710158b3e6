#pragma once

#include <toml++/toml.h>

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/failure.h"
#include "impinge/clash/names.h"

// Typed access to parsed TOML. Each function throws a `Failure` that names the line.
namespace impinge::detail::toml_input {

[[noreturn]] void refuse(const toml::node& node, const std::string& cause);

/// The table that `node` must be. Any key but those `known` is refused, with the one that may have been meant.
const toml::table& table_of(const toml::node& node, std::string_view what,
                            std::initializer_list<std::string_view> known);

/// The items of an array, or else the one value, or nothing if `node` is null.
std::vector<const toml::node*> one_or_more(const toml::node* node);

std::string text_of(const toml::node& node, std::string_view what);
std::optional<std::string> text_at(const toml::table& table, std::string_view key);
std::optional<bool> flag_at(const toml::table& table, std::string_view key);

/// In metres, from a text with a unit.
double length_of(const toml::node& node, std::string_view what, bool is_signed = false);
std::optional<double> length_at(const toml::table& table, std::string_view key);

template <typename Enum>
Enum word_of(const toml::node& node, std::string_view what) {
  const Result<Enum> named = from_name<Enum>(text_of(node, what));
  if (!named) refuse(node, std::string(what) + ": " + named.error().message);
  return *named;
}

template <typename Enum>
std::optional<Enum> word_at(const toml::table& table, std::string_view key) {
  return table.contains(key) ? std::optional(word_of<Enum>(*table.get(key), key)) : std::nullopt;
}

}  // namespace impinge::detail::toml_input
