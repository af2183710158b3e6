#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "text/characters.h"

// Small things for messages and reports that people read.
namespace impinge {

/// How many characters `text` has.
std::size_t character_count(std::string_view text);

/// At most `width` characters of `text`, ending in "…" if it was cut.
std::string cut_to(std::string_view text, std::size_t width);

/// `text` with U+FFFD for what XML cannot hold: bad UTF-8, and control characters other than tabs and line ends.
std::string without_controls(std::string_view text);

/// `text` with '?' for each control character and each byte that is not UTF-8, so that a name from a file cannot
/// drive the terminal.
std::string printable(std::string_view text);

/// Printable `text` of at most `width` characters, ending in "…" if it was cut.
std::string shortened(std::string_view text, std::size_t width);

std::string_view trimmed(std::string_view text);

/// In quotation marks, and cut short if it would swamp a message.
std::string in_quotes(std::string_view text);

/// Fails if `text` has lost a character because its file is not UTF-8. It is for what must match exactly: a selector
/// would miss its elements, and a rule's name its decisions.
Result<> check_no_character_lost(std::string_view text);

/// Whether `text` is 22 characters of IFC's alphabet for ids.
bool is_global_id(std::string_view text);

/// The last part of a path.
std::string_view file_name_of(std::string_view path);

/// `; did you mean "…"?` with the candidate nearest to `word`, or nothing if none is near.
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates);

std::string joined(const std::vector<std::string>& parts, std::string_view separator);

/// "a, b or c".
std::string one_of(const std::vector<std::string>& words);

/// "12,345".
std::string with_thousands(std::size_t number);

/// "1 clash" or "1,200 clashes". The plural is `one` with an "s", unless it is given.
std::string counted(std::size_t number, std::string_view one, std::string_view many = {});

/// "1200", "40.5" or "0.25", with no more decimals than matter to a reader.
std::string rounded(double number);

/// The same for a lower and an upper bound, which rounding must leave true.
std::string rounded_down(double number);
std::string rounded_up(double number);

/// A length in metres as "40 mm".
std::string millimetres(double metres);

}  // namespace impinge
