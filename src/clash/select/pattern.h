#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "impinge/base/result.h"

namespace impinge::detail {

/// `text` in Unicode's normal form C, in which selectors compare: an "ä" may be saved as one character or as two.
std::string composed(std::string text);

/// A regular expression in Perl's syntax, which is nearly Python's. Any thread may use it.
class Pattern {
 public:
  static Result<Pattern> compile(std::string_view expression);

  /// Whether `text` begins with a match, as with Python's `re.match`. Fails if that takes too much backtracking.
  Result<bool> matches_start(std::string_view text) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace impinge::detail
