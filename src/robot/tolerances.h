#pragma once

namespace impinge::detail::robotics {

/// The largest value of a variable. An angle of this size still has its sine to 1e-10.
inline constexpr double largest_variable = 1e6;

/// What rounding can do to a gap, as a share of the largest coordinate: it covers a chain of thousands of frames,
/// angles of a million radians, and the corners that Qhull merges into a face.
inline constexpr double kinematic_rounding = 1e-9;

/// The metres by which a bounding ball is widened, to cover the same for a robot that slides 1,000 km.
inline constexpr double ball_rounding = 1e-6;

/// A motion has hit once a pair is within these metres of the clearance.
inline constexpr double motion_touch = 1e-5;

/// So has one that creeps along this near to it, for more than `creeping_steps` steps. The gap to a point
/// cloud may be a bound, 70% of the true one, and that must still be under 0.1 mm.
inline constexpr double motion_graze = 6e-5;
inline constexpr int creeping_steps = 256;

}  // namespace impinge::detail::robotics
