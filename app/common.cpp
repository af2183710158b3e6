#include "common.h"

#include <cstdio>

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

}  // namespace impinge::app
