#pragma once

#include <array>
#include <span>
#include <vector>

#include "dynamics/contacts/contact_solver.h"

namespace impinge::detail {

/// The friction under a body that spins on a face. Its *footprint* is all the patches in which that face lies on the
/// ground: one for each tile.
///
/// A batch rubs each patch at the place where its load was in the last step. Under a spin the points of a patch are
/// new at every step, so that place is a poor guess, and the forces of several tiles do not cancel. This gives the
/// whole footprint one ellipsoidal limit surface (Howe and Cutkosky, "Practical Force-Motion Models for Sliding
/// Manipulation", 1996), on the loads that it has now. It holds only buffers.
class Footprints {
 public:
  /// After the batches have been started: takes over the friction of the lanes that spin. `contacts` must last.
  void load(const WorldData& world, const Colouring& colouring, ContactSolver& contacts, double dt);

  /// After a pass has set the loads. A footprint that is about to stick is handed back to its batches.
  void solve();

  void store(WorldData& world, const StepSettings& settings);

 private:
  /// A force along the two tangents of a patch and a twist about its normal, or the speeds that those oppose.
  using Planar = Vec3;

  /// One patch of a footprint.
  struct Foot {
    Batch* batch = nullptr;
    std::size_t lane = 0;
    std::uint32_t patch = 0;
    std::uint32_t spinner = 0;  ///< a body's index
    std::uint32_t child = 0;    ///< its part, if it is a compound
    std::uint32_t first = 0;    ///< the `order` of the first foot of its footprint
    std::uint32_t order = 0;
    double coefficient = 0;
    Planar impulse;     ///< on B, in one sub-step
    Planar drag;        ///< the sum over the points of their limits times their slips
    double limit = 0;   ///< the sum of those limits
    double side = 1;    ///< -1 if the spinner is A
    double height = 0;  ///< of the spinner's centre of mass, along the normal
    Vec3 drift;         ///< the velocity of the ground under that
    /// For each point: the slip along each tangent that a unit of twist adds to that at the centre of friction.
    std::array<std::array<double, 2>, Constraint::largest_size> arms{};
    bool is_handed_back = false;

    Vec3 force_of(const Planar& planar) const;
    Planar planar_of(const Vec3& force) const;
    void swap_with_lane();
  };

  void add_foot(const WorldData& world, const Constraint& contact, Batch& batch, std::size_t lane);
  void group_feet(const WorldData& world);
  Planar slip_of(const Foot& foot) const;
  void set_impulse(Foot& foot, const Planar& impulse) const;
  void rub(std::span<Foot> footprint) const;

  std::vector<Foot> feet_;  // by footprint
  const BatchContext* bodies_ = nullptr;
};

}  // namespace impinge::detail
