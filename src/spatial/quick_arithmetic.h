#pragma once

#include <array>
#include <cstddef>

#include "impinge/base/mat3.h"

// For queries that take so little time that a mispredicted branch, or a wait on memory, would show.

namespace impinge::detail {

inline constexpr std::array<Vec3, 3> unit_axes{Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}};

/// `std::min` chooses between two addresses, which can cost a branch.
inline double lesser(double a, double b) { return a < b ? a : b; }
inline double least_of(const Vec3& v) { return lesser(lesser(v.x, v.y), v.z); }

/// `1 / std::sqrt(x)`, with the root and the division side by side.
inline double inverse_root(double x) { return std::sqrt(x) * (1 / x); }

/// The axis of the least coordinate, the first of equals, with no branch.
inline std::size_t least_axis(const Vec3& v) {
  return static_cast<std::size_t>(lesser(v.y, v.z) < v.x) << static_cast<int>(v.z < v.y);
}

/// The same for the greatest.
inline std::size_t greatest_axis(const Vec3& v) {
  return static_cast<std::size_t>(v.x < (v.y > v.z ? v.y : v.z)) << static_cast<int>(v.y < v.z);
}

/// `v[axis]` and `m[axis]` for an axis that cannot be predicted.
inline double coordinate_of(const Vec3& v, std::size_t axis) {
  static constexpr std::array coordinates{&Vec3::x, &Vec3::y, &Vec3::z};
  return v.*coordinates[axis];
}
inline const Vec3& column_of(const Mat3& m, std::size_t axis) {
  static constexpr std::array columns{&Mat3::x, &Mat3::y, &Mat3::z};
  return m.*columns[axis];
}

/// A copy made coordinate by coordinate. Copying a vector whole, or passing its address, ties it to memory for all its
/// life, and a search then waits on stores at every step.
constexpr Vec3 unpacked(const Vec3& v) { return {v.x, v.y, v.z}; }

}  // namespace impinge::detail
