#pragma once

#include <array>
#include <cstddef>

#include "impinge/base/mat3.h"

// What the solvers of all kinds share. A batch is constraints with no dynamic body in common, one to each vector lane.
//
// A body's spin is held as u, where its angular velocity is L u and L Lᵀ is its inverse inertia. The angular part of a
// row, Lᵀ (r × d), then both measures the speed along d and gives the response to an impulse, which halves the data.

namespace impinge::detail {

/// It is the same whatever the processor's vectors hold, and so are the results.
inline constexpr std::size_t batch_width = 4;

/// Three coordinates and a spare number, to be loaded as one vector.
struct alignas(32) PaddedVec3 {
  Vec3 xyz;
  double spare = 0;
};

/// A body's velocity, or how far it has gone in this step. For a velocity, `linear.spare` is the inverse mass and
/// `angular.spare` is 1; both are 0 for a body that contacts do not move.
struct alignas(64) Twist {
  PaddedVec3 linear;
  PaddedVec3 angular;
};

/// The columns of L. It is the identity for a kinematic body.
using SpinFactor = std::array<PaddedVec3, 3>;

inline Mat3 factor_matrix(const SpinFactor& factor) { return {factor[0].xyz, factor[1].xyz, factor[2].xyz}; }

/// One number for each constraint of a batch.
struct alignas(32) Wide : std::array<double, batch_width> {};

struct WideVec3 {
  Wide x, y, z;

  Vec3 get(std::size_t lane) const { return {x[lane], y[lane], z[lane]}; }
  void set(std::size_t lane, const Vec3& v) {
    x[lane] = v.x;
    y[lane] = v.y;
    z[lane] = v.z;
  }
};

enum class BatchPass {
  prepare,     ///< turns offsets into rows and masses; changes no body
  warm_start,  ///< applies the impulses that the last step ended with
  push,        ///< solves along the normals, pushing overlaps apart
  relax,       ///< measures the gaps anew, takes back the speed that the pushing added, and applies friction
};

}  // namespace impinge::detail
