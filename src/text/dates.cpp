#include "text/dates.h"

// The library's parser uses unset seconds if a text lacks them. `clock_reading` gives it no such text.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <date/date.h>
#pragma GCC diagnostic pop

#include <algorithm>
#include <locale>
#include <sstream>

#include "text/phrases.h"

namespace impinge::detail {
namespace {

using std::chrono::sys_seconds;

/// The parts that `text` has, if all of it is in the format.
std::optional<date::fields<std::chrono::seconds>> parts_of(std::string_view text, const char* format) {
  std::istringstream in{std::string(text)};
  in.imbue(std::locale::classic());
  date::fields<std::chrono::seconds> parts;
  if (date::from_stream(in, format, parts) && in.peek() == std::istringstream::traits_type::eof()) return parts;
  return std::nullopt;
}

/// The time since midnight, from "09:30:00", "093000", "09:30" or the like. ISO 8601 lets a day end at 24:00.
std::optional<std::chrono::seconds> clock_reading(std::string_view text) {
  std::string digits(text);
  for (const std::size_t colon : {5U, 2U}) {
    if (digits.size() > colon + 1 && digits[colon] == ':' && text[2] == ':') digits.erase(colon, 1);
  }
  const bool is_in_pairs = !digits.empty() && digits.size() <= 6 && digits.size() % 2 == 0;
  if (!is_in_pairs || digits.find_first_not_of("0123456789") != std::string::npos) return std::nullopt;
  digits.resize(6, '0');
  const auto parts = parts_of(digits, "%H%M%S");
  if (!parts) return std::nullopt;
  if (!parts->tod.in_conventional_range() && !text.starts_with("24")) return std::nullopt;
  if (parts->tod.to_duration() > std::chrono::hours(24)) return std::nullopt;
  return parts->tod.to_duration();
}

}  // namespace

std::string utc_text(sys_seconds time) { return date::format(std::locale::classic(), "%FT%TZ", time); }

std::string utc_now() { return utc_text(std::chrono::floor<std::chrono::seconds>(std::chrono::system_clock::now())); }

std::optional<sys_seconds> parse_time(std::string_view text) {
  text = trimmed(text);
  const auto take_until = [&](std::string_view ends) {
    const std::string_view taken = text.substr(0, text.find_first_of(ends));
    text.remove_prefix(taken.size());
    return taken;
  };
  const std::string_view day_text = take_until("Tt ");
  // The library would also take "26-3-1", for a day in the year 26.
  const auto day = parts_of(day_text, day_text.size() == 8 ? "%Y%m%d" : "%F");
  if (!day || !day->ymd.ok() || (day_text.size() != 8 && day_text.size() != 10)) return std::nullopt;
  sys_seconds time = date::sys_days(day->ymd);

  if (!text.empty()) {
    text.remove_prefix(1);
    const std::string_view clock_text = take_until(".,Zz+-");
    const auto clock = clock_reading(clock_text);
    if (!clock) return std::nullopt;
    time += *clock;
    if (clock_text.size() >= 6 && text.find_first_of(".,") == 0) {
      const std::size_t end = std::min(text.find_first_not_of("0123456789", 1), text.size());
      if (end == 1) return std::nullopt;
      text.remove_prefix(end);
    }
  }
  if (!text.empty() && text != "Z" && text != "z") {
    const auto offset = clock_reading(text.substr(1));
    if (!offset || text.find_first_of("+-") != 0) return std::nullopt;
    time -= text.front() == '-' ? -*offset : *offset;
  }
  const date::year year = date::year_month_day(std::chrono::floor<date::days>(time)).year();
  if (year < date::year(1) || year > date::year(9999)) return std::nullopt;
  return time;
}

bool is_date(std::string_view text) {
  const std::optional<sys_seconds> time = parse_time(text);
  return time && utc_text(*time).substr(0, 10) == text;
}

}  // namespace impinge::detail
