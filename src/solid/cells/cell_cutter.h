#pragma once

#include <span>
#include <vector>

#include "solid/cells/cell.h"

namespace impinge::detail {

/// Cuts cells by planes and by each other. It keeps its working memory between calls, so use one for a whole job.
class CellCutter {
 public:
  /// A vertex within `rounding` of a plane is on it. A part that would stand no more than `film` proud of a cutting
  /// plane is not worth a cell of its own.
  CellCutter(double rounding, double film) : rounding_(rounding), film_(std::max(film, rounding)) {}

  /// Writes the part of `cell` behind `plane` to `back`, which may come out empty.
  void clip(const Cell& cell, const Plane& plane, Cell& back);

  /// The part of `cell` behind all `planes`, each moved forward by `margin`. It lasts until the next call.
  const Cell& intersect(const Cell& cell, std::span<const Plane> planes, double margin = 0);

  /// Whether a face of either shows that they share no more than a film.
  bool are_parted(const Cell& cell, const Cell& cutter) const {
    return !cell.flat && (is_cleared_by_a_face(cutter, cell, film_) || is_cleared_by_a_face(cell, cutter, film_));
  }

  /// Appends what is left of `cell` outside `cutter` to `rest`. If they share no more than a film, it appends nothing
  /// and returns false.
  bool subtract(const Cell& cell, const Cell& cutter, std::vector<Cell>& rest);

  /// Takes `cutter` out of each of `cells`, and returns whether any changed.
  bool subtract_from_all(std::vector<Cell>& cells, const Cell& cutter);

 private:
  struct FaceState {
    Cell::Index index;
    Cell::Index leaves_at;
    Cell::Index returns_at;
    Cell::Index kept;  ///< 1 or 0
  };

  void cut(const Cell& cell, const Plane& plane, Cell& back);
  bool misses(const Cell& cell, const Range& heights) const;

  double rounding_;
  double film_;
  std::vector<double> heights_;
  std::vector<Cell::Index> vertex_index_;
  std::vector<FaceState> face_states_;
  std::vector<Plane> pending_;
  std::vector<Range> ranges_;
  Cell draft_;
  Cell current_;
  Cell next_;
};

}  // namespace impinge::detail
