#pragma once

#include <vector>

#include "meshing/rims.h"

namespace impinge::detail::meshing {

/// A loop's corners, with no leap where the surface closes. One that goes round the surface ends `winding` away from
/// where it began.
struct Track {
  Rim corners;
  Vec2 winding;

  bool winds() const { return winding != Vec2{}; }
  Vec2 centre() const { return lerp(bounds_of(corners).low, bounds_of(corners).high, 0.5); }

  /// Corner `i`, which may be in the next lap.
  Vec2 at(std::size_t i) const { return i < corners.size() ? corners[i].uv : corners[i - corners.size()].uv + winding; }

  void shift(const Vec2& by) {
    for (RimCorner& corner : corners) corner.uv = corner.uv + by;
  }
};

/// The outline of the band between two tracks that go opposite ways along the axis `around`: the first, a cut across,
/// the second, and the cut back. Any `holes` that the cut has to pass through become part of it, and are removed.
Rim open_band(const Track& first, const Track& second, std::size_t around, std::vector<Track>& holes);

}  // namespace impinge::detail::meshing
