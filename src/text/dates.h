#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace impinge::detail {

/// As "2026-03-01T09:30:00Z". Such texts sort as their times do.
std::string utc_text(std::chrono::sys_seconds time);

/// The present, written so.
std::string utc_now();

/// An xs:dateTime or an ISO 8601 calendar date, to the second below. A time with no offset is taken for UTC, and a date
/// with no time for its midnight. Empty if `text` is anything else, or its year in UTC is not from 1 to 9999.
std::optional<std::chrono::sys_seconds> parse_time(std::string_view text);

/// Whether `text` is a day of the calendar, written exactly as "2026-03-20" is.
bool is_date(std::string_view text);

}  // namespace impinge::detail
