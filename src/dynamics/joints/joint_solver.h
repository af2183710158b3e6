#pragma once

#include <span>
#include <tuple>
#include <vector>

#include "dynamics/joints/lane_fill.h"
#include "dynamics/solver/tiers.h"

namespace impinge::detail {

/// The joints of one step as batches of articulations, and the passes over them. It holds nothing from one step to the
/// next but buffers.
class JointSolver {
 public:
  /// Finds the articulations, and keeps awake those whose motors are running.
  std::span<const Articulation> begin(WorldData& world, std::span<const Constraint> joints);

  /// Sorts them into batches.
  void arrange(const WorldData& world, const Tiers& tiers, const StepSettings& settings);
  std::span<JointBatch> batches() { return batches_; }
  /// The links whose free flight is worked out here, sub-step by sub-step.
  const IndexSet& flown() const { return flown_; }

  /// `load`, `run` and `store` work on one tier, whose `settings` these are.
  void load(const WorldData& world, std::size_t tier, Movers& movers, const StepSettings& settings,
            const Executor& executor);
  void set_substep(std::uint32_t done) { context_.substeps_done = done; }
  void run(JointPass pass, const Executor& executor);
  /// After the movers have stored their paths: replaces those of the links.
  void store(const WorldData& world, Paths& paths, const Executor& executor);

  /// Where something was in a link's way, has its whole articulation wait with it.
  void hold_together(const WorldData& world, Paths& paths);

  /// Leaves the forces in the joints, and breaks those that gave way.
  void finish(WorldData& world, const StepSettings& settings);

 private:
  struct Outcome {
    JointResult<Scalars> result;
    std::array<double, most_joint_rows> row_forces{};
  };

  struct Move {
    Vec3 translation, rotation;
  };

  void for_each_batch(const Executor& executor, auto visit);
  void place_batches();
  Outcome outcome_of(const JointBatch& batch, std::size_t lane, std::size_t joint) const;
  Move move_of(const WorldData& world, const JointBatch& batch, std::size_t lane, std::size_t link) const;
  void set_move(const WorldData& world, const JointBatch& batch, std::size_t lane, std::size_t link,
                const Move& move) const;
  void take_paths(const WorldData& world, const JointBatch& batch, std::size_t lane, Paths& paths, bool has_waited);
  bool wait_together(const WorldData& world, JointBatch& batch, std::size_t lane, Paths& paths);

  Articulations finder_;
  std::span<const Articulation> articulations_;
  std::vector<std::pair<std::tuple<std::size_t, Care, std::uint64_t>, const Articulation*>> order_;

  std::size_t width_ = 1;
  double substep_rate_ = 0;          // in tier 0
  std::vector<JointBatch> batches_;  // by tier
  std::span<JointBatch> loaded_;
  IndexSet flown_, broken_;
  std::vector<Wide> numbers_;
  std::vector<std::uint32_t> slots_;
  std::vector<Heft> hefts_;  // as long as `slots_`
  JointContext context_;

  std::vector<Outcome> outcomes_;  // by joint index
  std::vector<Move> moves_;        // by body index: a link's path, as long as its joints are closed
};

}  // namespace impinge::detail
