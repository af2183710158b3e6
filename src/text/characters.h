#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "impinge/base/result.h"
#include "impinge/text/phrases.h"

namespace impinge::detail {

using namespace phrases;

constexpr char lower_ascii(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
std::string lower_ascii(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);

/// `bytes` with U+FFFD for whatever is not UTF-8.
std::string repair_utf8(std::string_view bytes);

std::string_view without_byte_order_mark(std::string_view bytes);

/// Fails, naming the cause, if `bytes` start as a text in UTF-16 does.
Result<> refuse_utf16(std::string_view bytes);

/// A whole file's text as valid UTF-8: all three of the above.
Result<std::string> to_utf8(std::string_view bytes);

/// The line, from 1, that the byte at `offset` is on. LF, CR LF and CR all end a line.
std::size_t line_at(std::string_view text, std::size_t offset);

/// The start of `text` in quotes, safe to print in a message of one line.
std::string quoted_excerpt(std::string_view text);

/// `text` as a JSON string, with its quotes.
std::string json_string(std::string_view text);
void append_json_string(std::string& json, std::string_view text);

/// All of `text` as a decimal number, which may have a plus sign. Empty if it is not one, or is not finite.
std::optional<double> parse_finite(std::string_view text);

}  // namespace impinge::detail
