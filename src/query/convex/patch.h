#pragma once

#include "query/convex/convex_pair.h"
#include "query/convex/fixed_list.h"

namespace impinge::detail::narrow {

/// The face, edge or point of a core that is turned most toward some direction.
struct Patch {
  struct Corner {
    Vec3 point;
    std::uint32_t id = 0;  ///< the same for the same corner of the shape
  };

  FixedList<Corner, HullFaces::max_corners> corners;  ///< anticlockwise about `normal`; of a disc, points on its rim
  Vec3 normal;                                        ///< of a face: unit, outward
  Vec3 centre;                                        ///< of a disc
  double disc_radius = 0;
  double roundness = 0;  ///< of an edge on the side of a cylinder, the radius across it

  bool is_face() const { return corners.size() > 2; }
  void move(const Frame& frame);
};

/// `direction` is a unit vector in the shape's own frame.
void find_patch(const Convex& shape, const Vec3& direction, Patch& patch);

}  // namespace impinge::detail::narrow
