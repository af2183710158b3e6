#pragma once

#include "ifc/geometry/record.h"
#include "meshing/profile.h"

namespace impinge::detail::ifc::geometry {

/// Any IfcProfileDef; never empty.
meshing::Profile read_profile(const Record& profile, const meshing::Fineness& fineness);

/// An IfcParameterizedProfileDef.
meshing::Region read_standard_profile(const Record& profile, const meshing::Fineness& fineness);

/// A disc about the origin, hollow if `inner_radius` is positive.
meshing::Region disc(double radius, double inner_radius, meshing::Fineness fineness);

}  // namespace impinge::detail::ifc::geometry
