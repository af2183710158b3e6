#pragma once

#include <array>
#include <vector>

#include "impinge/shape/height_field.h"
#include "solid/cells/solid.h"
#include "spatial/triangle_tree.h"

namespace impinge::detail {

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

  /// The ground as one cell under each top triangle. They are built, a tile at a time, when they are first needed.
  const Solid& solid() const;

 private:
  bool is_ground(std::int64_t column, std::int64_t row) const;
  Vec3 sample(std::uint32_t index) const;
  TriangleIndices samples_of(std::uint32_t triangle) const;
  Boundary build_boundary() const;
  std::vector<std::uint32_t> triangles_of_tile(std::uint32_t first_column, std::uint32_t first_row) const;
  Cell column_under(std::uint32_t triangle) const;
  Solid build_solid() const;

  HeightGrid grid_;
  std::vector<bool> is_hole_;
  Aabb bounds_;
  Lazy<Boundary> boundary_;
  Lazy<Solid> solid_;
};

}  // namespace impinge::detail
