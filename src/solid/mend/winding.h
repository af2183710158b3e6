#pragma once

#include <atomic>
#include <span>

#include "base/lazy.h"
#include "impinge/base/triangle_mesh.h"
#include "spatial/box_tree.h"
#include "spatial/triangle_geometry.h"

namespace impinge::detail {

inline TriangleCorners corners_of(const TriangleMesh& mesh, std::uint32_t triangle) {
  const TriangleIndices& t = mesh.triangles[triangle];
  return {mesh.vertices[t[0]], mesh.vertices[t[1]], mesh.vertices[t[2]]};
}

/// A point of a triangle that is off any line of symmetry, so that a ray from it meets no edge.
inline Vec3 off_centre(const TriangleCorners& t) { return t[0] + (t[1] - t[0]) * 0.3183 + (t[2] - t[0]) * 0.3679; }

/// Tells inside from outside by how often a closed surface winds around a point, which holds where shells overlap or
/// are inside out. It borrows its arguments.
class Winding {
 public:
  /// `watertight` says that every edge is shared exactly, with no T-junction that a ray could slip through.
  Winding(const TriangleMesh& mesh, std::span<const std::uint32_t> triangles, bool watertight)
      : mesh_(mesh), triangles_(triangles), watertight_(watertight) {}

  bool encloses(const Vec3& point) const;

 private:
  const BoxTree* tree() const;

  template <std::size_t Axis>
  bool winds_along(const Vec3& point) const;

  const TriangleMesh& mesh_;
  std::span<const std::uint32_t> triangles_;
  bool watertight_;
  mutable std::atomic<int> rays_ = 0;
  Lazy<BoxTree> tree_;  ///< built once there have been enough rays to pay for it
};

}  // namespace impinge::detail
