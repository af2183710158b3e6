#include "impinge/dynamics/step.h"

#include <memory>
#include <string>
#include <vector>

#include "base/ranges.h"
#include "dynamics/contacts/crushes.h"
#include "dynamics/contacts/hits.h"
#include "dynamics/contacts/seams.h"
#include "dynamics/solver/crew.h"
#include "dynamics/solver/energy_guard.h"
#include "dynamics/solver/islands.h"
#include "dynamics/solver/solver.h"
#include "dynamics/solver/tiers.h"

namespace impinge {

using namespace detail;

namespace {

/// A thread is worth holding on to for about this many awake bodies, or pairs of them.
constexpr std::size_t work_per_thread = 128;

struct StepBuffers {
  Islands islands;
  Seams seams;
  Hits hits;
  Crushes crushes;
  Tiers tiers;
  EnergyGuard guard;
  Movers movers;
  Solver solver;
  Paths paths;
  std::vector<std::uint32_t> awake;
};

StepBuffers& buffers_of(WorldData& world) {
  if (!world.step_scratch) world.step_scratch = std::make_shared<StepBuffers>();
  return *static_cast<StepBuffers*>(world.step_scratch.get());
}

void solve_tiers(WorldData& world, const StepSettings& settings, const Executor& executor) {
  StepBuffers& buffers = buffers_of(world);
  buffers.paths.make_room(world);
  buffers.solver.forget(world);
  // Tier 0 comes last, so that a kinematic body's path does not depend on which others are in use.
  for (std::size_t tier = Tiers::count; tier-- > 0;) {
    const auto [bodies, constraints] = buffers.tiers.gather(tier);
    if (bodies.empty()) continue;
    StepSettings finer = settings;
    finer.substeps <<= tier;
    buffers.movers.load(world, bodies, finer, executor);
    buffers.solver.solve(world, constraints, buffers.movers, finer, 1U << tier, executor);
    buffers.movers.store(world, buffers.paths, finer, executor);
  }
}

/// With a `solver_crew` of 2 or more, the solver gathers a crew of its own from `executor`.
MoveOutcome take_step(World& world, const StepSettings& settings, const Executor& executor, std::size_t solver_crew) {
  world.update(executor);
  WorldData& data = world.data();
  auto& [islands, seams, hits, crushes, tiers, guard, movers, solver, paths, awake] = buffers_of(data);
  const std::span<Constraint> constraints = islands.wake_and_list(data, executor);
  if (data.awake.empty()) return {};

  awake.reserve(data.proxies.capacity());
  data.awake.list_into(awake);
  seams.smooth(data, constraints);
  tiers.assign(data, awake, constraints, settings);
  guard.begin(data, awake, tiers, settings);
  crushes.begin(data, awake, constraints, tiers);
  hits.begin(data, awake, constraints, settings, executor);
  const auto solve = [&](const Executor& crew) { solve_tiers(data, settings, crew); };
  with_crew(executor, solver_crew, solve);
  if (crushes.stall(data, paths, solver.pushed())) {
    with_crew(executor, solver_crew, solve);
    crushes.release(data, paths);
  }
  data.impulse_duration = settings.dt;
  hits.finish(data, solver.pushed());
  paths.sweep(data, awake, tiers.crowded(), settings, executor);
  guard.shorten(data, paths);
  const MoveOutcome outcome = paths.follow(data, awake, settings, executor);
  guard.finish(data);
  note_moved(data, awake, settings.dt, executor);
  if (outcome.some_rested) islands.put_to_sleep(data, awake, paths, settings);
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
