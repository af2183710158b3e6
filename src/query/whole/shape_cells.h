#pragma once

#include <map>
#include <optional>
#include <vector>

#include "query/pieces.h"
#include "solid/cells/solid.h"

namespace impinge::detail::narrow {

/// The parts of a shape that a search has come near, as convex cells in the shape's frame. A curved part, or a hull of
/// many corners, is stood in for by a polytope inside it, which grows where it is told to. It borrows the shape.
class ShapeCells {
 public:
  /// Returns whether the part is new.
  bool include(const Part& part);

  /// A convex part that is all but flat is grown by `padding`, or it could hide in the wall between two cells.
  /// The result lasts until the next change.
  const Solid& solid(double padding);

  /// Whether the last `solid` has a part that was grown, or one that is stood in for.
  bool is_padded() const { return is_padded_; }
  bool has_stand_in() const { return has_stand_in_; }

  /// The polytope in the piece, which is the piece itself unless it is stood in for.
  Convex inner(const Piece& piece) const;

  /// How much to add to the depths of a piece that is both padded and stood in for, lest it slip between two others.
  double thickening(const Piece& piece) const;

  /// Grows the stand-in to the piece's farthest point along `direction`, a unit vector in the part's frame, unless that
  /// gains no more than `least_gain`. Returns whether it grew.
  bool grow(const Piece& piece, const Vec3& direction, double least_gain);

  /// Roughly, the dot products spent on building cells.
  std::uint64_t work() const { return work_; }

 private:
  struct PartCells {
    Part part;
    std::vector<Vec3> corners;  ///< in the part's frame; none for a mesh or a height field
    bool is_stand_in = false;
    bool is_padded = false;
    std::optional<Solid> solid;  ///< empty until it is next needed
  };

  Solid build(PartCells& cells);

  static std::uint64_t key_of(const Feature& feature) { return std::uint64_t{feature.child} << 32 | feature.triangle; }

  std::map<std::uint64_t, PartCells> parts_;  ///< by `key_of`; a triangle is no part, and has none
  Solid united_;
  double padding_ = 0;
  bool is_padded_ = false;
  bool has_stand_in_ = false;
  std::uint64_t work_ = 0;
};

}  // namespace impinge::detail::narrow
