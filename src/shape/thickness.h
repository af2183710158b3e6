#pragma once

#include "impinge/shape/shape.h"

namespace impinge::detail {

/// Half the shape's least width, or somewhat less.
double half_thickness_of(const Shape& shape);
double half_thickness_of(const CompoundData& compound);

}  // namespace impinge::detail
