#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "impinge/base/function_ref.h"
#include "impinge/base/triangle_mesh.h"
#include "meshing/vec2.h"

namespace impinge::meshing {

/// A triangulation in the plane that is kept as well shaped as its boundary allows. The boundary never changes.
class Delaunay {
 public:
  Delaunay(std::vector<Vec2> points, std::vector<TriangleIndices> triangles);

  const std::vector<Vec2>& points() const { return points_; }
  const std::vector<TriangleIndices>& triangles() const { return triangles_; }

  /// Whether the side from corner `side` of a triangle to its next is on the boundary.
  bool is_boundary(std::size_t triangle, std::size_t side) const { return twins_[3 * triangle + side] == none; }

  /// Offers each triangle, and each new or changed one, to `pick`, and adds the point that it gives. That must lie in
  /// the triangle or on an inner side, and takes the next index.
  void refine(FunctionRef<std::optional<Vec2>(std::size_t triangle)> pick);

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  // A side is three times its triangle, plus the corner that it starts from.
  static std::uint32_t next(std::uint32_t side) { return side % 3 == 2 ? side - 2 : side + 1; }
  std::uint32_t& start(std::uint32_t side) { return triangles_[side / 3][side % 3]; }
  void pair(std::uint32_t side, std::uint32_t twin);
  void settle();
  void flip_if_better(std::uint32_t side);
  void insert(std::uint32_t triangle, const Vec2& point);
  void mark_changed(std::uint32_t triangle);

  std::vector<Vec2> points_;
  std::vector<TriangleIndices> triangles_;
  std::vector<std::uint32_t> twins_;
  std::vector<std::uint32_t> unsettled_;
  std::vector<std::uint32_t> changed_;
  std::vector<bool> is_changed_;
  std::size_t flips_ = 0;
};

}  // namespace impinge::meshing
