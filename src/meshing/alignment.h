#pragma once

#include <optional>
#include <vector>

#include "meshing/chain.h"

// The curves of roads and railways.

namespace impinge::detail::meshing {

/// How a spiral bends, by the distance s along it: a polynomial in s, plus one wave.
struct Curvature {
  std::vector<double> terms;  ///< the factor of each power of s, from 0
  double cosine = 0;          ///< the factor of cos(frequency * s)
  double sine = 0;            ///< the factor of sin(frequency * s)
  double frequency = 0;

  double at(double s) const;

  /// The angle turned since s was 0.
  double turned(double s) const;
};

/// The spiral that is at the origin of `frame` when s is `start`, and heads along its x when s is 0.
CurvePtr make_spiral(const Affine& frame, Curvature curvature, double start = 0);

/// `frame` applied to the sum of `terms[i] * t^i`.
CurvePtr make_polynomial(const Affine& frame, std::vector<Vec3> terms);

/// The piece that starts at the origin of `frame`, heading along its x, and has the shape of `curve` from one parameter
/// to the other.
Piece placed_piece(CurvePtr curve, double from, double to, double span, const Affine& frame);

/// Lifts the curve `plan` to the heights of `elevation`, whose pieces have the distance along it for x and the height
/// for y. The parameter is that distance.
CurvePtr make_gradient(CurvePtr plan, std::vector<Piece> elevation);

/// The cant at a distance along a track.
struct CantPoint {
  double distance = 0;
  double lift = 0;                 ///< of the centre line
  double lean = 0;                 ///< in radians, towards the left
  std::optional<Curvature> blend;  ///< on to the next point, in step with this curvature; else evenly
  double blend_start = 0;
  bool constant = false;  ///< holds until the next point
};

/// `track` with a cant, given at ascending distances.
CurvePtr make_canted(CurvePtr track, std::vector<CantPoint> points);

/// The axes of an alignment at `t`: x along `tangent`, y to the left and z up, leaning with the cant.
Mat3 track_axes(const Curve& curve, double t, const Vec3& tangent);

struct CurveOffset {
  double t = 0;
  Vec3 offset;  ///< ahead, to the left and up
};

/// `curve` moved by `offsets`, which ascend and are blended evenly. Left is across `up`, or as `track_axes` has it.
CurvePtr make_offset(CurvePtr curve, std::vector<CurveOffset> offsets, const std::optional<Vec3>& up = {});

}  // namespace impinge::detail::meshing
