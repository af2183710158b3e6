#pragma once

#include <cmath>
#include <cstddef>
#include <numbers>

#include "meshing/failure.h"
#include "meshing/tolerances.h"

namespace impinge::detail::meshing {

inline constexpr double pi = std::numbers::pi;
inline constexpr double full_turn = 2 * pi;

/// How closely triangles follow a curve.
struct Fineness {
  double tolerance = 0.5e-3;  ///< the most that a chord may stray, in metres
  std::size_t min_sides = 24;

  Fineness times(double share) const { return {tolerance * share, min_sides}; }

  /// The sides of a whole circle. They only ever double, so every corner of a circle lies in line with a corner of
  /// each larger one, and a pipe never pokes through the polygon of a hole that it fits.
  std::size_t sides(double radius) const {
    // The end of an arc may stretch a side by 2%.
    const double needed = 1.02 * pi * std::sqrt(radius / (2 * tolerance));
    if (!(needed < 1e15)) refuse("a radius is too large to mesh");
    std::size_t count = min_sides;
    while (static_cast<double>(count) < needed) count *= 2;
    return count;
  }

  /// The equal steps for an arc of `angle` radians.
  std::size_t steps(double radius, double angle) const {
    const double count = std::ceil(std::abs(angle) / full_turn * static_cast<double>(sides(radius)) - 1e-6);
    limit_curve_points(count);
    return count < 1 ? 1 : static_cast<std::size_t>(count);
  }
};

}  // namespace impinge::detail::meshing
