#pragma once

#include "impinge/base/mat3.h"

namespace impinge::detail {

/// A lower triangular C with C Cᵀ = `m`. It has a column of zeros for each axis about which the body cannot turn.
inline Mat3 cholesky(const Mat3& m) {
  if (m.x.y == 0 && m.x.z == 0 && m.y.z == 0 && std::min({m.x.x, m.y.y, m.z.z}) >= 0)
    return Mat3::diagonal({std::sqrt(m.x.x), std::sqrt(m.y.y), std::sqrt(m.z.z)});
  const auto column = [](const Vec3& rest, double pivot) { return pivot > 0 ? rest * (1 / std::sqrt(pivot)) : Vec3{}; };
  const Vec3 x = column(m.x, m.x.x);
  const Vec3 y = column({0, m.y.y - x.y * x.y, m.y.z - x.y * x.z}, m.y.y - x.y * x.y);
  const double last = m.z.z - x.z * x.z - y.z * y.z;
  return {x, y, column({0, 0, last}, last)};
}

/// The angular velocity, in its own frame, of a body that has spun freely for `dt`.
///
/// This is the implicit midpoint rule on Euler's equations, which keeps the energy and the size of the momentum. The
/// energy is kept even for a spin too fast for `dt`.
inline Vec3 spin_freely(const Mat3& inertia, const Mat3& inverse_inertia, const Vec3& spin, double dt) {
  if (inertia == Mat3::diagonal({inertia.x.x, inertia.x.x, inertia.x.x})) return spin;
  // The midpoint is then the start, to a hundred-millionth.
  if (length_squared(spin) * dt * dt < 1e-8) {
    const Vec3 after = spin + inverse_inertia * cross(inertia * spin, spin) * dt;
    return is_finite(after) ? after : spin;
  }
  const auto crossing = [](const Vec3& v) { return Mat3{{0, v.z, -v.y}, {-v.z, 0, v.x}, {v.y, -v.x, 0}}; };
  const double half = dt / 2;
  // One step of Newton's method leaves an error of the fourth order in the angle turned.
  const int steps = length_squared(spin) * dt * dt < 0.01 ? 1 : 3;
  Vec3 middle = spin;
  for (int i = 0; i < steps; ++i) {
    const Vec3 momentum = inertia * middle;
    const Mat3 slope = inertia + (crossing(middle) * inertia - crossing(momentum)) * half;
    middle -= inverse(slope) * (inertia * (middle - spin) + cross(middle, momentum) * half);
  }
  const Vec3 after = 2 * middle - spin;
  const Vec3 scaled = after * std::sqrt(dot(spin, inertia * spin) / dot(after, inertia * after));
  return is_finite(scaled) ? scaled : spin;
}

}  // namespace impinge::detail
