#pragma once

// What meshing takes to be equal. Lengths are in metres, since they follow from how files round their numbers.

namespace impinge::detail::meshing {

/// Computed points this close are one point. It is above the rounding of a double 5,000 km out, and far below the least
/// precision floor.
inline constexpr double coincident = 1e-8;

/// Points from a file that are this close were meant to be one: exporters round to about a micrometre.
inline constexpr double same_point = 1e-6;

/// A point this near a curve or a surface is on it. Both have been rounded, and so has the frame that places them.
inline constexpr double on_carrier = 1e-5;

/// A ring this small is a pole. Exporters put a cone's tip on its axis only to their own precision.
inline constexpr double pole_size = 2e-5;

/// Pieces of a curve whose ends are this close meet. The end of an arc is off by its radius times a rounded angle.
inline constexpr double joint_gap = 1e-4;

/// An edge's curve that is fitted by a spline closes only to within this.
inline constexpr double fitted_loop_gap = 1e-3;

/// A face's bounds may stray from its surface by this much, plus this share of their size: some exporters give a curved
/// edge as a few chords. A surface that is farther off is misplaced.
inline constexpr double stray_bound = 5e-3;
inline constexpr double stray_bound_of_size = 0.01;

/// A parameter this close to a joint, as a share of the piece, is at the joint.
inline constexpr double parameter_slack = 1e-9;

/// Tangents closer than this, in radians, make no corner: exporters round the ends of arcs about so much.
inline constexpr double least_corner = 1e-4;

/// A cavity leaves at least this much of a wall on every side. Any less is the rounding of two shells that coincide.
inline constexpr double least_wall = 1e-5;

}  // namespace impinge::detail::meshing
