#pragma once

#include <vector>

#include "impinge/base/result.h"
#include "impinge/base/triangle_mesh.h"

namespace impinge::detail {

/// The hull of points that fill a volume, given as x, y, z in turn. The triangles all run the same way round, which may
/// be inside out. Fails in a build without Qhull.
Result<std::vector<TriangleIndices>> qhull_triangles(const std::vector<double>& coordinates);

}  // namespace impinge::detail
