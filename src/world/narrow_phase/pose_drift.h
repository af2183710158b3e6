#pragma once

#include <span>

#include "impinge/world/state.h"
#include "world/bodies/body_parts.h"
#include "world/lanes/wide.h"

// How the two bodies of a pair stand against each other, and whether that has changed since their points were found.

namespace impinge::detail {

struct PoseDrift {
  PaddedVec3 position;  ///< of B in A's frame. `spare` is how far past the reuse distance a point of B may have moved
  PaddedVec3 rotation;  ///< likewise, with w for `spare`

  Pose b_in_a() const { return {position.xyz, {rotation.xyz.x, rotation.xyz.y, rotation.xyz.z, rotation.spare}}; }
  bool has_stayed() const { return position.spare < 0; }
};

struct DriftContext {
  const Pose* poses = nullptr;
  const BodyMass* masses = nullptr;
  const PoseCache* caches = nullptr;
  double reuse_distance = 0;
};

/// There are a whole number of batches of `pairs`, and as many `drifts`.
void measure_drifts(std::span<const BodyPair* const> pairs, PoseDrift* drifts, const DriftContext& context);

}  // namespace impinge::detail
