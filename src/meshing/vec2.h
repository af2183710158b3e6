#pragma once

#include "base/planar/vec2.h"
#include "impinge/base/vec3.h"

namespace impinge::meshing {

using planar::Vec2;

constexpr Vec2 flat(const Vec3& v) { return {v.x, v.y}; }
constexpr Vec3 lifted(const Vec2& v) { return {v.x, v.y, 0}; }

/// The unit vector at `angle` from x. Right angles come out exact.
inline Vec2 heading(double angle) {
  const auto snapped = [](double value) { return std::abs(value) < 1e-15 ? 0 : value; };
  return {snapped(std::cos(angle)), snapped(std::sin(angle))};
}

}  // namespace impinge::meshing
