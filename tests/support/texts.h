#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "files/files.h"
#include "impinge/base/result.h"

namespace impinge::testing {

using namespace detail;

/// `text` with each `from` replaced. There must be one, or the test would be of the unchanged text.
inline std::string with_replaced(std::string text, std::string_view from, std::string_view to) {
  EXPECT_NE(text.find(from), std::string::npos) << from;
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// A file under fuzz/seeds, which the tests and the fuzzers share.
inline std::string seed_file(const std::string& name) { return *read_file(IMPINGE_SOURCE_DIR "/fuzz/seeds/" + name); }

inline ::testing::AssertionResult mentions(const std::string& message, std::string_view words) {
  if (message.find(words) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << '"' << message << "\" lacks \"" << words << '"';
}

template <typename T>
::testing::AssertionResult refused_with(const Result<T>& result, std::string_view words) {
  return result ? ::testing::AssertionFailure() << "it was accepted" : mentions(result.error().message, words);
}

}  // namespace impinge::testing
