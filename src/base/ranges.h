#pragma once

#include <cmath>
#include <initializer_list>
#include <string>

#include "base/tolerances.h"
#include "impinge/base/result.h"

namespace impinge::detail {

enum class Allowed { any, not_negative, positive, share };

struct NamedNumber {
  const char* name;
  double value;
  Allowed allowed;
};

/// Names the first number that is out of its range. It allocates only then.
inline Result<> validate_ranges(std::initializer_list<NamedNumber> numbers) {
  for (const auto& [name, value, allowed] : numbers) {
    const char* fault = nullptr;
    if (!(std::abs(value) <= tolerance::largest_length)) {
      fault = ": must be finite and within 1e30";
    } else if (allowed == Allowed::positive && value < 1e-30) {
      fault = ": must be positive (at least 1e-30)";
    } else if (allowed == Allowed::not_negative && value < 0) {
      fault = ": must not be negative";
    } else if (allowed == Allowed::share && (value < 0 || value > 1)) {
      fault = ": must be from 0 to 1";
    }
    if (fault != nullptr) return Error{std::string(name) + fault};
  }
  return {};
}

}  // namespace impinge::detail
