#pragma once

#include <optional>

#include "solid/mesh_data.h"

namespace impinge::detail {

/// The closest points of two solids that do not overlap, in A's frame, or nothing if they are more than `reach` apart.
std::optional<SurfaceGap> gap_between(const MeshData& a, const MeshData& b, const Pose& b_in_a, double reach);

/// The same from their cells alone, which is slower.
std::optional<SurfaceGap> gap_between_cells(const Solid& a, const Solid& b, const Pose& b_in_a, double reach);

}  // namespace impinge::detail
