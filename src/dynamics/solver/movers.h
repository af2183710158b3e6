#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/contacts/batch.h"
#include "dynamics/contacts/rolling.h"
#include "dynamics/continuous/paths.h"
#include "dynamics/solver/mover_parts.h"
#include "impinge/dynamics/step.h"
#include "world/world_data.h"

namespace impinge::detail {

/// That of a body that does not roll.
BodyFrame frame_of(const WorldData& world, std::uint32_t body);

/// The movers are awake bodies during one step, each in a slot. It holds nothing from one step to the next but
/// buffers.
class Movers {
 public:
  /// Stands for every body that is not awake.
  static constexpr std::uint32_t still_slot = 0;

  /// Of a dynamic body.
  enum Trait : std::uint8_t {
    round = 1,      ///< a ball or a capsule about its centre of mass
    curved = 2,     ///< anything else that may roll
    flat = 4,       ///< it has no thickness
    locked = 8,     ///< it cannot shift along some axis
    whirling = 16,  ///< see tumbling.h. The solver has its spin of the start, which is the one that a bounce left
    turning = 32,   ///< by over `least_turn`; this is also of a kinematic body
  };

  /// In radians a step.
  static constexpr double least_turn = 0.005;

  /// `bodies` are awake, and must last until `store`. The joints' solver sees to the tumbling of those in `flown`.
  void load(const WorldData& world, std::span<const std::uint32_t> bodies, const IndexSet& flown,
            const StepSettings& settings, const Executor& executor);

  /// Begins a sub-step: adds the forces and, after the first, what the contacts did in the one before. The rows stay
  /// the same throughout a step, so that is their warm start, at the cost of a pass over the bodies alone.
  void accelerate(bool first, const Executor& executor);

  void travel(double substep, const Executor& executor);

  /// Tells `paths` where the bodies would go.
  void store(const WorldData& world, Paths& paths, const StepSettings& settings, const Executor& executor);

  std::span<const std::uint32_t> bodies() const { return bodies_; }
  std::uint32_t slot_of(const WorldData& world, std::uint32_t body) const {
    return world.awake.contains(body) ? slots_[body] : still_slot;
  }
  const BodyFrame& frame(std::uint32_t slot) const { return frames_[slot]; }
  const SpinFactor& factor(std::uint32_t slot) const { return factors_[slot]; }
  Vec3 inverse_masses(const WorldData& world, std::uint32_t slot) const;  ///< along each axis
  unsigned traits(std::uint32_t slot) const { return traits_[slot]; }
  const CurvedBody* curve(std::uint32_t slot) const { return (traits_[slot] & curved) != 0 ? &curves_[slot] : nullptr; }
  BatchContext batch_context() { return {velocities_.data(), travels_.data(), factors_.data()}; }

 private:
  void advance(MoverPass pass, double substep, const Executor& executor);
  void load_outline(std::size_t slot, const WorldData& world, const StepSettings& settings);
  void start_without_drift(std::size_t slot, const WorldData& world);
  void load_kinematic(std::size_t slot, const WorldData& world);
  void load_locks(std::size_t slot, const WorldData& world, const StepSettings& settings);
  void store_slot(std::size_t slot, const WorldData& world, Paths& paths, const StepSettings& settings);

  std::span<const std::uint32_t> bodies_;  // of the slots from 1 on
  std::vector<std::uint32_t> slots_;       // by body index

  // By slot.
  std::vector<Twist> velocities_;
  std::vector<Twist> travels_;
  std::vector<SpinFactor> factors_;
  std::vector<BodyFrame> frames_;
  std::vector<std::uint8_t> traits_;
  std::vector<CurvedBody> curves_;
  std::vector<Drive> drives_;
  std::vector<StartSpin> spins_;
};

}  // namespace impinge::detail
