#include "shape/thickness.h"

#include <algorithm>

#include "shape/category.h"
#include "shape/compound_data.h"
#include "shape/hull_data.h"

namespace impinge::detail {
namespace {

struct HalfThickness {
  double operator()(const Sphere& s) const { return s.radius; }
  double operator()(const Capsule& s) const { return s.radius; }
  double operator()(const Box& s) const { return min_coordinate(s.half_extents); }
  double operator()(const Cylinder& s) const { return std::min(s.radius, s.half_length); }
  double operator()(const Cone& s) const { return std::min(s.radius, s.half_length) * 0.8; }
  double operator()(const Ellipsoid& s) const { return min_coordinate(s.radii); }
  double operator()(const ConvexHull& s) const { return min_coordinate(s.data().surface.widths) / 3; }
  double operator()(const HalfSpace&) const { return Aabb::unbounded; }
  double operator()(const Mesh& s) const {
    const Vec3 size = s.bounds().size();
    const double area = size.x * size.y + size.y * size.z + size.z * size.x;
    return area > 0 ? s.volume().value_or(0) / area : 0;
  }
  double operator()(const Scaled& s) const { return std::visit(*this, s.shape()) * min_coordinate(abs(s.scale())); }
  double operator()(const PointCloud& s) const { return s.radius(); }
  double operator()(const Compound& s) const { return half_thickness_of(s.data()); }
  double operator()(const OneOf<Triangle, Ray, HeightField> auto&) const { return 0; }
};

}  // namespace

double half_thickness_of(const Shape& shape) { return std::visit(HalfThickness{}, shape); }

double half_thickness_of(const CompoundData& compound) {
  return compound.half_thickness.get([&] {
    double least = Aabb::unbounded;
    for (const CompoundPart& part : compound.parts) least = std::min(least, half_thickness_of(part.shape));
    return least;
  });
}

}  // namespace impinge::detail
