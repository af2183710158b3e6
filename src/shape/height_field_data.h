#pragma once

#include <array>
#include <mutex>
#include <optional>
#include <vector>

#include "impinge/base/function_ref.h"
#include "impinge/shape/height_field.h"
#include "spatial/triangle_tree.h"

namespace impinge {

class HeightFieldData {
 public:
  /// The whole surface of the ground: top, walls and underside.
  struct Boundary {
    TriangleTree tree;
    std::vector<std::uint32_t> sources;  ///< for each triangle, the top triangle that it is, or lies under
  };

  /// The grid has been checked.
  explicit HeightFieldData(HeightGrid grid);

  const HeightGrid& grid() const { return grid_; }
  const Aabb& bounds() const { return bounds_; }
  bool is_empty() const;

  /// Built when it is first needed.
  const Boundary& boundary() const;

  TriangleMesh top() const;

  bool contains(const Vec3& point) const;

  /// The corners of a top triangle, anticlockwise as seen from above.
  TriangleCorners corners(std::uint32_t triangle) const;

  /// Visits the top triangles whose column of ground may meet `box`.
  void for_each_column(const Aabb& box, FunctionRef<void(std::uint32_t triangle)> visit) const;

 private:
  bool is_ground(std::int64_t column, std::int64_t row) const;
  Vec3 sample(std::uint32_t index) const;
  TriangleIndices samples_of(std::uint32_t triangle) const;
  Boundary build_boundary() const;

  HeightGrid grid_;
  std::vector<bool> is_hole_;
  Aabb bounds_;
  mutable std::once_flag boundary_built_;
  mutable Boundary boundary_;
};

}  // namespace impinge
