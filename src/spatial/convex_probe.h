#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "impinge/base/aabb.h"
#include "impinge/base/function_ref.h"
#include "impinge/base/mat3.h"

namespace impinge::detail {

using FloatPoint = std::array<float, 3>;

/// Takes a corner to `axes * corner + origin`.
struct CornerPlace {
  Mat3 axes;
  Vec3 origin;
};

/// What holds a convex body: each of a box, a capsule, and the hull of some corners if there are any.
struct ConvexBounds {
  static constexpr std::size_t most_corners = 32;

  Aabb box;
  Vec3 start, end;
  double radius = 0;
  std::span<const FloatPoint> corners;  ///< none is farther than 2 from zero
  CornerPlace place;
};

/// The same for a body with a margin, or for its whole path, to find the triangles near it.
struct ConvexProbe : ConvexBounds {
  /// So many can share one walk.
  static constexpr std::size_t most_together = 24;

  std::optional<CornerPlace> last_place;  ///< the hull takes in the corners there too
  double padding = 0;                     ///< the hull is grown by this

  /// A triangle may be left out if the probe passes its plane by less than this.
  double give = 0;

  void grow(double margin) {
    box = inflated(box, margin);
    radius += margin;
    padding += margin;
  }
};

/// Returns whether to go on with that probe.
using ProbeVisitor = FunctionRef<bool(std::uint32_t probe, std::uint32_t triangle)>;

}  // namespace impinge::detail
