#pragma once

#include <array>
#include <cstdint>

#include "query/convex/convex_pair.h"

namespace impinge::detail::narrow {

/// `cross(ab, ac)`. On a sliver the rounding of that product tilts it any way; here it can only roll about the length.
[[gnu::always_inline]] inline Vec3 steady_normal(const Vec3& ab, const Vec3& ac) {
  const Vec3 normal = cross(ab, ac);
  const double ab_squared = length_squared(ab);
  const double ac_squared = length_squared(ac);
  if (length_squared(normal) >= tolerance::sliver_sine_squared * ab_squared * ac_squared) [[likely]] {
    return normal;
  }
  const auto without = [&](const Vec3& longer, double squared) {
    return normal - longer * (dot(normal, longer) / squared);
  };
  return ab_squared > ac_squared ? without(ab, ab_squared) : without(ac, ac_squared);
}

/// The point of a triangle at `target`, if that lies over it, or else one on its edge nearby. It is as good on a
/// sliver.
Vertex point_in_triangle(const Vertex& a, const Vertex& b, const Vertex& c, const Vec3& target);

/// Up to four points of the Minkowski difference.
struct Simplex {
  Simplex() {}  // NOLINT(modernize-use-equals-default): that would be deleted

  union {
    std::array<Vertex, 4> vertices;  ///< the first `count`; clearing the rest would take as long as a step
  };
  std::uint32_t count = 0;

  /// The point of a simplex of three vertices at most that is nearest the origin.
  Vertex nearest() const;
};

/// Grows a simplex that holds or touches the origin into a polytope, until its nearest face is on the boundary.
Separation expand_polytope(const ConvexPair& pair, Simplex& simplex);

}  // namespace impinge::detail::narrow
