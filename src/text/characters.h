#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace impinge {

constexpr char lower_ascii(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
std::string lower_ascii(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

/// The length of the UTF-8 sequence that `bytes` starts with, or 0 if it starts with none. It must not be empty.
std::size_t utf8_length(std::string_view bytes);

/// Adds one character as UTF-8; U+FFFD stands for a code that is no character.
void append_utf8(std::string& text, char32_t code);

/// `bytes` as valid UTF-8. A byte that is not part of a UTF-8 sequence is read as Windows-1252, a superset of Latin-1.
std::string repair_utf8(std::string_view bytes);

/// Drops a byte-order mark and turns UTF-16 into UTF-8. Other bytes stay as they are.
std::string without_byte_order_mark(std::string bytes);

/// A whole file's text as valid UTF-8, whatever an editor saved it as: both of the above.
std::string to_utf8(std::string bytes);

/// The line, from 1, that the byte at `offset` is on. LF, CR LF and CR all end a line.
std::size_t line_at(std::string_view text, std::size_t offset);

/// The start of `text` in quotes, safe to print in a message of one line.
std::string quoted_excerpt(std::string_view text);

/// `text` as a JSON string, with its quotes.
std::string json_string(std::string_view text);

/// All of `text` as a decimal number, which may have a plus sign. Empty if it is not one, or is not finite.
std::optional<double> parse_finite(std::string_view text);

}  // namespace impinge
