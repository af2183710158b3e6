#pragma once

#include "impinge/query/cast.h"

namespace impinge::detail {

/// The share of `motion`, at most `limit`, after which `mover` would sink well into `obstacle`, which stands still.
/// At that share the two overlap a little, so that the next step finds a contact.
///
/// Unlike a cast, this lets a shape slide along what it rests on and over the seams in it. `margin` is how far apart
/// the solver sees contacts. It allocates nothing for a convex mover.
double free_share(const Shape& mover, const Motion& motion, const Shape& obstacle, const Pose& obstacle_pose,
                  double margin, double limit);

/// The gap that the solver keeps between a body and a static one. It is zero unless neither has any thickness: then no
/// overlap would tell on which side the body belongs. `radius` is the body's.
double resting_gap(const Shape& mover, double radius, const Shape& obstacle, double margin);

/// A box that holds a shape throughout `motion`, if no point of it is farther than `radius` from the pivot.
Aabb swept_bounds(const Shape& mover, const Motion& motion, double radius);

}  // namespace impinge::detail
