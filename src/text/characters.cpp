#include "text/characters.h"

#include <fast_float/fast_float.h>
#include <utf8.h>

#include <algorithm>
#include <cmath>
#include <iterator>

namespace impinge {

using namespace detail;

std::string detail::lower_ascii(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = lower_ascii(c);
  return lower;
}

bool detail::equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return lower_ascii(x) == lower_ascii(y); });
}

Utf8Character phrases::first_character(std::string_view text) {
  const std::string_view start = text.substr(0, 4);
  if (utf8::find_invalid(start.begin(), start.end()) == start.begin()) return {0xFFFD, 1, false};
  auto next = start.begin();
  const char32_t code = utf8::unchecked::next(next);
  return {code, static_cast<std::size_t>(next - start.begin())};
}

std::string detail::repair_utf8(std::string_view bytes) {
  std::string text;
  text.reserve(bytes.size());
  utf8::replace_invalid(bytes.begin(), bytes.end(), std::back_inserter(text));
  return text;
}

std::string_view detail::without_byte_order_mark(std::string_view bytes) {
  return bytes.substr(utf8::starts_with_bom(bytes.begin(), bytes.end()) ? sizeof utf8::bom : 0);
}

Result<> detail::refuse_utf16(std::string_view bytes) {
  // With no byte-order mark, it shows by the zero in each of its first characters.
  const auto has_zeros_from = [&](std::size_t at) {
    return bytes.size() >= 4 && bytes[at] == 0 && bytes[at + 2] == 0 && bytes[1 - at] != 0 && bytes[3 - at] != 0;
  };
  if (!bytes.starts_with("\xFF\xFE") && !bytes.starts_with("\xFE\xFF") && !has_zeros_from(0) && !has_zeros_from(1))
    return {};
  return Error{"the text is saved as UTF-16 (\"Unicode\" on Windows); save it as UTF-8", ErrorCode::unsupported};
}

Result<std::string> detail::to_utf8(std::string_view bytes) {
  if (const Result<> usable = refuse_utf16(bytes); !usable) return usable.error();
  return repair_utf8(without_byte_order_mark(bytes));
}

std::size_t detail::line_at(std::string_view text, std::size_t offset) {
  std::size_t line = 1;
  for (std::size_t at = 0; at < std::min(offset, text.size()); ++at) {
    const bool lone_return = text[at] == '\r' && (at + 1 == text.size() || text[at + 1] != '\n');
    if (text[at] == '\n' || lone_return) ++line;
  }
  return line;
}

std::string detail::quoted_excerpt(std::string_view text) {
  constexpr std::size_t max_length = 32;
  const auto ends_line = [&](std::size_t at) { return at == text.size() || text[at] == '\r' || text[at] == '\n'; };
  std::string excerpt = "\"";
  std::size_t at = 0;
  while (at < max_length && !ends_line(at)) {
    const Utf8Character next = first_character(text.substr(at));
    // A terminal would act on a control character.
    const bool is_control = next.code < ' ' || (next.code >= 0x7F && next.code < 0xA0);
    excerpt += is_control || !next.valid ? "?" : text.substr(at, next.size);
    at += next.size;
  }
  return excerpt + (ends_line(at) ? "\"" : "...\"");
}

void detail::append_json_string(std::string& json, std::string_view text) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  json += '"';
  if (std::all_of(text.begin(), text.end(), is_plain)) {
    json += text;
  } else {
    for (const char c : repair_utf8(text)) {
      if (c == '"' || c == '\\') json += '\\';
      if (static_cast<unsigned char>(c) < ' ') {
        json += {'\\', 'u', '0', '0', c < 16 ? '0' : '1', "0123456789abcdef"[c & 15]};
      } else {
        json += c;
      }
    }
  }
  json += '"';
}

std::string detail::json_string(std::string_view text) {
  std::string json;
  append_json_string(json, text);
  return json;
}

std::optional<double> detail::parse_finite(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double value = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = fast_float::from_chars(text.data(), end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace impinge
