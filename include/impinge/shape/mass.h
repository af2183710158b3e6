#pragma once

#include "impinge/base/mat3.h"
#include "impinge/base/result.h"
#include "impinge/shape/shape.h"

namespace impinge {

/// A solid of even density, in its own frame.
struct MassProperties {
  double volume = 0;  ///< cubic metres
  double mass = 0;    ///< kilograms
  Vec3 centre;        ///< the centre of mass
  Mat3 inertia;       ///< about `centre`, in kg m²
};

/// `density` is in kg/m³. Fails with `ErrorCode::unsupported` for a shape whose volume is zero or infinite: a triangle,
/// a flat hull, a surface, a ray, a half-space. A compound or a point cloud is the sum of its parts, so what they share
/// counts twice.
Result<MassProperties> mass_properties(const Shape& shape, double density = 1000);

}  // namespace impinge
