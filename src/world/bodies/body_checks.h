#pragma once

#include <string>
#include <string_view>

#include "shape/checks.h"
#include "world/world_data.h"

// What a body may be, and what follows from its definition.

namespace impinge::detail {

/// An error such as "body 3: its fat box is empty".
inline Error error_about(const char* what, std::uint32_t index, const Error& problem) {
  return within(std::string(what) + " " + std::to_string(index), problem);
}

/// Refuses a vector that is not finite or is beyond 1e30, calling it `name`.
Result<> check_vector(const Vec3& v, std::string_view name);

Result<> check_velocity(BodyMotion motion, const Vec3& velocity, const Vec3& angular_velocity);

Result<> check_target(BodyMotion motion, const Pose& target);

/// Checks all but whether the body's mass can be derived.
Result<> check_body(const BodyDef& def);

/// `def` has passed `check_body`.
Result<BodyMass> derive_mass(const BodyDef& def);

}  // namespace impinge::detail
