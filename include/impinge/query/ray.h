#pragma once

#include <cstdint>
#include <vector>

#include "impinge/base/result.h"
#include "impinge/query/contact.h"
#include "impinge/shape/shape.h"

// Rays and points against one shape. The ray, the point and the answers are in the world frame.

namespace impinge {

/// What a ray met.
enum class RayOutcome : std::uint8_t {
  miss,           ///< nothing within its length
  hit,            ///< a surface
  starts_inside,  ///< the origin is in the solid: `distance` is 0, `point` is the origin and `normal` faces back
};

/// Where a ray meets a shape.
struct RayHit {
  RayOutcome outcome = RayOutcome::miss;  ///< whether it does
  double distance = Aabb::unbounded;      ///< metres from the ray's origin; infinite for a miss
  Vec3 point;                             ///< in the world frame
  Vec3 normal;                            ///< unit, out of the solid; on a surface with two sides, toward the ray
  Feature feature;                        ///< the piece that was hit

  /// Equal in every field.
  friend constexpr bool operator==(const RayHit&, const RayHit&) = default;
};

/// The closest hit.
Result<RayHit> cast_ray(const Ray& ray, const Shape& shape, const Pose& pose = {});

/// Some hit, whichever is found first: the quickest way to learn whether a line of sight is blocked.
Result<RayHit> cast_ray_any(const Ray& ray, const Shape& shape, const Pose& pose = {});

/// Every place where the ray enters a solid or crosses a surface, nearest first, each part of a compound for itself.
/// A start inside comes first.
Result<std::vector<RayHit>> cast_ray_all(const Ray& ray, const Shape& shape, const Pose& pose = {});

/// The answer of `closest_point`.
struct PointOnShape {
  Vec3 point;           ///< on the shape's surface
  Vec3 normal;          ///< unit, out of the shape: the point asked about is `point + distance * normal`
  double distance = 0;  ///< metres; negative inside a solid
  Feature feature;      ///< the piece that holds `point`
};

/// The point of the shape's surface that is closest to `point`, from outside or inside.
Result<PointOnShape> closest_point(const Vec3& point, const Shape& shape, const Pose& pose = {});

}  // namespace impinge
