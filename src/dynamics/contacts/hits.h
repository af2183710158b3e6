#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/contacts/bounces.h"
#include "dynamics/contacts/plastic_hits.h"
#include "dynamics/solver/constraint.h"
#include "dynamics/solver/tiers.h"
#include "impinge/dynamics/step.h"
#include "world/world_data.h"

namespace impinge::detail {

/// Finds the hits of one step, has their impulses given before the solver, and raises their events. It holds only
/// buffers.
class Hits {
 public:
  /// Notes the pairs that are about to meet, and changes the velocities of the bodies that are hit. It leaves out the
  /// contacts of a body in flight with ground that it will only pass close by, and those of a hit that has to wait.
  void begin(WorldData& world, std::span<const std::uint32_t> awake, std::span<Constraint> constraints,
             const Tiers& tiers, std::span<JointBatch> joints, const StepSettings& settings, const Executor& executor);

  /// After the solver: raises an event for each pair that did meet, and gives this step's begin events their impulses.
  /// `pushed` is by patch.
  void finish(WorldData& world, std::span<const double> pushed);

 private:
  struct Meeting {
    ContactEvent event;
    std::uint32_t record = 0;
  };

  void classify(const WorldData& world, std::span<const std::uint32_t> awake, std::span<Constraint> constraints,
                const Tiers& tiers, const StepSettings& settings, const Executor& executor);
  bool note_meeting(WorldData& world, std::span<Constraint> of_pair, const StepSettings& settings);
  void chain_islands(std::span<const Constraint> constraints, const Tiers& tiers);
  void solve_island(WorldData& world, std::span<Constraint> constraints, const Tiers& tiers, std::uint32_t name,
                    const StepSettings& settings);

  std::vector<std::uint8_t> kinds_;        // by constraint
  std::vector<std::uint8_t> is_stirring_;  // by body index; 0 between steps
  std::vector<Meeting> meetings_;
  IndexSet hit_islands_;               // empty between steps
  std::vector<std::uint32_t> firsts_;  // by island: its first constraint
  std::vector<std::uint32_t> nexts_;   // by constraint: the next of its island
  std::vector<Constraint> island_;     // those of one
  std::vector<Constraint> due_;        // its plastic hits that need not wait
  Impulses impulses_;
  Bounces bounces_;
  PlasticHits plastic_hits_;
};

}  // namespace impinge::detail
