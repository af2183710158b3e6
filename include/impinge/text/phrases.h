#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

/// Words and numbers as the reports and the program write them, for other programs that show results.
namespace impinge::phrases {

/// One character of a text.
struct Utf8Character {
  char32_t code = 0;     ///< its code point
  std::size_t size = 1;  ///< in bytes
  bool valid = true;     ///< false for bytes that are not UTF-8
};

/// The first character of `text`, which must not be empty. A byte that is not UTF-8 counts as one U+FFFD.
Utf8Character first_character(std::string_view text);

/// `text` with '?' for each control character and each byte that is not UTF-8, so that a name from a file cannot
/// drive the terminal.
std::string printable(std::string_view text);

/// Printable `text` of at most `width` characters, ending in "…" if it was cut.
std::string shortened(std::string_view text, std::size_t width);

/// In quotation marks, and cut short if it would swamp a message.
std::string in_quotes(std::string_view text);

/// The last part of a path.
std::string_view file_name_of(std::string_view path);

/// `; did you mean "…"?` with the candidate nearest to `word`, or nothing if none is near.
std::string suggestion(std::string_view word, const std::vector<std::string>& candidates);

/// The parts, with `separator` between each two.
std::string joined(const std::vector<std::string>& parts, std::string_view separator);

/// "12,345".
std::string with_thousands(std::size_t number);

/// "1 clash" or "1,200 clashes". The plural is `one` with an "s", unless it is given.
std::string counted(std::size_t number, std::string_view one, std::string_view many = {});

/// A length in metres as "40 mm".
std::string millimetres(double metres);

}  // namespace impinge::phrases
