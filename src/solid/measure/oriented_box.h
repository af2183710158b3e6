#pragma once

#include <array>
#include <span>
#include <vector>

#include "solid/cells/cell.h"

namespace impinge::detail {

/// Up to `count` of the directions that the faces of `cells` have, by descending area. Opposite faces are one
/// direction.
std::vector<Vec3> main_normals(std::span<const Cell> cells, std::size_t count);

/// The ascending sides of a tight box around `cells`: the smallest that lies flat on one of their main faces.
/// `volume` is theirs; no box can be smaller, which often ends the search at once.
std::array<double, 3> tight_extents(std::span<const Cell> cells, double volume);

}  // namespace impinge::detail
