#pragma once

#include <optional>
#include <vector>

#include "meshing/affine.h"
#include "meshing/curve.h"

namespace impinge::detail::meshing {

/// A stretch of a curve, run backwards if `to` is less than `from`.
struct Piece {
  CurvePtr curve;
  double from = 0;
  double to = 1;
  double span = 1;              ///< how much of a chain's parameter it takes up
  std::optional<Affine> frame;  ///< rigid; where the curve is put, if not where it is

  double parameter(double share) const { return share == 1 ? to : from + (to - from) * share; }
  Vec3 at(double share) const {
    const Vec3 point = curve->at(parameter(share));
    return frame ? (*frame)(point) : point;
  }

  /// The derivative of `at`.
  Vec3 velocity(double share, Side side) const;
};

/// All of a bounded curve.
Piece whole_piece(CurvePtr curve, bool forward = true);

/// Pieces end to end, from parameter 0. A piece that only fits the other way round is turned, and a gap is bridged by
/// a line. Fails if no piece has any span.
CurvePtr make_chain(std::vector<Piece> pieces);

/// The stretch of `curve` from one parameter to another. On a closed curve `forward` picks which way round it goes, and
/// equal ends give all of it. The new parameter starts at 0 and gains `scale` for each unit of the old.
CurvePtr make_trimmed(const CurvePtr& curve, double from, double to, bool forward, double scale = 1);

}  // namespace impinge::detail::meshing
