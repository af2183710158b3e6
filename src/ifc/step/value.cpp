#include "ifc/step/value.h"

#include <fast_float/fast_float.h>

#include <array>
#include <cmath>

#include "ifc/step/escapes.h"
#include "text/characters.h"

namespace impinge::detail::spf {
namespace {

constexpr std::array<bool, 256> character_set(std::string_view members) {
  std::array<bool, 256> set{};
  for (const char c : members) set[static_cast<unsigned char>(c)] = true;
  return set;
}

/// The comma or bracket that follows the value at `at`.
const char* skip_value(const char* at) {
  static constexpr auto is_structure = character_set("(),'");
  for (int depth = 0;; ++at) {
    while (!is_structure[static_cast<unsigned char>(*at)]) ++at;
    if (*at == '\'') {
      do ++at;
      while (*at != '\'');
    } else if (*at == '(') {
      ++depth;
    } else if (depth == 0) {
      return at;
    } else if (*at == ')') {
      --depth;
    }
  }
}

bool starts_number(const char* at) {
  return is_digit(*at) || *at == '-' || *at == '+' || (*at == '.' && is_digit(at[1]));
}

/// Converts any number at `at`, and returns its end.
[[gnu::noinline]] const char* read_any_number(const char* at, double& value) {
  static constexpr auto in_number = character_set("0123456789.eE+-");
  if (*at == '+') ++at;
  const char* end = at;
  while (in_number[static_cast<unsigned char>(*end)]) end = skip_fraction(end + 1);
  fast_float::from_chars(at, end, value);
  return end;
}

/// Likewise, but sooner for most. If the digits and their power of ten are both exact, one division rounds correctly.
inline const char* read_number(const char* at, double& value) {
  // Signs come at random, so nothing branches on them.
  const int minus = static_cast<int>(*at == '-');
  const char* start = at + minus;
  std::uint64_t digits = 0;
  const char* end = read_digits(start, digits);
  const char* fraction = *end == '.' ? end + 1 : end;
  end = read_fraction(fraction, digits);
  if (*at == '+' || end - start > max_whole_digits || digits > std::uint64_t{1} << 53U || *end == 'E' || *end == 'e') {
    return read_any_number(at, value);
  }
  // Both are exact, so the quotient is rounded once: the fast path of Clinger, "How to Read Floating Point Numbers
  // Accurately" (1990).
  const double size = static_cast<double>(digits) / static_cast<double>(powers_of_ten[end - fraction]);
  value = size * (1 - 2 * minus);
  return end;
}

}  // namespace

const char* Value::inside_type_names(const char* at) {
  while (starts_name(*at)) at = skip_blanks(skip_blanks(skip_name(at)) + 1);
  return at;
}

ValueKind Value::kind() const {
  const char* at = content();
  if (starts_number(at)) return ValueKind::number;
  switch (*at) {
    case '#':
      return ValueKind::reference;
    case '(':
      return ValueKind::list;
    case '\'':
      return ValueKind::text;
    case '"':
      return ValueKind::binary;
    case '.':
      return ValueKind::enumeration;
    default:
      return ValueKind::null;
  }
}

TypeId Value::type() const { return starts_name(*text_) ? type_id({text_, skip_name(text_)}) : 0; }

std::optional<double> Value::number() const {
  const char* at = content();
  if (!starts_number(at)) return std::nullopt;
  double value = 0;
  read_number(at, value);
  return value;
}

std::optional<std::int64_t> Value::integer() const {
  // Most are the indices of a mesh.
  constexpr std::ptrdiff_t exact_digits = 15;
  std::uint64_t digits = 0;
  if (const char* end = read_digits(text_, digits);
      end != text_ && end - text_ <= exact_digits && (*end == ',' || *end == ')'))
    return static_cast<std::int64_t>(digits);
  const std::optional<double> value = number();
  if (!value || std::abs(*value) > 0x1p53) return std::nullopt;
  const auto whole = static_cast<std::int64_t>(*value);
  return static_cast<double>(whole) == *value ? std::optional(whole) : std::nullopt;
}

std::optional<bool> Value::boolean() const {
  if (is("T") || is("TRUE")) return true;
  if (is("F") || is("FALSE")) return false;
  return std::nullopt;
}

std::string_view Value::enumeration() const {
  const char* at = content();
  return *at == '.' && !is_digit(at[1]) ? std::string_view(at + 1, skip_name(at)) : std::string_view();
}

bool Value::is(std::string_view name) const { return equal_ignoring_case(enumeration(), name); }

std::string Value::text() const {
  const char* start = content();
  if (*start != '\'') return {};
  const char* end = ++start;
  while (*end != '\'' || end[1] == '\'') end += *end == '\'' ? 2 : 1;
  return resolve_escapes({start, end});
}

std::optional<std::size_t> Value::numbers(std::span<double> out) const {
  const char* at = content();
  if (*at != '(') return std::nullopt;
  if (*skip_blanks(at + 1) == ')') return 0;
  std::size_t count = 0;
  for (; *at != ')'; ++count) {
    if (count == out.size()) return std::nullopt;
    at = skip_blanks(at + 1);
    if (starts_number(at)) {
      at = skip_blanks(read_number(at, out[count]));
    } else if (const std::optional<double> typed = Value(file_, at).number()) {
      out[count] = *typed;
      at = skip_value(at);
    } else {
      return std::nullopt;
    }
  }
  return count;
}

Value::Iterator& Value::Iterator::operator++() {
  if (item_ == nullptr) return *this;
  const char* separator = *item_ == '#' ? skip_blanks(skip_digits(item_ + 1)) : skip_value(item_);
  item_ = *separator == ',' ? skip_blanks(separator + 1) : nullptr;
  return *this;
}

std::size_t Value::size() const {
  std::size_t count = 0;
  for (Iterator item = begin(); item != end(); ++item) ++count;
  return count;
}

}  // namespace impinge::detail::spf
