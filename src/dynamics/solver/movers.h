#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/contacts/batch.h"
#include "dynamics/continuous/paths.h"
#include "impinge/dynamics/step.h"
#include "world/world_data.h"

namespace impinge::detail {

/// What setting up a contact needs of each of its bodies, close together.
struct BodyFrame {
  BodyFrame(const WorldData& world, std::uint32_t body);
  BodyFrame() = default;

  Mat3 rotation;
  Vec3 local_centre;
  Vec3 centre;
  double root_friction = 0;
  double scale = 0;
  const Shape* rolling_shape = nullptr;  ///< null unless it is dynamic and may be round
  Quat midway;                           ///< then, its rotation at the mean time of the sub-steps' starts
  Vec3 midway_axis;                      ///< and its z axis then
  bool is_flat = false;                  ///< it is dynamic and has no thickness
};

/// The movers are awake bodies during one step, each in a slot. It holds nothing from one step to the next but
/// buffers.
class Movers {
 public:
  /// Stands for every body that is not awake.
  static constexpr std::uint32_t still_slot = 0;

  /// `bodies` are awake, and must last until `store`.
  void load(const WorldData& world, std::span<const std::uint32_t> bodies, const StepSettings& settings,
            const Executor& executor);

  /// Begins a sub-step: adds the forces and, after the first, what the contacts did in the one before. The rows stay
  /// the same throughout a step, so that is their warm start, at the cost of a pass over the bodies alone.
  void accelerate(bool first, const Executor& executor);

  /// Takes away what the contacts have added along locked axes.
  void hold_locks();

  void travel(double substep, const Executor& executor);

  /// Tells `paths` where the bodies would go.
  void store(const WorldData& world, Paths& paths, const StepSettings& settings, const Executor& executor);

  std::span<const std::uint32_t> bodies() const { return bodies_; }
  std::uint32_t slot_of(const WorldData& world, std::uint32_t body) const {
    return world.awake.contains(body) ? slots_[body] : still_slot;
  }
  const BodyFrame& frame(std::uint32_t slot) const { return frames_[slot]; }
  const SpinFactor& factor(std::uint32_t slot) const { return factors_[slot]; }
  void prefetch_frames(const WorldData& world, std::uint32_t a, std::uint32_t b) const {
    for (const std::uint32_t slot : {slot_of(world, a), slot_of(world, b)}) {
      prefetch(frames_[slot]);
      prefetch(factors_[slot]);
    }
  }
  BatchContext batch_context() { return {velocities_.data(), travels_.data(), factors_.data()}; }

 private:
  struct Drive {
    Vec3 linear_gain, angular_gain;            ///< in one sub-step
    double linear_kept = 1, angular_kept = 1;  ///< by damping
    Vec3 linear_before, angular_before;        ///< the velocity before this sub-step's contacts
    bool was_pushed = false;
  };

  struct Spin {
    Vec3 start;       ///< in the solver's coordinates
    Vec3 half_drift;  ///< half of what the body's own inertia does to its angular velocity, in its own frame
  };

  template <typename Visit>
  void for_each_slot(const Executor& executor, std::size_t chunk, Visit visit);
  void load_slot(std::size_t slot, const WorldData& world, const StepSettings& settings);
  void store_slot(std::size_t slot, const WorldData& world, Paths& paths, const StepSettings& settings);

  std::span<const std::uint32_t> bodies_;                    // of the slots from 1 on
  std::vector<std::uint32_t> slots_;                         // by body index
  std::vector<std::pair<std::uint32_t, AxisLocks>> locked_;  // slots that cannot shift along some axis

  // By slot.
  std::vector<Twist> velocities_;
  std::vector<Twist> travels_;
  std::vector<SpinFactor> factors_;
  std::vector<BodyFrame> frames_;
  std::vector<Drive> drives_;
  std::vector<Spin> spins_;
};

}  // namespace impinge::detail
