#pragma once

#include <array>
#include <cstdint>
#include <tuple>

#include "base/tolerances.h"
#include "impinge/world/state.h"

// What the solver's control flow depends on. Articulations that agree in it are solved side by side, in vector lanes.

namespace impinge::detail {

/// Stands for a limit that is not there. It is finite, so that lanes can compute with it.
inline constexpr double no_bound = tolerance::largest_length;

/// The coordinate that a row acts on. Lengths come before angles.
enum class Measure : std::uint8_t {
  point_x,  ///< from A's anchor to B's, along the world's axes
  point_y,
  point_z,
  rail_x,  ///< the same along the axes of A's frame
  rail_y,
  rail_z,
  length,
  sway_x,  ///< across a distance joint
  sway_y,
  tilt_x,  ///< B's turn about the axes of A's frame, where that should be none
  tilt_y,
  tilt_z,
  camber,  ///< the cosine between a wheel's axes
  turn,    ///< a hinge's angle, a ball's twist, or a wheel's spin
  steer,
  swing,
  aim_x,  ///< a ball's turn away from its aim
  aim_y,
  aim_z,
};

/// What a row does about its coordinate.
enum class Law : std::uint8_t {
  held,
  limited,
  driven,  ///< by a motor, within any limits. As two rows, the two would be singular where they meet
  sprung,
  steadied,  ///< damped, while its joint is under more tension than a sub-step can follow
};

struct RowKind {
  Measure measure = Measure::point_x;
  Law law = Law::held;

  bool is_linear() const { return measure < Measure::tilt_x; }
  bool is_bounded() const { return law == Law::limited || law == Law::driven; }
  bool is_soft() const { return law == Law::sprung || law == Law::steadied; }
  friend bool operator==(const RowKind&, const RowKind&) = default;
};

inline constexpr std::size_t most_joint_rows = std::tuple_size_v<decltype(JointState::row_forces)>;

struct JointLayout {
  std::uint32_t a = 0, b = 0;  ///< links, counted within the articulation
  std::uint32_t first_row = 0;
  JointType type = JointType::fixed;
  std::uint8_t row_count = 0;
  bool b_is_parent = false;
  bool closes_loop = false;  ///< it is not in the spanning tree
  bool can_break = false;
  std::array<RowKind, most_joint_rows> rows{};

  std::uint32_t parent() const { return b_is_parent ? b : a; }
  std::uint32_t child() const { return b_is_parent ? a : b; }
  friend bool operator==(const JointLayout&, const JointLayout&) = default;
};

/// Each end of a joint that is not dynamic is a link of its own, of infinite mass.
struct LinkLayout {
  bool is_ground = false;
  AxisLocks lock;

  friend bool operator==(const LinkLayout&, const LinkLayout&) = default;
};

/// Its type and rows, with no place in an articulation yet.
JointLayout layout_of(const JointDef& def);

/// Of the bounded row that has this measure.
JointLimits limits_of(const JointDef& def, Measure measure);

}  // namespace impinge::detail
