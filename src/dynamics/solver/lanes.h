#pragma once

#include <array>

#include "impinge/base/mat3.h"
#include "world/lanes/wide.h"

// What the solvers of all kinds share. A batch is constraints with no dynamic body in common, one to each vector lane.
//
// A body's spin is held as u, where its angular velocity is L u and L Lᵀ is its inverse inertia. The angular part of a
// row, Lᵀ (r × d), then both measures the speed along d and gives the response to an impulse, which halves the data.

namespace impinge::detail {

/// A body's velocity, or how far it has gone in this step. For a velocity, `linear.spare` is the inverse mass and
/// `angular.spare` is 1; both are 0 for a body that contacts do not move.
struct alignas(64) Twist {
  PaddedVec3 linear;
  PaddedVec3 angular;
};

/// The columns of L. It is the identity for a kinematic body.
using SpinFactor = std::array<PaddedVec3, 3>;

inline Mat3 factor_matrix(const SpinFactor& factor) { return {factor[0].xyz, factor[1].xyz, factor[2].xyz}; }

}  // namespace impinge::detail
