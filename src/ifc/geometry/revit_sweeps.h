#pragma once

#include <optional>

#include "ifc/geometry/record.h"

// Revit writes a curved beam or a pipe's elbow as an IfcSurfaceCurveSweptAreaSolid along all of an arc in the solid's
// xy plane. Read by the standard it comes out turned or cut short: its surface is extruded along a direction of another
// frame, its end is often miscounted, and before Revit 2026 its profile is a quarter turn out.

namespace impinge::detail::ifc::geometry {

/// Where the x axis of such a solid's profile points.
enum class RevitProfileX {
  along_z,
  outward,  ///< along the tangent crossed with z
};

/// The year of the Revit that an IfcApplication names, or 0 for another program.
int release_of_revit(const spf::Entity& application);

/// Nothing if `solid` is not one of these. Leaves a note if the file does not settle a turn that matters.
std::optional<RevitProfileX> revit_profile_x(const Record& solid);

}  // namespace impinge::detail::ifc::geometry
