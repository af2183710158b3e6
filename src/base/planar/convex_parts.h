#pragma once

#include <cstdint>
#include <span>

#include "base/planar/delaunay.h"
#include "impinge/base/function_ref.h"

namespace impinge::detail::planar {

/// Joins the triangles, which must all be anticlockwise, into convex polygons, and visits each as the sides that run
/// around it. A corner may be bent inward by `slack`.
void for_each_convex_part(const Delaunay& plane, double slack, FunctionRef<void(std::span<const std::uint32_t>)> visit);

}  // namespace impinge::detail::planar
