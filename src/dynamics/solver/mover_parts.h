#pragma once

#include <cstdint>
#include <span>

#include "dynamics/solver/body_frame.h"
#include "dynamics/solver/lanes.h"
#include "impinge/base/pose.h"
#include "world/bodies/body_parts.h"
#include "world/buffers/index_set.h"

// What a step keeps of each awake body, and how it is worked out for several at once.

namespace impinge::detail {

struct Drive {
  Twist gain;    ///< in one sub-step. Each `spare` is the share that damping leaves
  Twist before;  ///< the velocity before this sub-step's contacts. `linear.spare` counts how often they changed it
};

struct alignas(64) StartSpin {
  PaddedVec3 start;  ///< in the solver's coordinates
  /// Half of what the body's own inertia does to its angular velocity, in its own frame. `spare` is 1 if it whirls.
  PaddedVec3 half_drift;
};

struct MoverLoad {
  // By body index.
  const Pose* poses = nullptr;
  const BodyMass* masses = nullptr;
  const Movement* movements = nullptr;
  const Collider* colliders = nullptr;
  const IndexSet* flown = nullptr;  ///< these do not tumble

  Vec3 gravity;
  double dt = 0;
  double substep = 0;
  double kept_gap = 0;

  // Where the results go, from the first body's on.
  Twist* velocities = nullptr;
  SpinFactor* factors = nullptr;
  BodyFrame* frames = nullptr;
  Drive* drives = nullptr;
  StartSpin* spins = nullptr;
};

/// It takes each for a dynamic body with no lock, and no ball or capsule.
void load_movers(std::span<const std::uint32_t> bodies, const MoverLoad& load);

enum class MoverPass : std::uint8_t { first_forces, forces, travel };

/// Some movers in a row.
struct MoverRun {
  std::size_t count = 0;
  Twist* velocities = nullptr;
  Twist* travels = nullptr;
  Drive* drives = nullptr;
  double substep = 0;
};

void advance_movers(MoverPass pass, const MoverRun& run);

/// A lower triangular C with C Cᵀ = `m`. It has a column of zeros for each axis about which the body cannot turn.
inline Mat3 cholesky(const Mat3& m) {
  const auto column = [](const Vec3& rest, double pivot) { return pivot > 0 ? rest * (1 / std::sqrt(pivot)) : Vec3{}; };
  const Vec3 x = column(m.x, m.x.x);
  const Vec3 y = column({0, m.y.y - x.y * x.y, m.y.z - x.y * x.z}, m.y.y - x.y * x.y);
  const double last = m.z.z - x.z * x.z - y.z * y.z;
  return {x, y, column({0, 0, last}, last)};
}

}  // namespace impinge::detail
