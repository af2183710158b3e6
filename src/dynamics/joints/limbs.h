#pragma once

#include "dynamics/joints/joint_batch.h"

// A plain articulation is a small free tree of like masses, as a ragdoll is, whose joints are balls, hinges and welds
// with nothing to them but limits. In a crowd it is solved in reduced coordinates, at a fraction of the cost.
//
// A limb is a link with the joint to its parent. Its own point is that joint's anchor, and the root's is its centre of
// mass. As in joint_batch.h, each struct is nothing but numbers, and vectors are in the world's axes.

namespace impinge::detail {

/// Past these, errors would add up along a chain, or a light link would need the dampers of tension-inl.h.
inline constexpr std::size_t most_limbs = 32;
inline constexpr double most_limb_mass_ratio = 32;

/// Every joint of a limb begins with the rows that hold its anchor. The rest are of angles, and the limits come last.
inline constexpr std::size_t anchor_rows = 3;
inline constexpr std::size_t most_angle_rows = 3;

template <typename N>
struct LimbResult {
  Spatial<N> move;  ///< in the whole step: a translation, and an axis times an angle
  JointResult<N> joint;
  typename N::Real impulses[anchor_rows + most_angle_rows];  ///< of its rows, in a sub-step
};

template <typename N>
struct SymmetricOf {
  typename N::Real xx, yy, zz, xy, xz, yz;
};

template <typename N>
struct LimitOf {
  typename N::Vector response;  ///< the limb's turn for a unit of speed along the row; zero unless it is at a limit
  typename N::Real position, lower, upper;
  typename N::Real side;  ///< -1 at the lower limit, 1 at the upper, or 0
  typename N::Real impulse;
};

template <typename N>
struct LimbOf : LimbResult<N> {
  // As the step begins.
  typename N::Vector start_to_centre, start_anchor, start_gap;  ///< the anchor is from the parent's centre
  typename N::Vector own_z, parent_z, own_x, parent_x;          ///< of the joint's two frames

  SymmetricOf<N> inertia;  ///< about its centre
  Spatial<N> total;        ///< of `applied`, over the sub-steps before this one

  typename N::Real mass;
  typename N::Matrix to_momentum;  ///< from the movers' spin. Its transpose gives that from the angular velocity
  typename N::Vector to_centre;    ///< from its own point
  typename N::Vector from_parent;  ///< from the parent's point to its own
  Spatial<N> applied;              ///< what the joints have added to the mover's velocity in this sub-step

  typename N::Vector spin;  ///< its angular velocity after the last pass

  // Its articulated inertia, which includes all that lies beyond it.
  typename N::Matrix mixed;  ///< the momentum from a turn
  SymmetricOf<N> angular;    ///< the angular momentum from a turn. For the root, the inverse of the linear part
  SymmetricOf<N> freedom;    ///< the inverse of the angular part, within the turns that the joint leaves free

  typename N::Vector axes[most_angle_rows];  ///< a row's speed is its axis times the limb's turn against its parent
  LimitOf<N> limits[2];
};

enum class LimbPass {
  prepare,     ///< changes no body
  warm_start,  ///< as in `JointPass`
  push,        ///< also turns the levers by a sub-step, unless the batch is calm
  relax,
  finish,  ///< gives the results, with the joints closed
  close,   ///< mends each `move`, so that the joints end closed. It keeps the centre of mass
};

/// The batch's `links` are limbs.
void run_limb_batch(LimbPass pass, JointBatch& batch, const JointContext& context);

}  // namespace impinge::detail
