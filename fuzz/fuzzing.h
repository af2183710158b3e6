#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>

#include "impinge/base/result.h"

namespace impinge::fuzzing {

inline std::string as_text(const std::uint8_t* data, std::size_t size) { return {data, data + size}; }

/// Ends the run, so that libFuzzer saves the input.
inline void require(bool holds, const char* promise) {
  if (holds) return;
  std::fprintf(stderr, "Broken promise: %s\n", promise);
  std::abort();
}

inline void check_refusal(const Error& error) {
  require(!error.message.empty() && error.message.find('\n') == std::string::npos, "an error is one line");
}

}  // namespace impinge::fuzzing
