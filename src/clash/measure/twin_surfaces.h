#pragma once

#include "solid/mesh_data.h"

namespace impinge::detail {

/// Whether at least `share` of the area of each lies within `margin` of the other. Surfaces have no volume to share,
/// and two that coincide do not overlap either.
bool are_twin_surfaces(const MeshData& a, const MeshData& b, const Pose& b_in_a, double share, double margin);

}  // namespace impinge::detail
