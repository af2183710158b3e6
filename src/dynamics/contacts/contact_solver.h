#pragma once

#include <span>
#include <vector>

#include "base/uninitialized.h"
#include "dynamics/contacts/batch_source.h"
#include "dynamics/solver/colouring.h"
#include "dynamics/solver/movers.h"

namespace impinge::detail {

/// Leaves the impulses of a lane with `count` points in its patch, as those of a whole step.
void store_lane(const Batch& batch, std::size_t lane, std::uint32_t count, ContactPatch& patch, double substeps);

/// The contacts of one step as batches, and the passes over them. It holds nothing from one step to the next but
/// buffers.
class ContactSolver {
 public:
  /// `colouring` and `movers` must last until `finish`. `refinement` is how many times the usual sub-steps `settings`
  /// has.
  void begin(const WorldData& world, const Colouring& colouring, Movers& movers, const StepSettings& settings,
             double refinement);

  /// Sets up `count` batches in order, from `first` on, and applies the impulses that the last step ended with.
  void start(const WorldData& world, std::size_t first, std::size_t count);

  /// Runs `count` batches in order, from `first` on.
  void run(BatchPass pass, std::size_t first, std::size_t count) {
    run_batches(pass, {&batches_[first], count}, context_);
  }

  /// The last `BatchPass::relax`. It leaves the impulses in the patches, for the next step to start from, and the
  /// normal impulse of the whole step in `pushed`, by patch.
  void finish(WorldData& world, std::span<double> pushed, std::size_t first, std::size_t count);

  /// The normal impulse of one manifold in this sub-step.
  double load_on(std::size_t batch, std::size_t lane) const;

  Batch& batch(std::size_t index) { return batches_[index]; }
  const BatchContext& context() const { return context_; }
  void set_time(double time) { context_.time = time; }

 private:
  struct Draft {
    BatchSource source;
    Uninitialized<std::array<BodyFrame, batch_width>> still_frames;  ///< of the other A that are not awake
    unsigned special_lanes = 0;                                      ///< a bit for each that `amend_lane` must see
  };

  /// The first body that is not awake in a run of batches. Mostly all of them are this one.
  struct Ground {
    std::uint32_t body = BodyId::none;
    BodyFrame frame;
  };

  void lay_out_batches(bool has_locks);
  void draft_batch(const WorldData& world, std::size_t index, Ground& ground, Draft& draft);
  void amend_lane(const WorldData& world, std::size_t index, std::size_t lane);

  const Colouring* colouring_ = nullptr;
  const Movers* movers_ = nullptr;
  double carried_ = 0;  // turns a stored impulse into one for a sub-step
  double substeps_ = 1;
  std::vector<Batch> batches_;
  std::vector<WidePoint> points_;
  std::vector<WideFriction> frictions_;
  std::vector<WideCarry> carries_;
  std::vector<WideLocks> locks_;
  std::vector<std::size_t> first_points_;  // by batch, and then the end of the last
  BatchContext context_;
};

}  // namespace impinge::detail
