#include "world/bodies/body_checks.h"

#include <cmath>
#include <string>

#include "base/ranges.h"
#include "shape/height_field_data.h"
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

/// Sylvester's criterion, for a symmetric matrix.
bool is_positive_definite(const Mat3& m) { return m.x.x > 0 && m.x.x * m.y.y > m.x.y * m.y.x && determinant(m) > 0; }

Result<> check_inertia(const Mat3& inertia) {
  // Moments that were rounded to four digits pass.
  constexpr double rounding = 1e-3;
  if (!is_usable(inertia.x) || !is_usable(inertia.y) || !is_usable(inertia.z))
    return Error{"inertia must be finite and within 1e30"};
  const double trace = inertia.x.x + inertia.y.y + inertia.z.z;
  const Mat3 unit = inertia * (1 / trace);
  if (trace > 0 && max_coordinate(abs(unit - transposed(unit)) * Vec3{1, 1, 1}) > 1e-6)
    return Error{"inertia must be symmetric"};
  if (!(trace > 0) || !is_positive_definite(unit)) return Error{"inertia must have three positive principal moments"};
  if (!is_positive_definite(Mat3{} * (0.5 + rounding) - unit))
    return Error{"inertia is impossible: one principal moment is more than the sum of the other two"};
  return {};
}

std::optional<std::size_t> given_triangle_count(const Shape& shape) {
  if (const auto* scaled = std::get_if<Scaled>(&shape)) return given_triangle_count(scaled->shape());
  if (const auto* mesh = std::get_if<Mesh>(&shape)) return mesh->triangles().triangles.size();
  const auto* field = std::get_if<HeightField>(&shape);
  if (field == nullptr) return std::nullopt;
  return std::size_t{2} * (field->data().grid().columns - 1) * (field->data().grid().rows - 1);
}

Result<> check_materials(const Shape& shape, const TriangleMaterials& materials) {
  const std::optional<std::size_t> count = given_triangle_count(shape);
  if (!count)
    return Error{"triangle_materials are for a mesh or a height field, not a " + std::string(type_name(shape))};
  if (*count == materials.indices().size()) return {};
  return Error{"triangle_materials has " + std::to_string(materials.indices().size()) + " indices, but the shape has " +
               std::to_string(*count) + " triangles"};
}

}  // namespace

Result<> check_target(BodyMotion motion, const Pose& target) {
  if (motion != BodyMotion::kinematic) return Error{"only a kinematic body can have a target"};
  const Result<> checked = validate(target);
  return checked ? checked : within("target", checked.error());
}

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
  for (const Result<>& checked :
       {check_vector(def.centre_of_mass.value_or(Vec3{}), "centre_of_mass"),
        check_vector(def.surface_velocity, "surface_velocity"), def.inertia ? check_inertia(*def.inertia) : Result<>{},
        def.triangle_materials ? check_materials(def.shape, *def.triangle_materials) : Result<>{},
        def.target ? check_target(def.motion, *def.target) : Result<>{}}) {
    if (!checked) return checked;
  }
  return validate_ranges({{"mass", def.mass.value_or(1), Allowed::positive},
                          {"density", def.density, Allowed::positive},
                          {"restitution", def.restitution, Allowed::share},
                          {"gravity_scale", def.gravity_scale, Allowed::any},
                          {"friction", def.friction, Allowed::not_negative},
                          {"rolling_resistance", def.rolling_resistance, Allowed::not_negative},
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
    derived.centre = def.centre_of_mass.value_or(sample.centre);
    derived.inertia =
        def.inertia ? (*def.inertia + transposed(*def.inertia)) * 0.5 : sample.inertia * (derived.mass / sample.mass);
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
