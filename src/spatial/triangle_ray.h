#pragma once

#include <optional>

#include "spatial/quick_arithmetic.h"
#include "spatial/triangle_geometry.h"

namespace impinge::detail {

struct RayCrossing {
  /// The crossing is at `origin + t * direction`. It may be negative.
  double t = 0;

  /// Whether the ray meets the side from which the corners run anticlockwise.
  bool front = false;
};

/// A line prepared for the watertight test of Woop, Benthin and Wald ("Watertight ray/triangle intersection", 2013): it
/// cannot slip between triangles that share an edge or a corner, because each of those is judged by the same numbers
/// from every side.
class TriangleRay {
 public:
  /// `direction` may have any length; with none, the ray crosses nothing.
  [[gnu::always_inline]] TriangleRay(const Vec3& origin, const Vec3& direction) {
    static constexpr std::array<Coordinate, 5> cycle{&Vec3::x, &Vec3::y, &Vec3::z, &Vec3::x, &Vec3::y};
    const std::size_t fastest = greatest_axis(abs(direction));
    z_ = cycle[fastest];
    x_ = cycle[fastest + 1];
    y_ = cycle[fastest + 2];
    origin_ = {origin.*x_, origin.*y_, origin.*z_};
    speed_ = direction.*z_;
    shear_x_ = speed_ != 0 ? direction.*x_ / speed_ : 0;
    shear_y_ = speed_ != 0 ? direction.*y_ / speed_ : 0;
  }

  /// Edges and corners count. A triangle that has no area, or is seen exactly edge on, is not crossed.
  [[gnu::always_inline]] std::optional<RayCrossing> crossing(const Vec3& first, const Vec3& second,
                                                             const Vec3& third) const {
    const Vec3 a = sheared(first);
    const Vec3 b = sheared(second);
    const Vec3 c = sheared(third);
    // Rounding can turn a weight to zero, but never reverse its sign.
    Vec3 weights{edge_weight(b, c), edge_weight(c, a), edge_weight(a, b)};
    if (signs_differ(weights)) return std::nullopt;

    double total = weights.x + weights.y + weights.z;
    const double products = std::abs(b.x * c.y) + std::abs(c.x * a.y) + std::abs(a.x * b.y);
    const bool has_cancelled = weights.x * weights.y * weights.z == 0 || 16 * std::abs(total) < products;
    if (has_cancelled) [[unlikely]] {
      weights = {careful_edge_weight(b, c), careful_edge_weight(c, a), careful_edge_weight(a, b)};
      if (signs_differ(weights)) return std::nullopt;
      total = weights.x + weights.y + weights.z;
    }
    if (total == 0 || speed_ == 0) return std::nullopt;
    const double height = a.z + (weights.y * (b.z - a.z) + weights.z * (c.z - a.z)) / total;
    return RayCrossing{height / speed_, (total > 0) == (speed_ > 0)};
  }

  std::optional<RayCrossing> crossing(const TriangleCorners& t) const { return crossing(t[0], t[1], t[2]); }

 private:
  /// `point` in the frame in which the ray runs from the origin along z.
  [[gnu::always_inline]] Vec3 sheared(const Vec3& point) const {
    const double z = point.*z_ - origin_.z;
    return {(point.*x_ - origin_.x) - shear_x_ * z, (point.*y_ - origin_.y) - shear_y_ * z, z};
  }

  static double edge_weight(const Vec3& a, const Vec3& b) { return a.y * b.x - a.x * b.y; }

  /// Kahan's difference of products: right in sign, and to an ulp or two. An explicit fused multiply-add is correctly
  /// rounded everywhere, so the bits do not depend on the processor.
  static double careful_edge_weight(const Vec3& a, const Vec3& b) {
    const double product = a.x * b.y;
    return std::fma(a.y, b.x, -product) + std::fma(-a.x, b.y, product);
  }

  static bool signs_differ(const Vec3& weights) {
    return std::min(-min_coordinate(weights), max_coordinate(weights)) > 0;
  }

  using Coordinate = double Vec3::*;
  Coordinate x_;
  Coordinate y_;
  Coordinate z_;
  Vec3 origin_;  ///< along those three
  double shear_x_;
  double shear_y_;
  double speed_;
};

}  // namespace impinge::detail
