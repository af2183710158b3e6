#include "shape/convex.h"

#include "spatial/two_lanes.h"

namespace impinge::detail {
namespace {

struct ToConvex {
  using Kind = Convex::Kind;

  Convex operator()(const Sphere& s) const { return convex_of(s); }
  Convex operator()(const Capsule& s) const { return convex_of(s); }
  Convex operator()(const Box& s) const { return convex_of(s); }
  Convex operator()(const Cone& s) const { return round(Kind::cone, s.radius, s.half_length); }
  Convex operator()(const Cylinder& s) const { return round(Kind::cylinder, s.radius, s.half_length); }
  Convex operator()(const Triangle& s) const { return convex_of_points(s.points); }
  Convex operator()(const Ray& s) const {
    return convex_of_segment(s.origin, s.origin + normalized(s.direction) * s.length);
  }

  // A ball as round as an ellipsoid's sharpest bend rolls freely inside it (Blaschke), which leaves a convex core.
  Convex operator()(const Ellipsoid& s) const {
    const double least = min_coordinate(s.radii);
    const double most = max_coordinate(s.radii);
    if (least == most) return (*this)(Sphere{most});
    return {
        .kind = Kind::ellipsoid, .radius = least * least / most, .half = s.radii, .size = 2 * most, .reach = 2 * most};
  }

  Convex operator()(const ConvexHull& s) const {
    const HullData& data = s.data();
    return {.kind = Kind::hull,
            .centre = data.centre,
            .points = data.surface.mesh.vertices,
            .hull = &data,
            .size = data.surface.widths.x,
            .reach = data.reach};
  }

  template <typename NotConvex>
  requires(!ConvexKind<NotConvex>) Convex operator()(const NotConvex& /*shape*/) const { std::abort(); }

  Convex round(Kind kind, double radius, double half_length) const {
    return radius > 0 ? centred_convex(kind, {radius, radius, half_length}, 0) : (*this)(Capsule{0, half_length});
  }
};

}  // namespace

Vec3 Convex::ellipsoid_core_support(const Vec3& direction) const {
  const Vec3 on_ball = normalized(multiply(half, direction), {});
  return multiply(half, on_ball) - normalized(direction, {}) * radius;
}

Vec3 Convex::support(const Vec3& direction) const { return core_support(direction) + direction * radius; }

Convex convex_of_any(const Shape& shape) { return std::visit(ToConvex{}, shape); }

Convex convex_of_point(const Vec3& point) { return {.centre = point, .reach = length(point)}; }

Convex convex_of_segment(const Vec3& start, const Vec3& end) {
  return {.kind = Convex::Kind::segment,
          .centre = (start + end) * 0.5,
          .half = (end - start) * 0.5,
          .size = length(end - start),
          .reach = std::max(length(start), length(end))};
}

Convex convex_of_points(std::span<const Vec3> points) {
  Aabb box;
  Vec3 sum;
  for (const Vec3& point : points) {
    box.add(point);
    sum += point;
  }
  const Vec3 farthest = max(box.max, -box.min);
  return {.kind = Convex::Kind::points,
          .centre = sum * (1.0 / static_cast<double>(points.size())),
          .points = points,
          .size = max_coordinate(box.size()),
          .reach = farthest.x + farthest.y + farthest.z};
}

Aabb turned_bounds(std::span<const Vec3> points, const Mat3& rotation) {
  const Mat3 axes = transposed(rotation);
  const std::array rows{TwoVectors::of(axes.x, axes.x), TwoVectors::of(axes.y, axes.y), TwoVectors::of(axes.z, axes.z)};
  const Aabb empty;
  TwoVectors low = TwoVectors::of(empty.min, empty.min);
  TwoVectors high = TwoVectors::of(empty.max, empty.max);
  for (std::size_t i = 0; i < (points.size() + 1) / 2; ++i) {
    const TwoVectors own = TwoVectors::of(points[i], points[points.size() - 1 - i]);
    const TwoVectors turned{rows[0].inner(own), rows[1].inner(own), rows[2].inner(own)};
    low = {lesser(low.x, turned.x), lesser(low.y, turned.y), lesser(low.z, turned.z)};
    high = {greater(high.x, turned.x), greater(high.y, turned.y), greater(high.z, turned.z)};
  }
  return {min(low.lane(0), low.lane(1)), max(high.lane(0), high.lane(1))};
}

Aabb bounds_of(const Convex& convex, const Mat3& rotation, const Vec3& shift) {
  if (convex.kind == Convex::Kind::box) {
    const Vec3 reach = abs(rotation) * convex.half;
    return {shift - reach, shift + reach};
  }
  if (convex.kind <= Convex::Kind::segment && convex.centre == Vec3{}) {
    const Vec3 reach = abs(rotation * convex.half) + Vec3{convex.radius, convex.radius, convex.radius};
    return {shift - reach, shift + reach};
  }
  // One pass over a few corners is sooner done than six searches.
  constexpr std::size_t few_corners = 32;
  if (!convex.is_curved() && convex.points.size() <= few_corners) {
    const std::array<Vec3, 2> ends{convex.centre - convex.half, convex.centre + convex.half};
    const Aabb box = inflated(turned_bounds(convex.points.empty() ? ends : convex.points, rotation), convex.radius);
    return {shift + box.min, shift + box.max};
  }
  const Mat3 world_axes = transposed(rotation);
  const auto reach = [&](const Vec3& axis) { return dot(convex.core_support(axis), axis) + convex.radius; };
  Aabb box;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    box.min[axis] = shift[axis] - reach(-world_axes[axis]);
    box.max[axis] = shift[axis] + reach(world_axes[axis]);
  }
  return box;
}

}  // namespace impinge::detail
