#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "dynamics/solver/lanes.h"

// Contact manifolds, four at a time.

namespace impinge::detail {

/// The angular parts of one row.
struct WideRow {
  WideVec3 a, b;
};

struct WidePoint {
  WideRow row;
  Wide mass;  ///< along the normal; 0 for a place that holds no point
  Wide start_gap;
  Wide gap;
  Wide impulse;  ///< in one sub-step
  Wide lever;    ///< the distance from the centre of friction, if the batch has several points
};

/// Friction acts on a manifold as a whole: a force at its centre and a twist.
struct WideFriction {
  std::array<WideVec3, 2> tangents;
  std::array<WideRow, 2> slide_rows;
  std::array<Wide, 2> slide_impulses;
  Wide slide_mobility;  ///< the speed that a unit of impulse gives, in the direction where that is most
  Wide coefficient;
  Wide pushed;  ///< the sum of the normal impulses of the sub-steps so far
  WideRow twist_row;
  Wide twist_impulse;
  Wide twist_mobility;
  Wide cross_mobility;  ///< the slip that a unit of twist gives
};

/// The slip that friction aims at, along each tangent.
struct WideCarry {
  std::array<Wide, 2> speeds;  ///< of a conveyor
  /// Per second. A point travels over a kinematic body that turns, and so the velocity of the ground under it changes.
  std::array<Wide, 2> rates;
};

/// Each side's inverse mass along each axis, which is 0 along a locked one.
struct WideLocks {
  WideVec3 a, b;
};

/// Manifolds that share no dynamic body. Its parts lie in arrays of their own, so that a pass reads only what it needs.
struct Batch {
  std::array<std::uint32_t, batch_width> body_a, body_b;
  WideVec3 normal;
  std::span<WidePoint> points;  ///< as many as the lane with the most
  WideFriction* friction;
  WideCarry* carry;  ///< null unless some lane needs it
  WideLocks* locks;  ///< likewise
  bool is_sided;     ///< some A is awake
  bool may_spin;     ///< it has a face, and some body of it turns
  bool waits;        ///< it may share a dynamic body with the batch before it
};

/// A contact as a damped spring, integrated implicitly over one sub-step.
struct Softness {
  double push_rate = 0;  ///< the speed asked for, per metre of overlap
  double stiffness = 1;  ///< the share of the rigid impulse that is kept
};

struct BatchContext {
  Twist* velocities = nullptr;
  const Twist* travels = nullptr;
  const SpinFactor* factors = nullptr;
  double inverse_substep = 0;
  double max_push_speed = 0;
  double time = 0;           ///< from the start of the step to the middle of this sub-step
  double settled_speed = 0;  ///< a manifold is swept again if a point's speed changed by more than this
  Softness softness;
};

enum class BatchPass {
  push,   ///< solves along the normals, pushing overlaps apart
  relax,  ///< measures the gaps anew, takes back the speed that the pushing added, and applies friction
};

/// Runs batches of one colour.
void run_batches(BatchPass pass, std::span<Batch> batches, const BatchContext& context);

}  // namespace impinge::detail
