#pragma once

#include <span>

#include "solid/cells/cell.h"

namespace impinge::detail {

/// Writes `heights_above(points, plane)` for each of `planes` to `ranges`.
void heights_above_each(std::span<const Vec3> points, std::span<const Plane> planes, Range* ranges);

/// Moves each of `planes` along its normal until it just has every `p - q` behind it.
void place_around_difference(std::span<const Vec3> ps, std::span<const Vec3> qs, std::span<Plane> planes);

}  // namespace impinge::detail
