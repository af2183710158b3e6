#pragma once

// Jolt.h must come before Jolt's other headers.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/RegisterTypes.h>

#include "impinge/base/pose.h"

namespace impinge::bench {

/// Call this before anything else of Jolt's. It aborts if the library was built with other definitions.
inline void start_jolt() {
  JPH::RegisterDefaultAllocator();
  JPH::Factory::sInstance = new JPH::Factory;
  JPH::RegisterTypes();
}

inline JPH::Vec3 to_jolt(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

inline JPH::Quat to_jolt(const Quat& q) {
  return JPH::Quat(JPH::Vec4(to_jolt(Vec3{q.x, q.y, q.z}), static_cast<float>(q.w))).Normalized();
}

inline Vec3 from_jolt(const JPH::Vec3& v) { return {v.GetX(), v.GetY(), v.GetZ()}; }
inline Quat from_jolt(const JPH::Quat& q) { return normalized(Quat{q.GetX(), q.GetY(), q.GetZ(), q.GetW()}); }

}  // namespace impinge::bench
