#include "scene/json_text.h"

#include <fmt/core.h>

#include <bit>
#include <nlohmann/json.hpp>
#include <set>
#include <vector>

#include "text/characters.h"

namespace impinge {
namespace {

/// Room for a compound of 64 levels.
constexpr std::size_t max_json_depth = 256;

/// Goes through a document without building it, and keeps the first fault.
class JsonChecker : public nlohmann::json_sax<nlohmann::json> {
 public:
  explicit JsonChecker(std::string_view text) : text_(text) {}

  const std::string& fault() const { return fault_; }

  bool null() override { return true; }
  bool boolean(bool) override { return true; }
  bool number_integer(number_integer_t) override { return true; }
  bool number_unsigned(number_unsigned_t) override { return true; }
  bool number_float(number_float_t, const string_t&) override { return true; }
  bool string(string_t&) override { return true; }
  bool binary(binary_t&) override { return true; }
  bool start_object(std::size_t) override { return enter(); }
  bool start_array(std::size_t) override { return enter(); }
  bool end_object() override { return leave(); }
  bool end_array() override { return leave(); }

  bool key(string_t& name) override {
    return keys_.back().insert(name).second ||
           refuse("the key " + quoted_excerpt(name) + " occurs twice in one object");
  }

  bool parse_error(std::size_t position, const std::string&, const nlohmann::json::exception& error) override {
    // The library's message has its own code and place before the cause, and any bytes of the file after it.
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash != std::string_view::npos ? dash + 3 : cause.find("] ") + 2);
    cause = cause.substr(0, std::min(cause.find("; last read"), std::size_t{120}));
    const std::size_t offset = std::min(position > 0 ? position - 1 : 0, text_.size());
    std::string fault = fmt::format("line {}: not valid JSON: {}", line_at(text_, offset), cause);
    // Such as NaN, a comment or a word without quotes.
    if (cause == "invalid literal") fault += ' ' + quoted_excerpt(word_at(offset));
    return refuse(std::move(fault));
  }

 private:
  std::string_view word_at(std::size_t offset) const {
    constexpr std::string_view separators = " \t\r\n,:[]{}";
    const std::size_t start = offset == 0 ? 0 : text_.find_last_of(separators, offset - 1) + 1;
    return text_.substr(start, text_.find_first_of(separators, start) - start);
  }
  bool refuse(std::string fault) {
    fault_ = std::move(fault);
    return false;
  }
  bool enter() {
    keys_.emplace_back();
    return keys_.size() <= max_json_depth || refuse(fmt::format("nested more than {} deep", max_json_depth));
  }
  bool leave() {
    keys_.pop_back();
    return true;
  }

  std::string_view text_;
  std::vector<std::set<std::string>> keys_;
  std::string fault_;
};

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

template <typename Json>
std::uint64_t hash_value(const Json& value, std::string_view skipped) {
  // A double would lose the last digits of such a number.
  const std::uint64_t whole = value.is_number_unsigned() ? value.template get<std::uint64_t>() : 0;
  if (whole != 0 && whole >> std::countr_zero(whole) >> 53 != 0) return mix_in(7, whole);
  // Adding zero drops the sign of a zero, as some JSON tools do.
  if (value.is_number()) return mix_in(2, std::bit_cast<std::uint64_t>(value.template get<double>() + 0.0));
  if (value.is_string()) return hash_text(value.template get_ref<const std::string&>());
  if (value.is_boolean()) return mix_in(3, value.template get<bool>() ? 1 : 0);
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

Result<> parse_strictly(std::string_view text, nlohmann::json& document) {
  JsonChecker checker(text);
  if (!nlohmann::json::sax_parse(text, &checker)) return Error{checker.fault()};
  document = nlohmann::json::parse(text, nullptr, false);
  return {};
}

std::string to_lines(const nlohmann::ordered_json& document) {
  std::string text;
  append_lines(text, document, "", true);
  return text + '\n';
}

std::string digest_of(const nlohmann::json& value, std::string_view skipped) {
  return fmt::format("{:016x}", hash_value(value, skipped));
}

std::string digest_of(const nlohmann::ordered_json& value, std::string_view skipped) {
  return fmt::format("{:016x}", hash_value(value, skipped));
}

}  // namespace impinge
