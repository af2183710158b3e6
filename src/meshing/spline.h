#pragma once

#include <cstddef>
#include <vector>

#include "meshing/curve.h"
#include "meshing/surface.h"

namespace impinge::detail::meshing {

/// Real models use 2 to 5, and rarely up to 9.
inline constexpr std::size_t max_spline_degree = 25;

/// The basis of a B-spline along one parameter. Each knot is repeated as often as its multiplicity.
struct Knots {
  std::size_t degree = 1;
  std::vector<double> values;
};

/// `weights` is empty unless the spline is rational. Fails if the counts disagree or the knots are out of order.
CurvePtr make_spline(Knots knots, const std::vector<Vec3>& points, const std::vector<double>& weights);

/// Likewise. The points stand row after row, with v changing along a row.
SurfacePtr make_spline_surface(Knots u, Knots v, const std::vector<Vec3>& points, const std::vector<double>& weights);

}  // namespace impinge::detail::meshing
