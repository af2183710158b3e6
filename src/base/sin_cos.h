#pragma once

#include <array>
#include <cmath>
#include <numbers>

namespace impinge::detail {

struct SinCos {
  double sin = 0;
  double cos = 1;
};

/// Of each term of the two series to the one before, but for the sign and the square of the angle.
inline constexpr std::array<double, 17> taylor_ratios = [] {
  std::array<double, 17> ratios{};
  for (int n = 1; n <= 16; ++n) ratios[n] = 1.0 / (n * (n + 1));
  return ratios;
}();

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
  for (int n = std::abs(x) < 0.04 ? 8 : 16; n > 0; n -= 2) {
    sine = 1 - sine * (x * x * taylor_ratios[n]);
    cosine = 1 - cosine * (x * x * taylor_ratios[n - 1]);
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

/// Like `std::tan` it is finite at a right angle, which no double quite is.
inline double tangent_of(double radians) {
  const SinCos both = sin_cos(radians);
  return both.cos == 0 ? std::copysign(0x1p54, radians) : both.sin / both.cos;
}

}  // namespace impinge::detail
