#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "impinge/world/body.h"

namespace impinge {

/// The name of each `BodyMotion` in files and in Python, in the order of its values.
inline constexpr std::array<std::string_view, 3> motion_names{"static", "kinematic", "dynamic"};

/// The name of each field of `AxisLocks`, and the field.
inline constexpr std::array<std::pair<std::string_view, bool AxisLocks::*>, 6> lock_names{{{"x", &AxisLocks::x},
                                                                                           {"y", &AxisLocks::y},
                                                                                           {"z", &AxisLocks::z},
                                                                                           {"rx", &AxisLocks::rx},
                                                                                           {"ry", &AxisLocks::ry},
                                                                                           {"rz", &AxisLocks::rz}}};

/// Calls `visit(name, field)` for each field of a `BodyDef`, which may be const. Scenes, saved worlds and Python all
/// take their names from here, and so can a format or a binding of your own.
template <typename Def, typename Visit>
void for_each_body_field(Def& def, Visit visit) {
  // This fails to compile when `BodyDef` gains a field.
  auto& [pose, shape, motion, sensor, nearest_hit_only, layers, mask, awake, can_sleep, velocity, angular_velocity,
         mass, density, friction, restitution, linear_damping, angular_damping, gravity_scale, user_data,
         centre_of_mass, inertia, lock, rolling_resistance, surface_velocity, triangle_materials, target] = def;
  visit("shape", shape);
  visit("motion", motion);
  visit("pose", pose);
  visit("velocity", velocity);
  visit("angular_velocity", angular_velocity);
  visit("mass", mass);
  visit("density", density);
  visit("friction", friction);
  visit("restitution", restitution);
  visit("linear_damping", linear_damping);
  visit("angular_damping", angular_damping);
  visit("gravity_scale", gravity_scale);
  visit("sensor", sensor);
  visit("nearest_hit_only", nearest_hit_only);
  visit("layers", layers);
  visit("mask", mask);
  visit("awake", awake);
  visit("can_sleep", can_sleep);
  visit("user_data", user_data);
  visit("centre_of_mass", centre_of_mass);
  visit("inertia", inertia);
  visit("lock", lock);
  visit("rolling_resistance", rolling_resistance);
  visit("surface_velocity", surface_velocity);
  visit("triangle_materials", triangle_materials);
  visit("target", target);
}

}  // namespace impinge
