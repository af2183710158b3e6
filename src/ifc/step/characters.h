#pragma once

namespace impinge::detail::spf {

constexpr bool is_digit(char c) { return static_cast<unsigned char>(c - '0') < 10; }
constexpr bool is_letter(char c) { return static_cast<unsigned char>((c | 0x20) - 'a') < 26; }
constexpr bool is_name_character(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

/// A name that starts with `!` is one that the file's writer defined.
constexpr bool starts_name(char c) { return is_letter(c) || c == '_' || c == '!'; }

template <typename Char>
constexpr Char* skip_name(Char* at) {
  do ++at;
  while (is_name_character(*at));
  return at;
}

constexpr bool is_blank(char c) { return c <= ' ' && (c == ' ' || static_cast<unsigned char>(c - '\t') < 5); }

/// The text must end in a NUL. Comments have been blanked by the time that values are read.
constexpr const char* skip_blanks(const char* at) {
  while (is_blank(*at)) ++at;
  return at;
}

}  // namespace impinge::detail::spf
