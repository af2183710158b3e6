#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "impinge/base/result.h"

namespace impinge::app {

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

/// `text` with '?' for each control character and each byte that is not UTF-8, so that a name from a file cannot
/// drive the terminal.
std::string printable(std::string_view text);

/// Printable `text` of at most `width` characters, ending in "…" if it was cut.
std::string shortened(std::string_view text, std::size_t width);

}  // namespace impinge::app
