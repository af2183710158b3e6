#include "base/planar/regular_filling.h"

#include <algorithm>

#include "base/planar/polygon.h"

namespace impinge::detail::planar {
namespace {

class PatternFiller {
 public:
  PatternFiller(std::span<const Vec2> points, std::uint32_t corners, double least_height,
                std::vector<TriangleIndices>& triangles)
      : points_(points),
        corners_(corners),
        anticlockwise_(signed_area(points.first(corners)) >= 0),
        least_height_(least_height),
        triangles_(triangles) {}

  /// Clips every second corner, again and again, which keeps the triangles from fanning.
  bool halve() {
    for (std::uint32_t stride = 1; 2 * stride < corners_; stride *= 2) {
      for (std::uint32_t i = 0; i + stride < corners_; i += 2 * stride) {
        if (!add(i, i + stride, i + 2 * stride < corners_ ? i + 2 * stride : 0)) return false;
      }
    }
    return true;
  }

  /// Joins each side of the outline to the side that faces it, of a hole with as many.
  bool join_to_hole() {
    const std::span<const Vec2> hole = points_.subspan(corners_);
    const auto nearer = [&](const Vec2& a, const Vec2& b) {
      return dot(a - points_[0], a - points_[0]) < dot(b - points_[0], b - points_[0]);
    };
    auto facing = static_cast<std::uint32_t>(std::min_element(hole.begin(), hole.end(), nearer) - hole.begin());
    const std::uint32_t step = (signed_area(hole) >= 0) == anticlockwise_ ? 1 : corners_ - 1;
    for (std::uint32_t i = 0; i < corners_; ++i) {
      const std::uint32_t next = (facing + step) % corners_;
      if (!add(i, (i + 1) % corners_, corners_ + next) || !add(i, corners_ + next, corners_ + facing)) return false;
      facing = next;
    }
    return true;
  }

 private:
  /// The corners are given the way that the outline runs.
  bool add(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    if (!anticlockwise_) std::swap(b, c);
    const Vec2 u = points_[b] - points_[a];
    const Vec2 v = points_[c] - points_[a];
    triangles_.push_back({a, b, c});
    return cross(u, v) > least_height_ * std::sqrt(std::max({dot(u, u), dot(v, v), dot(v - u, v - u)}));
  }

  std::span<const Vec2> points_;
  std::uint32_t corners_;  ///< of the outline
  bool anticlockwise_;
  double least_height_;
  std::vector<TriangleIndices>& triangles_;
};

}  // namespace

bool fill_regularly(std::span<const Vec2> points, std::span<const std::uint32_t> ring_ends, double least_height,
                    std::vector<TriangleIndices>& triangles) {
  const bool is_tube = ring_ends.size() == 2 && ring_ends[1] == 2 * ring_ends[0];
  if (ring_ends.size() > 1 && !is_tube) return false;
  const std::size_t first = triangles.size();
  PatternFiller filler(points.first(ring_ends.back()), ring_ends[0], least_height, triangles);
  if (is_tube ? filler.join_to_hole() : filler.halve()) return true;
  triangles.resize(first);
  return false;
}

}  // namespace impinge::detail::planar
