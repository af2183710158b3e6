#include "spatial/triangle_ray.h"

namespace impinge {
namespace {

double edge_weight(const Vec3& a, const Vec3& b) { return a.y * b.x - a.x * b.y; }

// Kahan's difference of products: right in sign, and to an ulp or two. An explicit fused multiply-add is correctly
// rounded everywhere, so the bits do not depend on the processor.
double careful_edge_weight(const Vec3& a, const Vec3& b) {
  const double product = a.x * b.y;
  return std::fma(a.y, b.x, -product) + std::fma(-a.x, b.y, product);
}

inline bool signs_differ(const Vec3& weights) {
  return std::min(-min_coordinate(weights), max_coordinate(weights)) > 0;
}

}  // namespace

TriangleRay::TriangleRay(const Vec3& origin, const Vec3& direction) : origin_(origin) {
  static constexpr std::array<Coordinate, 5> cycle{&Vec3::x, &Vec3::y, &Vec3::z, &Vec3::x, &Vec3::y};
  const Vec3 size = abs(direction);
  const auto y_leads = static_cast<std::size_t>(size.y > size.x);
  const auto z_leads = static_cast<std::size_t>(size.z > std::max(size.x, size.y));
  const std::size_t fastest = std::max(y_leads, 2 * z_leads);
  z_ = cycle[fastest];
  x_ = cycle[fastest + 1];
  y_ = cycle[fastest + 2];
  speed_ = direction.*z_;
  shear_x_ = speed_ != 0 ? direction.*x_ / speed_ : 0;
  shear_y_ = speed_ != 0 ? direction.*y_ / speed_ : 0;
}

inline Vec3 TriangleRay::sheared(const Vec3& point) const {
  const double z = point.*z_ - origin_.*z_;
  return {(point.*x_ - origin_.*x_) - shear_x_ * z, (point.*y_ - origin_.*y_) - shear_y_ * z, z};
}

std::optional<RayCrossing> TriangleRay::crossing(const TriangleCorners& triangle) const {
  const Vec3 a = sheared(triangle[0]);
  const Vec3 b = sheared(triangle[1]);
  const Vec3 c = sheared(triangle[2]);
  // Rounding can turn a weight to zero, but never reverse its sign.
  Vec3 weights{edge_weight(b, c), edge_weight(c, a), edge_weight(a, b)};
  if (signs_differ(weights)) return std::nullopt;

  const double products = std::abs(b.x * c.y) + std::abs(c.x * a.y) + std::abs(a.x * b.y);
  if (min_coordinate(abs(weights)) == 0 || 64 * max_coordinate(abs(weights)) < products) {
    weights = {careful_edge_weight(b, c), careful_edge_weight(c, a), careful_edge_weight(a, b)};
    if (signs_differ(weights)) return std::nullopt;
  }
  const double total = weights.x + weights.y + weights.z;
  if (total == 0 || speed_ == 0) return std::nullopt;
  const double height = a.z + (weights.y * (b.z - a.z) + weights.z * (c.z - a.z)) / total;
  return RayCrossing{height / speed_, (total > 0) == (speed_ > 0)};
}

}  // namespace impinge
