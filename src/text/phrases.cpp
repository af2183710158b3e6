#include "text/phrases.h"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "text/characters.h"

namespace impinge {

using namespace detail;

namespace {

/// The edits that turn one word into the other, a swap of neighbours counting as one: the restricted
/// Damerau-Levenshtein distance, by the table of Wagner and Fischer, "The String-to-String Correction Problem" (1974).
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> older(to.size() + 1);
  std::vector<std::size_t> last(to.size() + 1);
  std::vector<std::size_t> row(to.size() + 1);
  for (std::size_t j = 0; j <= to.size(); ++j) row[j] = j;
  for (std::size_t i = 1; i <= from.size(); ++i) {
    older.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= to.size(); ++j) {
      row[j] = std::min({last[j] + 1, row[j - 1] + 1, last[j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1];
      if (swapped) row[j] = std::min(row[j], older[j - 2] + 1);
    }
  }
  return row.back();
}

int decimals_that_matter(double number) {
  const double size = std::abs(number);
  return size >= 100 ? 0 : size >= 1 ? 1 : size >= 0.1 ? 2 : 3;
}

/// `sign` is 1 to round up and -1 to round down.
std::string rounded_towards(double number, double sign) {
  const double scale = sign * std::pow(10, decimals_that_matter(number));
  // A figure that is whole but for its last bits is not pushed to the next.
  return rounded(std::ceil(number * scale - 1e-6) / scale + 0.0);
}

}  // namespace

std::size_t detail::character_count(std::string_view text) {
  std::size_t count = 0;
  for (; !text.empty(); ++count) text.remove_prefix(first_character(text).size);
  return count;
}

std::string detail::cut_to(std::string_view text, std::size_t width) {
  if (text.size() <= width || character_count(text) <= width) return std::string(text);
  std::size_t end = 0;
  for (std::size_t kept = 1; kept < width; ++kept) end += first_character(text.substr(end)).size;
  return std::string(text.substr(0, end)) + "…";
}

std::string detail::without_controls(std::string_view text) {
  std::string safe;
  safe.reserve(text.size());
  while (!text.empty()) {
    const Utf8Character next = first_character(text);
    const bool is_space = next.code == '\t' || next.code == '\n' || next.code == '\r';
    const bool allowed = next.valid && (next.code >= ' ' || is_space) && next.code != 0xfffe && next.code != 0xffff;
    safe += allowed ? text.substr(0, next.size) : "\ufffd";
    text.remove_prefix(next.size);
  }
  return safe;
}

std::string phrases::printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const Utf8Character next = first_character(text);
    const char32_t code = next.code;
    const bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    const bool reorders = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    if (code == '\n' || code == '\r' || code == '\t') {
      safe += ' ';
    } else if (!next.valid || control || reorders) {
      safe += '?';
    } else {
      safe += text.substr(0, next.size);
    }
    text.remove_prefix(next.size);
  }
  return safe;
}

std::string phrases::shortened(std::string_view text, std::size_t width) { return cut_to(printable(text), width); }

std::string_view detail::trimmed(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n\f";
  const std::size_t first = text.find_first_not_of(spaces);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(spaces) - first + 1);
}

std::string phrases::in_quotes(std::string_view text) {
  std::string line = without_controls(cut_to(text, 120));
  for (char& c : line) c = c == '\n' || c == '\r' ? ' ' : c;
  return '"' + line + '"';
}

Result<> detail::check_no_character_lost(std::string_view text) {
  if (text.find("\uFFFD") == std::string_view::npos) return {};
  return Error{in_quotes(text) + " has a character that was not saved as UTF-8; save the file as UTF-8"};
}

bool detail::is_global_id(std::string_view text) {
  constexpr std::string_view digits = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_$";
  return text.size() == 22 && text.find_first_not_of(digits) == std::string_view::npos;
}

std::string_view phrases::file_name_of(std::string_view path) { return path.substr(path.find_last_of("/\\") + 1); }

std::string phrases::suggestion(std::string_view word, const std::vector<std::string>& candidates) {
  const std::string lower = lower_ascii(word.substr(0, 100));
  const std::size_t limit = 1 + lower.size() / 4;
  const std::string* best = nullptr;
  std::size_t least = std::string::npos;
  for (const std::string& candidate : candidates) {
    const std::string other = lower_ascii(candidate);
    const std::size_t edits = edit_distance(lower, other);
    // A word cut short, such as IfcPipe, is far by its edits but plain to a reader.
    const bool begins = lower.size() >= 3 && other.starts_with(lower);
    if (edits > limit && !begins) continue;
    const std::size_t cost = begins ? std::min<std::size_t>(edits, 1) * 100 + edits : edits * 100;
    if (cost < least) {
      least = cost;
      best = &candidate;
    }
  }
  return best != nullptr ? "; did you mean " + in_quotes(*best) + "?" : "";
}

std::string phrases::joined(const std::vector<std::string>& parts, std::string_view separator) {
  std::string text;
  for (const std::string& part : parts) text.append(&part == parts.data() ? "" : separator).append(part);
  return text;
}

std::string detail::one_of(const std::vector<std::string>& words) {
  std::string list;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (i > 0) list += i + 1 == words.size() ? " or " : ", ";
    list += words[i];
  }
  return list;
}

std::string phrases::with_thousands(std::size_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string phrases::counted(std::size_t number, std::string_view one, std::string_view many) {
  std::string text = with_thousands(number) + ' ';
  text += number == 1 || many.empty() ? one : many;
  if (number != 1 && many.empty()) text += 's';
  return text;
}

std::string detail::rounded(double number) {
  char digits[400];
  std::snprintf(digits, sizeof digits, "%.*f", decimals_that_matter(number), number);
  std::string text = digits;
  // The host program may have set a locale with a decimal comma.
  std::replace(text.begin(), text.end(), ',', '.');
  if (text.find('.') != std::string::npos) {
    text.erase(text.find_last_not_of('0') + 1);
    if (text.back() == '.') text.pop_back();
  }
  return text;
}

std::string detail::rounded_down(double number) { return rounded_towards(number, -1); }
std::string detail::rounded_up(double number) { return rounded_towards(number, 1); }

std::string phrases::millimetres(double metres) { return rounded(metres * 1000) + " mm"; }

}  // namespace impinge
