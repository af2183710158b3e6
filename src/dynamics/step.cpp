#include "impinge/dynamics/step.h"

#include <memory>
#include <string>

#include "base/ranges.h"
#include "dynamics/solver/crew.h"
#include "dynamics/solver/islands.h"
#include "dynamics/solver/solver.h"

namespace impinge {

using namespace detail;

namespace {

/// A thread is worth holding on to for about this many awake bodies, or pairs of them.
constexpr std::size_t work_per_thread = 128;

struct StepBuffers {
  Islands islands;
  Movers movers;
  Solver solver;
};

StepBuffers& buffers_of(WorldData& world) {
  if (!world.step_scratch) world.step_scratch = std::make_shared<StepBuffers>();
  return *static_cast<StepBuffers*>(world.step_scratch.get());
}

/// With a `solver_crew` of 2 or more, the solver gathers a crew of its own from `executor`.
MoveOutcome take_step(World& world, const StepSettings& settings, const Executor& executor, std::size_t solver_crew) {
  world.update(executor);
  WorldData& data = world.data();
  StepBuffers& buffers = buffers_of(data);
  Movers& movers = buffers.movers;
  const std::span<const Constraint> constraints = buffers.islands.wake_and_list(data, executor);
  if (data.awake.empty()) return {};

  movers.load(data, settings, executor);
  with_crew(executor, solver_crew,
            [&](const Executor& crew) { buffers.solver.solve(data, constraints, movers, settings, crew); });
  const MoveOutcome outcome = movers.store(data, settings, executor);
  note_moved(data, movers.bodies(), settings.dt, executor);
  if (outcome.some_rested) buffers.islands.put_to_sleep(data, movers.bodies(), settings);
  return outcome;
}

}  // namespace

Result<> validate(const StepSettings& settings) {
  if (settings.substeps < 1 || settings.substeps > 1000) return Error{"substeps: must be from 1 to 1000"};
  return validate_ranges({{"dt", settings.dt, Allowed::positive},
                          {"gravity", settings.gravity.x, Allowed::any},
                          {"gravity", settings.gravity.y, Allowed::any},
                          {"gravity", settings.gravity.z, Allowed::any},
                          {"max_push_speed", settings.max_push_speed, Allowed::not_negative},
                          {"bounce_speed", settings.bounce_speed, Allowed::not_negative},
                          {"sleep_speed", settings.sleep_speed, Allowed::not_negative},
                          {"sleep_time", settings.sleep_time, Allowed::not_negative}});
}

Result<> step(World& world, const StepSettings& settings, const Executor& executor) {
  if (Result<> valid = validate(settings); !valid) return valid;
  const WorldData& data = world.data();
  const std::size_t crew_size = std::max(data.awake.size(), data.emitted.size()) / work_per_thread;
  MoveOutcome outcome;
  if (data.pair_filter) {
    // The filter belongs to the caller's thread, and a crew may be led from another.
    outcome = take_step(world, settings, executor, crew_size);
  } else {
    with_crew(executor, crew_size, [&](const Executor& crew) { outcome = take_step(world, settings, crew, 0); });
  }
  if (!outcome.runaway) return {};
  return Error{"body " + std::to_string(*outcome.runaway) + " was stopped: its position or speed would pass 1e30"};
}

}  // namespace impinge
