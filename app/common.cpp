#include "common.h"

#include <cstdio>

#include "text/phrases.h"

namespace impinge::app {

int fail(std::string_view message) {
  std::fflush(stdout);
  std::fprintf(stderr, "impinge: %s\n", printable(message).c_str());
  return exit_bad_input;
}

void warn(std::string_view message) {
  std::fflush(stdout);
  std::fprintf(stderr, "warning: %s\n", printable(message).c_str());
}

void print(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const Utf8Character next = first_character(text);
    const char32_t code = next.code;
    const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    const bool reorders = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    if (code == '\n' || code == '\r' || code == '\t') {
      safe += ' ';
    } else if (!next.valid || control || reorders) {
      safe += '?';
    } else {
      safe += text.substr(0, next.size);
    }
    text.remove_prefix(next.size);
  }
  return safe;
}

std::string shortened(std::string_view text, std::size_t width) { return cut_to(printable(text), width); }

}  // namespace impinge::app
