#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace impinge::app {

/// Prints a title after an empty line, in bold on a terminal.
void print_heading(std::string_view title);

/// Prints one line, which may hold text from a file.
void print_line(std::string_view text);

/// Prints rows under one another, indented. `layout` has a letter for each column: 'l' or 'r' for the side that it
/// keeps to, and 'w' for one that gives way when the terminal is narrow; 'L' and 'R' are left out if that is not
/// enough. So is a column with no text below the first `heading_rows`.
void print_table(std::string_view layout, std::vector<std::vector<std::string>> rows, std::size_t heading_rows = 0);

}  // namespace impinge::app
