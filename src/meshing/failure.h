#pragma once

#include <cstddef>
#include <string>
#include <utility>

#include "base/failure.h"

namespace impinge::detail::meshing {

/// A detailed pump has 200,000.
inline constexpr std::size_t max_triangles = 5'000'000;

/// The points on one curve, or the pieces in it. A railway of 100 km needs 100,000.
inline constexpr std::size_t max_curve_points = 1'000'000;

[[noreturn]] inline void fail(std::string cause) { throw Failure({std::move(cause), ErrorCode::bad_input}); }

/// For a shape that is certain to take up no room.
[[noreturn]] inline void fail_for_no_size(std::string cause) {
  throw Failure({std::move(cause)}, Failure::Kind::no_size);
}

/// For valid input that is past a limit.
[[noreturn]] inline void refuse(std::string cause) { throw Failure({std::move(cause), ErrorCode::unsupported}); }

/// Counts are doubles here, so that an absurd one cannot wrap round.
inline void limit_triangles(double count) {
  if (!(count <= max_triangles)) refuse("it needs more than " + std::to_string(max_triangles) + " triangles");
}

inline void limit_curve_points(double count) {
  if (!(count <= max_curve_points)) refuse("a curve needs more than " + std::to_string(max_curve_points) + " points");
}

}  // namespace impinge::detail::meshing
