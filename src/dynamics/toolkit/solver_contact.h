#pragma once

#include <array>
#include <numeric>
#include <span>
#include <vector>

#include "impinge/dynamics/solver.h"

namespace impinge::detail::toolkit {

using Numbers = std::span<const double>;

/// An empty `row` counts as zeros.
inline double row_times(Numbers row, Numbers v) { return std::inner_product(row.begin(), row.end(), v.begin(), 0.0); }

/// The least speed at which a contact must part, and how that depends on the input.
struct LeastSpeed {
  double value = 0;
  double by_speed = 0;  ///< its derivative by the speed along the normal before the solve
  double by_depth = 0;
  bool is_smooth_by_speed = true;
  bool is_smooth_by_depth = true;
};

/// A contact, with what stays the same from one iteration to the next.
struct SolverContact {
  std::array<Numbers, 3> rows;
  std::array<std::vector<double>, 3> responses;  ///< M⁻¹ Jᵀ of each row
  double normal_mobility = 0;                    ///< J M⁻¹ Jᵀ
  double slide_mobility = 0;                     ///< the same, in the tangent direction where it is greatest
  LeastSpeed least_speed;
  double friction = 0;
  std::array<double, 3> impulse{};

  /// Returns the size of the change.
  double set_impulse(std::size_t row, double value, std::span<double> velocity) {
    const double change = value - impulse[row];
    impulse[row] = value;
    for (std::size_t k = 0; k < responses[row].size(); ++k) velocity[k] += responses[row][k] * change;
    return std::abs(change);
  }
};

/// Of a converged solution, whose velocities are `solved`. Speeds within `blur` of each other count as equal.
ContactDerivatives differentiate(std::span<const SolverContact> contacts, Numbers solved, double blur);

}  // namespace impinge::detail::toolkit
