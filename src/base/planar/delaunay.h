#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/planar/vec2.h"
#include "impinge/base/function_ref.h"
#include "impinge/base/triangle_mesh.h"

namespace impinge::detail::planar {

/// A triangulation in the plane that is kept as well shaped as its boundary allows. The boundary never changes.
class Delaunay {
 public:
  Delaunay(std::vector<Vec2> points, std::vector<TriangleIndices> triangles);

  const std::vector<Vec2>& points() const { return points_; }
  const std::vector<TriangleIndices>& triangles() const { return triangles_; }

  // A side is three times its triangle, plus the corner that it starts from.
  std::size_t sides() const { return twins_.size(); }
  static std::uint32_t next(std::uint32_t side) { return side % 3 == 2 ? side - 2 : side + 1; }
  std::uint32_t start(std::uint32_t side) const { return triangles_[side / 3][side % 3]; }
  const Vec2& start_point(std::uint32_t side) const { return points_[start(side)]; }
  const Vec2& end_point(std::uint32_t side) const { return start_point(next(side)); }
  bool is_boundary(std::size_t side) const { return twins_[side] == none; }

  /// The side that runs the other way along the same edge.
  std::uint32_t twin(std::uint32_t side) const { return twins_[side]; }

  /// Whether it has stopped improving and refining the triangles, after some seconds of work.
  bool is_exhausted() const { return flips_ >= flip_limit; }

  /// Offers each triangle, and each new or changed one, to `pick`, and adds the point that it gives. That must lie in
  /// the triangle or on an inner side, and takes the next index.
  void refine(FunctionRef<std::optional<Vec2>(std::size_t triangle)> pick);

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};
  static constexpr std::size_t flip_limit = 100'000'000;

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

}  // namespace impinge::detail::planar
