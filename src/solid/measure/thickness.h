#pragma once

#include <span>

#include "solid/cells/cell.h"
#include "solid/cells/resolution.h"

namespace impinge::detail {

/// The diameter of the largest ball in the union of `cells`, which share no volume and come largest first. It climbs
/// from the most promising cells until it has nearly `at_most`, and from all of them before it returns a figure as
/// small as `doubt_below`. The ball that it returns always fits.
double thickness_of(std::span<const Cell> cells, double at_most, double doubt_below, const Resolution& resolution);

}  // namespace impinge::detail
