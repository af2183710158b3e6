#pragma once

#include <array>
#include <optional>

#include "query/convex/convex_pair.h"
#include "spatial/convex_probe.h"

namespace impinge::detail::narrow {

/// The corners of a box or a small hull, in the frame of a surface. Against most triangles, a pass or two over them
/// gives what a search would.
class PlacedCorners {
 public:
  /// It is empty for any other shape.
  PlacedCorners(const Convex& body, const Frame& frame);

  bool empty() const { return count_ == 0; }

  struct Lowest {
    Vec3 point;
    std::uint32_t corner = 0;
    double runner_up = 0;  ///< the next least height
  };

  /// Measures each corner's height over the plane through `origin`, for `separate_from_edge`.
  Lowest stand_on(const Vec3& origin, const Vec3& normal);

  /// For a triangle in that plane, whose edge from `start` to `end` has the lowest corner beyond it, along the unit
  /// `outward`. Seen along the edge, this walks the body's outline from that corner to where it is nearest the edge.
  /// The depth holds along the normal, and `lower` is set only if it is the pair's.
  Separation separate_from_edge(const Vec3& start, const Vec3& end, const Vec3& outward, double rounding) const;

 private:
  Vec3 corner(std::size_t i) const { return {x_[i], y_[i], z_[i]}; }

  using Column = std::array<double, ConvexBounds::most_corners>;
  Column x_, y_, z_, heights_;
  std::size_t count_ = 0;
  std::size_t lowest_ = 0;
  Vec3 normal_;
  Vec3 centre_;
  double size_;
};

}  // namespace impinge::detail::narrow
