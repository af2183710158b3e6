#pragma once

#include <memory>
#include <vector>

#include "impinge/base/result.h"
#include "impinge/base/triangle_mesh.h"

namespace impinge {

namespace detail {
struct HullData;
}

/// The smallest convex shape around some points. It may be flat, a segment or one point.
/// It is immutable: copies share their data, and any thread may use them.
class ConvexHull {
 public:
  /// Inner, repeated, collinear and coplanar points are all accepted. Fails if there is none, or one is not finite.
  static Result<ConvexHull> create(std::vector<Vec3> points);

  /// The points as given.
  const std::vector<Vec3>& points() const;

  /// The hull's surface, on its corners alone. A flat hull has both its sides; a segment or a point has no triangle.
  TriangleMesh triangles() const;

  /// For the library's own use.
  const detail::HullData& data() const { return *data_; }

 private:
  explicit ConvexHull(std::shared_ptr<const detail::HullData> data) : data_(std::move(data)) {}

  std::shared_ptr<const detail::HullData> data_;
};

}  // namespace impinge
