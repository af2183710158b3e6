#include "dynamics/contacts/rolling.h"

#include <algorithm>

#include "shape/compound_data.h"
#include "shape/convex.h"

namespace impinge::detail {
namespace {

/// The point near `point` at which the surface faces along the unit `outward`, all in the shape's frame.
std::optional<Vec3> bearing_point(const Shape& shape, const Vec3& point, const Vec3& outward) {
  if (const auto* sphere = std::get_if<Sphere>(&shape)) return outward * sphere->radius;
  if (const auto* capsule = std::get_if<Capsule>(&shape)) {
    // A point on a cap lies beyond its end of the axis by as much as the normal points that way.
    const double height =
        std::clamp(point.z - outward.z * capsule->radius, -capsule->half_length, capsule->half_length);
    return Vec3{0, 0, height} + outward * capsule->radius;
  }
  if (std::holds_alternative<Ellipsoid>(shape)) return convex_of(shape).support(outward);
  if (!std::holds_alternative<Cylinder>(shape) && !std::holds_alternative<Cone>(shape)) return std::nullopt;
  // On a flat end, the normal tells nothing of where the point is, unless the end is tilted and bears on its rim.
  const Vec3 sideways{outward.x, outward.y, 0};
  const bool is_on_rim =
      length(sideways) > 0.02 && dot(sideways, point) > 0.99 * length(sideways) * convex_of(shape).half.x;
  if (length(sideways) < 0.5 && !is_on_rim) return std::nullopt;
  return Vec3{0, 0, point.z} + sideways * (length({point.x, point.y, 0}) / length(sideways));
}

}  // namespace

bool may_roll(const Shape& shape) {
  if (const auto* compound = std::get_if<Compound>(&shape)) return compound->data().has_round_parts;
  return !std::holds_alternative<Box>(shape) && !std::holds_alternative<ConvexHull>(shape) &&
         bearing_point(shape, {}, {1, 0, 0}).has_value();
}

std::optional<Vec3> bearing_offset(const CurvedBody& body, const Feature& feature, const Vec3& offset,
                                   const Vec3& outward) {
  const Vec3 point = rotate(inverse(body.rotation), offset) + body.local_centre;
  const Vec3 facing = rotate(inverse(body.midway), outward);
  std::optional<Vec3> bearing;
  if (const auto* compound = std::get_if<Compound>(body.shape); compound == nullptr) {
    bearing = bearing_point(*body.shape, point, facing);
  } else if (feature.child < compound->parts().size()) {
    const CompoundPart& part = compound->parts()[feature.child];
    bearing = bearing_point(part.shape, to_local(part.pose, point), rotate(inverse(part.pose.rotation), facing));
    if (bearing) bearing = to_world(part.pose, *bearing);
  }
  if (!bearing) return std::nullopt;
  return rotate(body.midway, *bearing - body.local_centre);
}

}  // namespace impinge::detail
