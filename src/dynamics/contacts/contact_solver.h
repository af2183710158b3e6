#pragma once

#include <span>
#include <vector>

#include "dynamics/contacts/batch.h"
#include "dynamics/solver/colouring.h"
#include "dynamics/solver/movers.h"

namespace impinge::detail {

/// The contacts of one step as batches, and the passes over them. It holds nothing from one step to the next but
/// buffers.
class ContactSolver {
 public:
  /// `colouring` must last until `store`. `refinement` is how many times the usual sub-steps `settings` has.
  void load(const WorldData& world, const Colouring& colouring, Movers& movers, const StepSettings& settings,
            double refinement, const Executor& executor);

  /// Runs `count` batches in order, from `first` on.
  void run(BatchPass pass, std::size_t first, std::size_t count) {
    run_batches(pass, {&batches_[first], count}, context_);
  }

  /// Leaves the impulses in the patches, for the next step to start from, and the normal impulse of the whole step in
  /// `pushed`, by patch.
  void store(WorldData& world, std::span<double> pushed, const StepSettings& settings, const Executor& executor) const;

  /// The normal impulse of one manifold in this sub-step.
  double load_on(std::size_t batch, std::size_t lane) const;

  void set_time(double time) { context_.time = time; }

 private:
  /// Of the last body met that is not awake. Most often the next is the same.
  struct StillFrame {
    std::uint32_t body = Constraint::none;
    BodyFrame frame;
  };

  void lay_out_batches();
  void prefetch_patches(const WorldData& world, std::size_t batch) const;
  void fill_batch(std::size_t index, const WorldData& world, const Movers& movers, double carried, StillFrame& still);

  const Colouring* colouring_ = nullptr;
  std::vector<Batch> batches_;
  std::vector<WidePoint> points_;
  std::vector<WideFriction> frictions_;
  std::vector<WideCarry> carries_;
  std::vector<std::size_t> first_points_;  // by batch, and then the end of the last
  BatchContext context_;
};

}  // namespace impinge::detail
