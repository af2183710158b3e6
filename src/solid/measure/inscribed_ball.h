#pragma once

#include <span>

#include "impinge/base/plane.h"

namespace impinge::detail {

struct Ball {
  Vec3 centre;
  double radius = 0;
};

/// The largest ball behind all of `planes` whose centre is not much more than `reach` from `near`.
Ball largest_ball_behind(std::span<const Plane> planes, const Vec3& near, double reach);

}  // namespace impinge::detail
