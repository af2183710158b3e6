#pragma once

#include <cmath>
#include <numbers>

namespace impinge::detail {

struct SinCos {
  double sin = 0;
  double cos = 1;
};

/// The same bits on every processor, which `std::sin` and `std::cos` do not give. The error is a few units in the last
/// place of 1, plus less than the rounding of `radians` itself.
inline SinCos sin_cos(double radians) {
  int quarter_turns = 0;
  // A remainder is exact, so every implementation agrees on it.
  const double x =
      std::abs(radians) <= std::numbers::pi / 4 ? radians : std::remquo(radians, std::numbers::pi / 2, &quarter_turns);
  // Taylor's series, from the innermost term outward.
  double sine = 1;
  double cosine = 1;
  for (int n = 16; n > 0; n -= 2) {
    sine = 1 - sine * (x * x / (n * (n + 1)));
    cosine = 1 - cosine * (x * x / (n * (n - 1)));
  }
  sine *= x;
  switch (quarter_turns & 3) {
    case 0:
      return {sine, cosine};
    case 1:
      return {cosine, -sine};
    case 2:
      return {-sine, -cosine};
    default:
      return {-cosine, sine};
  }
}

}  // namespace impinge::detail
