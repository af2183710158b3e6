#pragma once

#include <cstdint>
#include <span>

#include "impinge/base/plane.h"
#include "impinge/shape/shape.h"
#include "shape/category.h"
#include "shape/hull_data.h"

namespace impinge::detail {

/// A view of any bounded convex shape, as a core with a ball of `radius` rolled over it. The searches work on the
/// cores, so what is round about a shape costs them nothing. It borrows the points of a hull or a triangle.
struct Convex {
  /// In the order in which a pair is sorted: the later kind gives the frame.
  enum class Kind : std::uint8_t { point, segment, points, hull, ellipsoid, cone, cylinder, box };

  Kind kind = Kind::point;
  double radius = 0;
  Vec3 centre;  ///< some point in the core
  Vec3 half;    ///< half a segment; a box's half extents; an ellipsoid's radii; else radius, radius, half length
  std::span<const Vec3> points;
  const HullData* hull = nullptr;
  double size = 0;   ///< about its largest width
  double reach = 0;  ///< no point of it is farther from the origin

  bool is_curved() const { return kind >= Kind::ellipsoid && kind <= Kind::cylinder; }

  /// The point of the core that lies farthest along `direction`, which may have any length.
  [[gnu::always_inline]] Vec3 core_support(const Vec3& direction) const {
    switch (kind) {
      case Kind::point:
        return unpacked(centre);
      case Kind::segment:
        return centre + half * std::copysign(1.0, dot(half, direction));
      case Kind::points:
        return unpacked(points[farthest_index(points, unpacked(direction))]);
      case Kind::hull:
        return unpacked(points[hull->support.farthest(points, direction)]);
      case Kind::ellipsoid:
        return unpacked(ellipsoid_core_support(unpacked(direction)));
      case Kind::cone: {
        const Vec3 rim = on_rim(direction, -half.z);
        return dot(rim, direction) > half.z * direction.z ? rim : Vec3{0, 0, half.z};
      }
      case Kind::cylinder:
        return on_rim(direction, std::copysign(half.z, direction.z));
      case Kind::box:
        break;
    }
    return {std::copysign(half.x, direction.x), std::copysign(half.y, direction.y), std::copysign(half.z, direction.z)};
  }

  /// The point of the whole shape that lies farthest along the unit vector `direction`.
  Vec3 support(const Vec3& direction) const;

  /// The point at height `z` on the circle of a cylinder or a cone that lies farthest along `direction`.
  [[gnu::always_inline]] Vec3 on_rim(const Vec3& direction, double z) const {
    const double squared = direction.x * direction.x + direction.y * direction.y;
    if (!(squared > 1e-270)) return {half.x, 0, z};  // any radius over this is finite
    const double scale = std::sqrt(squared) * (half.x / squared);
    return {direction.x * scale, direction.y * scale, z};
  }

 private:
  Vec3 ellipsoid_core_support(const Vec3& direction) const;
};

inline double reach_of_box(const Vec3& half) { return half.x + half.y + half.z; }

inline Convex centred_convex(Convex::Kind kind, const Vec3& half, double radius) {
  return {.kind = kind,
          .radius = radius,
          .half = half,
          .size = 2 * (max_coordinate(half) + radius),
          .reach = reach_of_box(half) + radius};
}

inline Convex convex_of(const Sphere& s) { return centred_convex(Convex::Kind::point, {}, s.radius); }
inline Convex convex_of(const Box& s) { return centred_convex(Convex::Kind::box, s.half_extents, 0); }
inline Convex convex_of(const Capsule& s) {
  return centred_convex(s.half_length > 0 ? Convex::Kind::segment : Convex::Kind::point, {0, 0, s.half_length},
                        s.radius);
}

/// The shape must be convex.
Convex convex_of_any(const Shape& shape);

/// The simplest pairs take so little time that a call would show.
[[gnu::always_inline]] inline Convex convex_of(const Shape& shape) {
  if (const auto* box = std::get_if<Box>(&shape)) return convex_of(*box);
  if (const auto* sphere = std::get_if<Sphere>(&shape)) return convex_of(*sphere);
  if (const auto* capsule = std::get_if<Capsule>(&shape)) return convex_of(*capsule);
  return convex_of_any(shape);
}

Convex convex_of_point(const Vec3& point);
Convex convex_of_segment(const Vec3& start, const Vec3& end);

inline double reach_of_triangle(const std::array<Vec3, 3>& t) {
  return reach_of_box(max(max(abs(t[0]), abs(t[1])), abs(t[2])));
}

[[gnu::always_inline]] inline Convex convex_of_triangle(const std::array<Vec3, 3>& t) {
  const Vec3 low = min(min(t[0], t[1]), t[2]);
  const Vec3 high = max(max(t[0], t[1]), t[2]);
  return {.kind = Convex::Kind::points,
          .centre = (t[0] + t[1] + t[2]) * (1.0 / 3),
          .points = t,
          .size = max_coordinate(high - low),
          .reach = reach_of_box(max(high, -low))};
}
Convex convex_of_triangle(std::array<Vec3, 3>&&) = delete;  // it borrows them

/// The hull of a few points.
Convex convex_of_points(std::span<const Vec3> points);
Convex convex_of_points(std::array<Vec3, 3>&&) = delete;

Aabb turned_bounds(std::span<const Vec3> points, const Mat3& rotation);

/// The tight box around `convex` once it is turned by `rotation` and moved by `shift`.
Aabb bounds_of(const Convex& convex, const Mat3& rotation, const Vec3& shift);

inline Plane plane_of(const HalfSpace& half_space) { return {normalized(half_space.normal), half_space.offset}; }

}  // namespace impinge::detail
