#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "impinge/base/triangle_mesh.h"
#include "meshing/affine.h"
#include "meshing/curve.h"

namespace impinge::detail::meshing {

/// A closed polygon whose last point is not repeated, or an open polyline.
using Ring = std::vector<Vec2>;

/// One connected part of a cross-section: an area with holes, or an open line, which sweeps to a surface.
class Region {
 public:
  /// The rings may be wound either way and may repeat points. Fails if the outline has no area.
  static Region area(Ring outline, std::vector<Ring> holes = {});

  /// Fails if it has no length.
  static Region line(Ring points);

  bool is_open() const { return open_; }

  /// Whether rings cross, so that `caps` holds backward triangles.
  bool is_tangled() const { return tangled_; }

  /// The outline, anticlockwise, and then each hole, clockwise.
  const std::vector<Vec2>& points() const { return points_; }
  const std::vector<std::uint32_t>& ring_ends() const { return ring_ends_; }
  Ring ring(std::size_t index) const;

  const std::vector<TriangleIndices>& caps() const { return caps_; }

  /// The region mapped within its plane, which may mirror it.
  Region mapped(const Affine& map) const;

  /// Gives all `regions` the same number of points in each ring, so that equal places can be joined. Fails unless they
  /// have the same number of rings.
  static void match(std::span<Region> regions);

 private:
  Region(const std::vector<Ring>& rings, bool open);

  std::vector<Vec2> points_;
  std::vector<std::uint32_t> ring_ends_;
  std::vector<TriangleIndices> caps_;
  bool open_ = false;
  bool tangled_ = false;
};

using Profile = std::vector<Region>;

struct RoundedCorner {
  Vec2 at;
  double radius = 0;
};

/// A polygon with rounded corners. Radii that do not fit on their sides are shrunk until they do.
Ring rounded_ring(std::span<const RoundedCorner> corners, const Fineness& fineness);

/// An ellipse or a circle about the origin.
Ring ellipse_ring(double x_radius, double y_radius, const Fineness& fineness);

/// A whole curve, seen from above.
Ring traced_ring(const Curve& curve, const Fineness& fineness);

/// The strip of even `thickness` about a curve in the plane, with mitred corners and square ends.
Region thickened(const Curve& centre_line, double thickness, const Fineness& fineness);

}  // namespace impinge::detail::meshing
