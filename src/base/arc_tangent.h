#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

// As with `sin_cos`, these give the same bits with every processor and C library, to a few units in the last place.
namespace impinge::detail {

/// What `std::atan2` gives.
inline double arc_tangent(double y, double x) {
  constexpr double pi = std::numbers::pi;
  if (std::isnan(x) || std::isnan(y)) return x + y;
  const double low = std::min(std::abs(x), std::abs(y));
  const double high = std::max(std::abs(x), std::abs(y));
  const double slope = low == 0 ? 0 : low == high ? 1 : low / high;
  // Gregory's series needs 22 terms within a sixteenth of a turn from the axis or from the diagonal.
  const bool is_steep = slope > std::numbers::sqrt2 - 1;
  const double t = is_steep ? (slope - 1) / (slope + 1) : slope;
  double tail = 0;
  for (int n = 43; n > 1; n -= 2) tail = t * t * (1.0 / n - tail);
  double angle = (is_steep ? pi / 4 : 0) + (t - t * tail);
  if (std::abs(y) > std::abs(x)) angle = pi / 2 - angle;
  return std::copysign(std::signbit(x) ? pi - angle : angle, y);
}

/// What `std::acos` gives.
inline double arc_cosine(double x) { return arc_tangent(std::sqrt((1 - x) * (1 + x)), x); }

}  // namespace impinge::detail
