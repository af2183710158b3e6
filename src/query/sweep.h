#pragma once

#include <optional>

#include "impinge/query/cast.h"
#include "query/pieces.h"

namespace impinge::detail::narrow {

/// A piece of a shape in motion.
struct MovingPiece {
  const Piece& piece;
  const Motion& motion;   ///< of the whole shape
  const Pose& part_pose;  ///< in the whole shape
};

struct Impact {
  double time = 0;
  Meeting meeting;  ///< in the frame of A's part
  bool converged = true;
};

struct SweepLimits {
  double from = 0;
  double to = 1;
  double arrival = 0;  ///< a gap below this is a touch, in metres

  /// If the whole shapes start out touching, their normal in the world frame: they may then slide along each other.
  std::optional<Vec3> start_normal;
};

/// When two pieces first touch between the two times, if they do.
std::optional<Impact> sweep_pieces(const MovingPiece& a, const MovingPiece& b, const SweepLimits& limits);

}  // namespace impinge::detail::narrow
