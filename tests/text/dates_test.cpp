#include "text/dates.h"

#include <gtest/gtest.h>

#include <chrono>
#include <string>

namespace impinge {

using namespace detail;

namespace {

std::string in_utc(std::string_view text) {
  const auto time = parse_time(text);
  return time ? utc_text(*time) : "refused";
}

TEST(Dates, AreWrittenInUtc) {
  EXPECT_EQ(utc_text(std::chrono::sys_seconds(std::chrono::seconds(1'000'000'000))), "2001-09-09T01:46:40Z");
  const std::string now = utc_now();
  EXPECT_EQ(in_utc(now), now);
}

TEST(Dates, EverySpellingOfOneTimeIsTheSame) {
  for (const char* text : {"2026-03-01T09:30:00Z", "2026-03-01T09:30:00", "2026-03-01T09:30:00.9999999Z",
                           "2026-03-01T11:30:00+02:00", "2026-03-01T15:00:00,25+0530", "2026-02-28T23:30:00-10",
                           "2026-03-01 09:30", "20260301T093000Z", "\n  2026-03-01t09:30:00z\n"}) {
    EXPECT_EQ(in_utc(text), "2026-03-01T09:30:00Z") << text;
  }
  EXPECT_EQ(in_utc("2026-03-01"), "2026-03-01T00:00:00Z");
  EXPECT_EQ(in_utc("2026-02-28T24:00:00Z"), "2026-03-01T00:00:00Z");
  EXPECT_EQ(in_utc("0001-01-01T00:00:00"), "0001-01-01T00:00:00Z");
}

TEST(Dates, WhatIsNoTimeIsRefused) {
  for (const char* text :
       {"", "today", "26-3-1", "26-03-01", "01/03/2026", "2026-02-29T09:30:00Z", "2026-03-01T", "2026-03-01T25:00:00Z",
        "2026-03-01T24:00:01Z", "2026-03-01T09:61:00Z", "2026-03-01T09:30:00.Z", "2026-03-01T09:30:00+",
        "2026-03-01T09:30:00Z0100", "2026-03-01T09:30:00 CET", "9999-12-31T23:00:00-05:00"}) {
    EXPECT_EQ(in_utc(text), "refused") << text;
  }
}

TEST(Dates, ADateHasOneSpelling) {
  for (const char* text : {"2026-03-20", "2028-02-29"}) EXPECT_TRUE(is_date(text)) << text;
  for (const char* text :
       {"", "2026-3-20", "20260320", "2026-02-29", "2026-13-01", " 2026-03-20", "2026-03-20T00:00"}) {
    EXPECT_FALSE(is_date(text)) << text;
  }
}

}  // namespace
}  // namespace impinge
