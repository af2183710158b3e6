#pragma once

#include <string_view>

#include "impinge/base/result.h"
#include "impinge/text/phrases.h"

namespace impinge::app {

using namespace phrases;

constexpr int exit_done = 0;
constexpr int exit_gate_failed = 1;
constexpr int exit_bad_input = 2;

/// Prints the error on standard error and returns `exit_bad_input`.
int fail(std::string_view message);
inline int fail(const Error& error) { return fail(error.message); }

/// Prints a warning on standard error.
void warn(std::string_view message);

/// Writes to standard output. `main` reports a failure to do so.
void print(std::string_view text);

}  // namespace impinge::app
