#pragma once

#include "base/tolerances.h"
#include "impinge/base/aabb.h"

namespace impinge::detail {

/// The lengths below which a solid's geometry is not told apart.
struct Resolution {
  double rounding = 0;  ///< what arithmetic on its coordinates can be off by
  double film = 0;      ///< the thickest layer that counts as none: faces this close to one plane share it
  double seam = 0;      ///< the widest crack that counts as closed: open edges this close are joined

  static Resolution of(const Aabb& bounds, double precision = 0) {
    const double size = length(bounds.size());
    const double reach = max_coordinate(max(abs(bounds.min), abs(bounds.max)));
    const double rounding =
        std::max(tolerance::cell_rounding_of_reach * reach, tolerance::cell_rounding_of_size * size);
    const double wanted = std::max(tolerance::cell_film_of_size * size, precision);
    const double film = std::max(4 * rounding, std::min(wanted, tolerance::cell_film_limit));
    return {rounding, film, std::max(2 * film, precision)};
  }
};

}  // namespace impinge::detail
