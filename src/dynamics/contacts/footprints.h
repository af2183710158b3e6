#pragma once

#include <array>
#include <span>
#include <vector>

#include "dynamics/contacts/contact_solver.h"
#include "dynamics/contacts/friction_lane.h"

namespace impinge::detail {

/// The friction under a body that spins on a face. Its *footprint* is all the patches in which that face lies on the
/// ground: one *foot* for each tile.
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
  struct Foot {
    FrictionLane friction;
    std::uint32_t patch = 0;
    std::uint32_t spinner = 0;  ///< a body's index
    std::uint32_t child = 0;    ///< its part, if it is a compound
    std::uint32_t order = 0;
    std::uint32_t first = 0;  ///< the `order` of the first foot of its footprint
    double side = 1;          ///< -1 if the spinner is A
    Vec3 drift;               ///< the velocity of the ground under the spinner's centre of mass
    Vec3 centre;              ///< of the lane's friction; this and the points are from that centre of mass
    std::array<Vec3, Constraint::largest_size> points{};

    // In one sub-step.
    double limit = 0;         ///< of the friction at all its points
    Planar drag;              ///< the sum over those of the limit times the slip
    double squared_arms = 0;  ///< likewise, times the square of the way from its centre
    double twist = 0;         ///< its rate
  };

  struct Footprint {
    std::span<Foot> feet;
    Vec3 middle;                ///< of a circle round it
    double squared_radius = 0;  ///< 0 for one foot, which has no points within its outline
    bool is_handed_back = false;
  };

  void add_foot(const WorldData& world, const Constraint& contact, const FrictionLane& friction);
  void sort_feet(const WorldData& world);
  static Footprint footprint_of(const WorldData& world, std::span<Foot> feet);
  static void rub(Footprint& footprint);
  static void hand_back(Footprint& footprint, double stoppable, double inset);

  std::vector<Foot> feet_;
  std::vector<Footprint> footprints_;
};

}  // namespace impinge::detail
