#pragma once

#include "ifc/geometry/record.h"
#include "meshing/surface.h"

namespace impinge::detail::ifc::geometry {

struct ScaledSurface {
  meshing::SurfacePtr surface;
  meshing::Vec2 units{1, 1};  ///< what one of each parameter in the file is worth
};

/// The surface that a bounded one is cut from, or else the surface itself.
Record basis_surface(Record surface);

/// The `basis_surface` of any IfcSurface.
ScaledSurface read_surface(const Record& surface);

/// What a face's swept surface may have been meant to be, if its bounds are not on it. Revit gives the axis, or the
/// curve and the direction, in the solid's own coordinates and yet adds a position; sometimes the curve is nowhere
/// near. `edge` is the face's longest curved edge.
std::vector<meshing::SurfacePtr> other_readings(const Record& surface, const std::vector<Vec3>& edge);

/// The triangles of a surface that has an end or closes on itself.
TriangleMesh mesh_surface(const Record& surface);

}  // namespace impinge::detail::ifc::geometry
