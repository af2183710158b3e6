#pragma once

#include <span>
#include <vector>

#include "query/cells/solid_pair.h"

namespace impinge::detail {

/// The stretches of a run that are in one host, along each of the run's axes. They tell the crossing that an opening
/// is for from the host's other leg, wherever the host's cells happen to be cut.
class Crossing {
 public:
  /// One pair of cells that overlaps, and where.
  struct Piece {
    const CellPair* cells = nullptr;
    Quat turn;            ///< from the frame of `cells` to the world
    bool is_new = false;  ///< they do not overlap without the move
    std::vector<Range> stretches;
  };

  /// Borrows `axes`, which are in the world.
  explicit Crossing(std::span<const Vec3> axes) : axes_(axes) {}

  /// Adds what overlaps by more than `tolerance` when the first of `pair`, which stands at `pose`, moves by `move`.
  void add(SolidPair& pair, const Pose& pose, const Vec3& move, double tolerance);

  /// If it is over half as long again as `present`, the new piece that has the most beyond that one. Else null.
  const Piece* excess_over(const Crossing& present) const;

 private:
  /// Of the stretches along one axis and of `extra`, with what they share counted once.
  double length_along(std::size_t axis, const Range* extra = nullptr) const;

  std::span<const Vec3> axes_;
  std::vector<Piece> pieces_;
};

}  // namespace impinge::detail
