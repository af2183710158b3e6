#pragma once

#include <span>
#include <vector>

#include "dynamics/joints/lane_fill.h"

namespace impinge::detail {

/// Lets a bounce, which comes before the solver, feel the joints of the bodies that it hits. It holds only buffers.
class JointResponse {
 public:
  /// `batches` must last until `finish`. It fills them as it needs, so they are to be loaded afresh afterwards.
  void begin(const WorldData& world, std::span<JointBatch> batches, const StepSettings& settings);

  /// Takes away all speed that the joints of the body's articulation forbid. It leaves alone one that is crowded, or
  /// that might break instead, and returns false then and for a body with no joint.
  bool project(WorldData& world, std::uint32_t body);

  /// Takes back what `project` did. The solver does the same again, and so the joints feel the bounce.
  void finish(WorldData& world);

 private:
  struct Place {
    std::uint32_t batch = 0;
    std::uint32_t lane = 0;
  };

  std::span<JointBatch> batches_;
  StepSettings settings_;
  std::vector<Place> places_;  // by body index, for the awake links
  std::vector<Twist> velocities_;
  std::vector<Heft> hefts_;
  IndexSet filled_batches_, changed_bodies_;
  std::vector<BodyVelocity> changes_;  // by body index
};

}  // namespace impinge::detail
