#include "dynamics/solver/tumbling.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/rotation_vector.h"

namespace impinge::detail {
namespace {

// A turn is followed in stretches of so many radians. One of more than all those is cut short.
constexpr double longest_stretch = 0.25;
constexpr int most_stretches = 256;

/// In radians a step. Where a body ends that precesses faster tells too little of the space that it has swept.
constexpr double fastest_precession = 3;

constexpr int most_newton_steps = 8;

Mat3 columns_crossed(const Vec3& v, const Mat3& m) { return {cross(v, m.x), cross(v, m.y), cross(v, m.z)}; }

/// The implicit midpoint rule on Euler's equations, by Newton's method: the spin halfway through `time`.
Vec3 midway_spin(const Mat3& inertia, const Vec3& spin, double time) {
  Vec3 middle = spin;
  for (int step = 0; step < 2; ++step) {
    const Vec3 momentum = inertia * middle;
    const Mat3 slope = inertia + (columns_crossed(middle, inertia) - columns_crossed(momentum, {})) * (time / 2);
    middle -= inverse(slope) * (inertia * (middle - spin) + cross(middle, momentum) * (time / 2));
  }
  return middle;
}

}  // namespace

Vec3 tumbled_turn(const BodyMass& mass, const Vec3& turn) {
  const Mat3 inertia = mass.inertia * (2 / (mass.inertia.x.x + mass.inertia.y.y + mass.inertia.z.z));
  const Vec3 momentum = inertia * turn;
  // No moment is now over 1. Any turn about the momentum keeps it, and the energy too.
  if (!(length(momentum) < fastest_precession)) return momentum * (dot(turn, momentum) / length_squared(momentum));

  // With Cayley's rotation, the midpoint rule keeps the energy and the momentum exactly (Lewis and Simo, "Conserving
  // Algorithms for the Dynamics of Hamiltonian Systems on Lie Groups", 1994).
  Quat turned;
  Vec3 spin = turn;
  double left = 1;
  for (int stretch = 0; stretch < most_stretches && left > 0; ++stretch) {
    const double share = std::min(left, longest_stretch / length(spin));
    left -= share;
    // Cayley's rotation falls short of its angle by a twelfth of the square.
    const double time = share * (1 + length_squared(spin * share) / 12);
    const Vec3 middle = midway_spin(inertia, spin, time);
    const Vec3 half = middle * (time / 2);
    turned = turned * Quat{half.x, half.y, half.z, 1};
    spin = middle + middle - spin;
  }
  // Of the ways there, which differ by whole turns, the one that moves its mass most like the true one.
  const Vec3 shortest = rotation_vector(normalized(turned));
  const Vec3 axis = normalized(shortest, normalized(momentum));
  const double wanted = dot(axis, momentum) / dot(axis, inertia * axis);
  constexpr double whole_turn = 2 * std::numbers::pi;
  return shortest + axis * (whole_turn * std::round((wanted - length(shortest)) / whole_turn));
}

Vec3 precession_of(const BodyMass& mass, const Vec3& turn) {
  const auto [less, more] = std::minmax(mass.inertia.x.x, mass.inertia.y.y);
  return mass.inertia * turn / std::clamp(mass.inertia.z.z, less, more);
}

Vec3 spin_after_turn(const BodyMass& mass, const Vec3& spin, const Quat& from, const Quat& to) {
  const Vec3 before = rotate(inverse(from), spin);
  const double unit = 1 / (mass.inertia.x.x + mass.inertia.y.y + mass.inertia.z.z);
  const Mat3 inertia = mass.inertia * unit;
  const double energy = dot(before, inertia * before);
  if (!(energy > 0)) return spin;
  const Vec3 momentum = rotate(inverse(to) * from, inertia * before);
  // The nearest point of the energy's ellipsoid has (inertia + damping) spin = momentum. That is the secular equation
  // of a trust region, on which Newton's method is quick (Moré and Sorensen, "Computing a Trust Region Step", 1983).
  Vec3 after;
  double ratio = 1;
  double damping = 0;
  for (int step = 0; step < most_newton_steps; ++step) {
    const Mat3 give = inverse(inertia + Mat3{} * damping);
    after = give * momentum;
    const double found = dot(after, inertia * after);
    ratio = std::sqrt(found / energy);
    if (std::abs(ratio - 1) < 1e-6) break;
    const double change = (ratio - 1) * found / dot(inertia * after, give * after);
    // The least moment with the damping must stay above zero, and the inverse of this trace is no more than that.
    damping += std::max(change, -0.9 / (give.x.x + give.y.y + give.z.z));
  }
  return rotate(to, after / ratio);
}

}  // namespace impinge::detail
