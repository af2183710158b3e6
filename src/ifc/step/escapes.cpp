#include "ifc/step/escapes.h"

#include <iconv.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <iterator>
#include <optional>

namespace impinge::detail::spf {
namespace {

std::optional<char32_t> hexadecimal(std::string_view text, std::size_t digits) {
  std::uint32_t code = 0;
  if (text.size() < digits ||
      std::from_chars(text.data(), text.data() + digits, code, 16).ptr != text.data() + digits) {
    return std::nullopt;
  }
  return code;
}

void append_utf8(std::string& text, char32_t code) {
  const bool is_character = code <= 0x10FFFF && (code < 0xD800 || code >= 0xE000);
  utf8::append(is_character ? code : U'\uFFFD', std::back_inserter(text));
}

/// The standard allows only ASCII, but exporters write both UTF-8 and Latin-1.
std::string with_latin1_converted(std::string_view raw) {
  std::string text;
  for (auto at = raw.begin(); at != raw.end();) {
    const auto stop = utf8::find_invalid(at, raw.end());
    text.append(at, stop);
    at = stop;
    if (at != raw.end()) append_utf8(text, static_cast<unsigned char>(*at++));
  }
  return text;
}

/// Adds a character from the upper half of ISO 8859-`part`.
void append_from_code_page(std::string& text, int part, unsigned char byte) {
  if (part != 1) {
    iconv_t converter = iconv_open("UTF-8", ("ISO-8859-" + std::to_string(part)).c_str());
    if (reinterpret_cast<std::intptr_t>(converter) != -1) {
      std::array<char, 4> converted{};
      char* in = reinterpret_cast<char*>(&byte);
      char* out = converted.data();
      std::size_t in_left = 1;
      std::size_t out_left = converted.size();
      iconv(converter, &in, &in_left, &out, &out_left);
      iconv_close(converter);
      text.append(converted.data(), out);
      if (in_left == 0) return;
    }
  }
  append_utf8(text, byte);
}

/// Adds the run after `\X2\` or `\X4\`, and returns its length with the closing `\X0\`.
std::size_t append_code_run(std::string& text, std::string_view run, std::size_t digits) {
  std::size_t at = 0;
  while (const std::optional<char32_t> code = hexadecimal(run.substr(at), digits)) {
    at += digits;
    const std::optional<char32_t> low = hexadecimal(run.substr(at), digits);
    if ((*code & ~0x3FFU) == 0xD800 && low && (*low & ~0x3FFU) == 0xDC00) {
      const std::array surrogates{static_cast<char16_t>(*code), static_cast<char16_t>(*low)};
      utf8::utf16to8(surrogates.begin(), surrogates.end(), std::back_inserter(text));
      at += digits;
    } else {
      append_utf8(text, *code);
    }
  }
  return run.substr(at).starts_with("\\X0\\") ? at + 4 : at;
}

/// Adds what the backslash at the start of `rest` stands for, and returns the length of the escape.
std::size_t append_escape(std::string& text, std::string_view rest, int& code_page) {
  if (rest.starts_with("\\X2\\") && hexadecimal(rest.substr(4), 4)) return 4 + append_code_run(text, rest.substr(4), 4);
  if (rest.starts_with("\\X4\\") && hexadecimal(rest.substr(4), 8)) return 4 + append_code_run(text, rest.substr(4), 8);
  if (const auto code = rest.starts_with("\\X\\") ? hexadecimal(rest.substr(3), 2) : std::nullopt) {
    append_utf8(text, *code);
    return 5;
  }
  if (rest.size() > 3 && rest.starts_with("\\S\\") && rest[3] >= ' ' && rest[3] <= '~') {
    append_from_code_page(text, code_page, static_cast<unsigned char>(rest[3] + 0x80));
    return rest[3] == '\'' ? 5 : 4;
  }
  if (rest.size() > 3 && rest[1] == 'P' && rest[2] >= 'A' && rest[2] <= 'I' && rest[3] == '\\') {
    code_page = rest[2] - 'A' + 1;
    return 4;
  }
  text += '\\';
  return rest.starts_with("\\\\") ? 2 : 1;
}

}  // namespace

std::string resolve_escapes(std::string_view written) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '\\' && c != '\''; };
  if (std::all_of(written.begin(), written.end(), is_plain)) return std::string(written);

  std::string raw(written);
  std::erase_if(raw, [](char c) { return c == '\n' || c == '\r'; });
  raw = with_latin1_converted(raw);

  std::string text;
  int code_page = 1;
  for (std::size_t at = 0; at < raw.size();) {
    if (raw[at] == '\\') {
      at += append_escape(text, std::string_view(raw).substr(at), code_page);
    } else {
      text += raw[at];
      at += raw[at] == '\'' ? 2 : 1;
    }
  }
  std::erase(text, '\0');
  return text;
}

}  // namespace impinge::detail::spf
