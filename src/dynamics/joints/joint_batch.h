#pragma once

#include <array>
#include <cstdint>

#include "dynamics/joints/articulations.h"
#include "dynamics/solver/body_frame.h"
#include "dynamics/solver/lanes.h"

// Articulations of one layout, one to each vector lane. No lane's result depends on another's, so a batch is as wide as
// the processor's vectors, and the bits are still the same everywhere.
//
// Each struct here is nothing but numbers. With `Scalars` it is one lane's view, and in the kernel each number is a
// vector. Vectors are in the world's axes, and places are from the articulation's first body.

namespace impinge::detail {

struct Scalars {
  using Real = double;
  using Vector = Vec3;
  using Matrix = Mat3;
  using Turn = Quat;
};

/// A velocity or an impulse of a whole body.
template <typename N>
struct Spatial {
  typename N::Vector linear, angular;
};

template <typename N>
struct LinkPlace {
  typename N::Vector centre;
  typename N::Turn rotation;
};

template <typename N>
struct LinkGiven : LinkPlace<N> {
  typename N::Real inverse_mass, radius;
  typename N::Matrix inertia, inverse_inertia;  ///< in its own frame
  typename N::Matrix from_spin, to_spin;        ///< between the movers' spin and the angular velocity
};

template <typename N>
struct LinkOf : LinkGiven<N> {
  Spatial<N> applied;  ///< what the joints have added to the mover's velocity in this sub-step
  Spatial<N> start, velocity;
  LinkPlace<N> ahead;                                              ///< where that takes it in a sub-step
  typename N::Vector spin_ahead;                                   ///< and its angular velocity there
  Spatial<N> merged, pushed;                                       ///< on the way to the root, and back from it
  typename N::Vector shifting;                                     ///< the inverse mass along each axis
  typename N::Matrix turning;                                      ///< the inverse inertia
  typename N::Matrix eased;                                        ///< the same with the damper of its `strain`
  typename N::Matrix merged_linear, merged_mixed, merged_angular;  ///< its inverse mass with what lies beyond it
  typename N::Real strain, next_strain;                            ///< see tension-inl.h
  typename N::Matrix stiffness, kept;                              ///< likewise
  Spatial<N> trial;                                                ///< for loops
};

template <typename N>
struct JointResult {
  Spatial<N> sum;  ///< of the impulses on B so far, about its anchor
  typename N::Real angle;
  typename N::Real holds;  ///< 1, or 0 once it has broken
};

template <typename N>
struct JointGiven : JointResult<N> {
  typename N::Vector anchor_a, anchor_b;  ///< from the centre of mass, in the link's frame
  typename N::Turn frame_a, frame_b, aim;
  typename N::Real give_a, give_b;               ///< how a force on the anchor turns a link that is a radian askew
  typename N::Real break_impulse, break_moment;  ///< in a whole step
};

template <typename N>
struct JointOf : JointGiven<N> {
  typename N::Vector lever_a, lever_b, apart;
  Spatial<N> load;                                                      ///< on B in this sub-step
  typename N::Real lower[most_joint_rows * (most_joint_rows - 1) / 2];  ///< L of L D Lᵀ, row after row
};

template <typename N>
struct RowGiven {
  typename N::Real impulse;  ///< in this sub-step
  typename N::Real goal;     ///< the position that is held, or that a spring or a motor aims at
  typename N::Real lower, upper;
  typename N::Real most;     ///< a motor's impulse
  typename N::Real speed;    ///< a motor's. For a spring, the row's own as the sub-step began
  typename N::Real braking;  ///< what a position motor can; 0 for a speed motor
  typename N::Real stiffness, damping;
};

/// Its speed is linear · (B's velocity - A's) + b · B's angular velocity - a · A's.
template <typename N>
struct RowOf : RowGiven<N> {
  typename N::Vector linear, a, b;
  Spatial<N> response;  ///< of the parent, less that of the rows before
  typename N::Real target, inverse_pivot;
  typename N::Real solved;  ///< by the last projection
  typename N::Real position, is_solved, compliance;
  typename N::Real base;  ///< the impulse before this pass
  typename N::Real step;  ///< in this pass
  typename N::Real bend, next_bend;
  typename N::Real state, low, high, wanted;    ///< see laws-inl.h
  typename N::Real strain;                      ///< see tension-inl.h
  typename N::Real guess, residual, direction;  ///< for loops
};

enum class JointPass {
  prepare,           ///< changes no body
  warm_start,        ///< solves them before the contacts, which would otherwise see any jolt of the last sub-step again
  push,              ///< gives the velocities that keep the joints closed, and moves the links by them
  relax,             ///< finds the rows anew, and takes away the speed along them
  close,             ///< moves the links until the joints are closed, and changes no velocity
  prepare_response,  ///< for the rows that are held, alone
  respond,           ///< takes away the speed along those
};

struct JointContext {
  Twist* velocities = nullptr;
  double substep = 0;
  double dt = 0;
  double max_push_speed = 0;
  std::uint32_t substeps_done = 0, substeps = 1;

  // For reduced batches: by slot, and then by joint index.
  const Twist* travels = nullptr;
  const SpinFactor* factors = nullptr;
  const BodyFrame* frames = nullptr;
  const JointState* joints = nullptr;
};

/// How much work a batch gets.
enum class Care : std::uint8_t {
  full,
  crowded,  ///< its limits of angles lag by a sub-step, and it makes no allowance for curved paths
  reduced,  ///< crowded and plain, so it is solved in reduced coordinates: see limbs.h
  calm,     ///< reduced, and so slow that its levers stay as they were at the start of the step
};

struct JointBatch {
  std::array<const Articulation*, batch_width> lanes{};  ///< a spare lane repeats the first
  std::size_t used = 0;
  std::size_t tier = 0;
  Care care = Care::full;

  double *links = nullptr, *joints = nullptr, *rows = nullptr;
  std::uint32_t* slots = nullptr;  ///< by link, then lane

  Wide gap{};        ///< the widest, after `relax`
  Wide tolerance{};  ///< the gap that `close` leaves
  Wide reach{};      ///< the farthest that it may move a link
  bool is_damped = false;

  bool is_reduced() const { return care >= Care::reduced; }
  const Articulation& shape() const { return *lanes[0]; }
};

/// How many lanes a batch has on this processor.
std::size_t joint_lane_count();

void run_joint_batch(JointPass pass, JointBatch& batch, const JointContext& context);

}  // namespace impinge::detail
