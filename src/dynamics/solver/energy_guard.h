#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/continuous/paths.h"
#include "dynamics/solver/tiers.h"

namespace impinge::detail {

/// Sees to it that no island ends a step with more kinetic energy than it had, plus the work of the forces on it.
///
/// The solver holds each lever still for a step, and a body that waits at an obstacle has still felt a whole step of
/// gravity. Both can add energy when a body turns or falls far for its size. It holds only buffers.
class EnergyGuard {
 public:
  /// Before any velocity changes. It leaves alone the islands that are driven or powered.
  void begin(const WorldData& world, std::span<const std::uint32_t> awake, Tiers& tiers, const StepSettings& settings);

  /// Before the bodies move: cuts the paths of bodies that would climb higher than their energy can take them.
  /// `depenetrate` gets the bodies whose paths were cut, which may now end in an overlap.
  void shorten(const WorldData& world, Paths& paths, FunctionRef<void(std::span<const std::uint32_t>)> depenetrate);

  /// After the bodies have moved. An island that leans on nothing keeps its momentum, but for what a wait has added.
  void finish(WorldData& world, const Paths& paths);

 private:
  struct Member {
    std::uint32_t body = 0;
    std::uint32_t island = 0;
    Vec3 force, torque;
    double energy = 0;  ///< kinetic, at the start
    double unpaid = 0;  ///< the work of its rise, beyond that
  };

  /// Each body keeps a share of its motion relative to a common velocity.
  struct Scaling {
    Vec3 common;
    double kept = 1;
  };

  /// Of an island, and of those that it has taken in.
  struct Account {
    std::uint32_t holder = 0;  ///< the island whose account now stands for this one
    double start = 0;          ///< the kinetic energy
    double noise = 0;          ///< what its slow bodies lack of the energy of the solver's noise
    double slack = 0;          ///< for joints, unless a body had to wait and so felt more of its weight than it should
    double work = 0;
    double lift = 0;      ///< the work of leaving overlaps that were there at the start
    double shifted = 0;   ///< the work of leaving new ones: the solver gave it the speed of a fall that did not happen
    double windfall = 0;  ///< see `Path`
    double energy = 0;
    double mass = 0;
    Vec3 momentum;
    Vec3 held_back;  ///< the force on its bodies that went only part of the way, but have felt a whole step of it
    std::uint32_t bodies = 0;
    bool is_grounded = false;
    bool is_coarse = false;   ///< some body of it is
    bool is_hoisted = false;  ///< some body of it rises well above where its own energy would take it
    bool has_joints = false;
    bool is_carried = false;  ///< by a body with no account, which would run into it if it fell behind
    bool is_driven = false;   ///< by a kinematic one, which pays for that

    double budget() const { return start + work + lift; }
    double gain() const;      ///< beyond what it is forgiven
    double excess() const;    ///< negative if it is owed energy
    Scaling scaling() const;  ///< that takes the excess
    bool can_be_cut() const { return (is_coarse || is_hoisted) && !has_joints && !is_carried; }
    bool climbs_too_high() const;
    void take_in(Account& other);
  };

  void pool_with_leaders(const WorldData& world, const Paths& paths);
  bool add_up_work(const WorldData& world, const Paths& paths);
  void excuse_lift(const WorldData& world, Member& member);

  std::vector<Member> members_;
  std::vector<Account> accounts_;       // by the body that names the island
  std::vector<std::uint32_t> cut_;      // bodies
  std::vector<std::uint32_t> picked_;   // places in `members_`
  std::vector<std::uint32_t> waiting_;  // likewise: those whose paths the sweep has cut
  double dt_ = 0;
};

}  // namespace impinge::detail
