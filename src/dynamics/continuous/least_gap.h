#pragma once

#include "impinge/query/cast.h"

namespace impinge::detail {

/// A lower bound on the signed distance of two moving shapes, from one separating axis of the capsules around them. It
/// is tight for balls and capsules, and costs a tenth of a sweep. No point of a shape is farther than its radius from
/// its pivot.
double least_gap(const Shape& a, const Motion& of_a, double radius_a, const Shape& b, const Motion& of_b,
                 double radius_b);

}  // namespace impinge::detail
