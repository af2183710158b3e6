#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "text/characters.h"

// Small things for messages and reports that people read.
namespace impinge::detail {

/// How many characters `text` has.
std::size_t character_count(std::string_view text);

/// At most `width` characters of `text`, ending in "…" if it was cut.
std::string cut_to(std::string_view text, std::size_t width);

/// `text` with U+FFFD for what XML cannot hold: bad UTF-8, and control characters other than tabs and line ends.
std::string without_controls(std::string_view text);

/// Without the white space at its ends.
std::string_view trimmed(std::string_view text);

/// Fails if `text` has lost a character because its file is not UTF-8. It is for what must match exactly: a selector
/// would miss its elements, and a rule's name its decisions.
Result<> check_no_character_lost(std::string_view text);

/// Whether `text` is 22 characters of IFC's alphabet for ids.
bool is_global_id(std::string_view text);

/// "a, b or c".
std::string one_of(const std::vector<std::string>& words);

/// "1200", "40.5" or "0.25", with no more decimals than matter to a reader.
std::string rounded(double number);

/// The same for a lower and an upper bound, which rounding must leave true.
std::string rounded_down(double number);
std::string rounded_up(double number);

}  // namespace impinge::detail
