#include "world/bodies/body_checks.h"

#include <cmath>
#include <string>

#include "base/ranges.h"
#include "shape/scaled_data.h"

namespace impinge::detail {
namespace {

// A shape without volume turns as its box would, thickened so that no axis is free of inertia.
MassProperties unit_mass_of_box_around(const Shape& shape) {
  const Aabb box = bounds(shape);
  const Vec3 size = max(box.size(), Vec3{0.1, 0.1, 0.1} * max_coordinate(box.size()));
  const Vec3 squares = multiply(size, size) / 12;
  return {0, 1, box.centre(), Mat3::diagonal({squares.y + squares.z, squares.z + squares.x, squares.x + squares.y})};
}

// Scaling first keeps the determinant within range. A point has no inertia, and is not turned.
Mat3 inverted_inertia(const Mat3& inertia) {
  const double trace = inertia.x.x + inertia.y.y + inertia.z.z;
  return trace > 0 ? inverse(inertia * (1 / trace)) * (1 / trace) : Mat3::diagonal({});
}

}  // namespace

Result<> check_vector(const Vec3& v, std::string_view name) {
  if (is_usable(v)) return {};
  return Error{std::string(name) + " must be finite and within 1e30"};
}

Result<> check_velocity(BodyMotion motion, const Vec3& velocity, const Vec3& angular_velocity) {
  if (auto checked = check_vector(velocity, "velocity"); !checked) return checked;
  if (auto checked = check_vector(angular_velocity, "angular_velocity"); !checked) return checked;
  if (motion == BodyMotion::fixed && (velocity != Vec3{} || angular_velocity != Vec3{})) {
    return Error{"a static body cannot have a velocity: make it kinematic"};
  }
  return {};
}

Result<> check_body(const BodyDef& def) {
  if (def.motion > BodyMotion::dynamic) return Error{"motion must be static, kinematic or dynamic"};
  if (auto checked = validate(def.shape); !checked) return checked;
  if (auto checked = validate(def.pose); !checked) return checked;
  if (auto checked = check_velocity(def.motion, def.velocity, def.angular_velocity); !checked) return checked;
  if (def.motion == BodyMotion::dynamic &&
      (std::holds_alternative<HalfSpace>(def.shape) || std::holds_alternative<HeightField>(unscaled(def.shape)))) {
    return Error{"a " + std::string(type_name(def.shape)) + " cannot be dynamic: make it static or kinematic",
                 ErrorCode::unsupported};
  }
  return validate_ranges({{"mass", def.mass.value_or(1), Allowed::positive},
                          {"density", def.density, Allowed::positive},
                          {"restitution", def.restitution, Allowed::share},
                          {"gravity_scale", def.gravity_scale, Allowed::any},
                          {"friction", def.friction, Allowed::not_negative},
                          {"linear_damping", def.linear_damping, Allowed::not_negative},
                          {"angular_damping", def.angular_damping, Allowed::not_negative}});
}

Result<BodyMass> derive_mass(const BodyDef& def) {
  BodyMass derived;
  if (def.motion == BodyMotion::dynamic) {
    const Result<MassProperties> solid = mass_properties(def.shape, 1);
    if (!solid && !def.mass) {
      return Error{"this " + std::string(type_name(def.shape)) +
                       " has no volume: give it a mass, or make it static or kinematic",
                   ErrorCode::unsupported};
    }
    // One formula for a given and a derived mass, so that writing the derived one back changes no bit.
    const MassProperties sample = solid ? *solid : unit_mass_of_box_around(def.shape);
    derived.mass = def.mass.value_or(def.density * sample.mass);
    derived.inverse_mass = 1 / derived.mass;
    derived.centre = sample.centre;
    derived.inertia = sample.inertia * (derived.mass / sample.mass);
    derived.inverse_inertia = inverted_inertia(derived.inertia);
    const Vec3 ones{1, 1, 1};
    if (!std::isfinite(derived.inverse_mass) || !is_finite(derived.inertia * ones) ||
        !is_finite(derived.inverse_inertia * ones)) {
      return Error{"the shape is too small or too thin for its inertia to be inverted", ErrorCode::unsupported};
    }
  }
  derived.radius = bounding_radius(def.shape, derived.centre);
  return derived;
}

}  // namespace impinge::detail
