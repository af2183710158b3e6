#include "scene/json_text.h"

#include <fmt/core.h>

#include <bit>
#include <nlohmann/json.hpp>

namespace impinge::detail {
namespace {

void append_lines(std::string& text, const nlohmann::ordered_json& value, const std::string& indent, bool spread) {
  const bool is_list_of_objects = value.is_array() && !value.empty() && value.front().is_object();
  if (!is_list_of_objects && !(spread && value.is_object() && !value.empty())) {
    text += value.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    return;
  }
  text += is_list_of_objects ? '[' : '{';
  for (auto member = value.begin(); member != value.end(); ++member) {
    text += (member == value.begin() ? "\n " : ",\n ") + indent;
    if (!is_list_of_objects) text += '"' + member.key() + "\": ";
    append_lines(text, *member, indent + ' ', !is_list_of_objects);
  }
  text += '\n' + indent + (is_list_of_objects ? ']' : '}');
}

/// SplitMix64's finaliser.
std::uint64_t mix_in(std::uint64_t state, std::uint64_t value) {
  std::uint64_t z = (state ^ value) + 0x9e3779b97f4a7c15;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
  return z ^ (z >> 31);
}

std::uint64_t hash_text(std::string_view text) {
  std::uint64_t state = 1;
  for (const char c : text) state = mix_in(state, static_cast<unsigned char>(c));
  return state;
}

std::uint64_t hash_value(const nlohmann::ordered_json& value, std::string_view skipped) {
  // A double would lose the last digits of such a number.
  const std::uint64_t whole = value.is_number_unsigned() ? value.get<std::uint64_t>() : 0;
  if (whole != 0 && whole >> std::countr_zero(whole) >> 53 != 0) return mix_in(7, whole);
  // Adding zero drops the sign of a zero, as some JSON tools do.
  if (value.is_number()) return mix_in(2, std::bit_cast<std::uint64_t>(value.get<double>() + 0.0));
  if (value.is_string()) return hash_text(value.get_ref<const std::string&>());
  if (value.is_boolean()) return mix_in(3, value.get<bool>() ? 1 : 0);
  std::uint64_t state = value.is_array() ? 4 : value.is_object() ? 5 : 6;
  for (auto member = value.begin(); member != value.end(); ++member) {
    if (value.is_array()) {
      state = mix_in(mix_in(state, 0), hash_value(*member, {}));
    } else if (skipped.empty() || member.key() != skipped) {
      state += mix_in(mix_in(hash_text(member.key()), 0), hash_value(*member, {}));
    }
  }
  return state;
}

}  // namespace

std::string to_lines(const nlohmann::ordered_json& document) {
  std::string text;
  append_lines(text, document, "", true);
  return text + '\n';
}

std::string digest_of(const nlohmann::ordered_json& value, std::string_view skipped) {
  return fmt::format("{:016x}", hash_value(value, skipped));
}

}  // namespace impinge::detail
