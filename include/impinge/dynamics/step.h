#pragma once

#include <cstdint>

#include "impinge/base/executor.h"
#include "impinge/base/result.h"
#include "impinge/world/world.h"

namespace impinge {

/// How `step` moves a world on.
struct StepSettings {
  double dt = 1.0 / 60;       ///< seconds
  Vec3 gravity{0, 0, -9.81};  ///< m/s². Changing it wakes no body

  /// From 1 to 1000. Contacts are stiff springs, and twice the sub-steps make them four times as stiff. An island
  /// of small bodies, or with a heavy load, takes up to 32 times as many.
  std::uint32_t substeps = 4;

  double max_push_speed = 3;  ///< m/s; an overlap is undone no faster than this
  double bounce_speed = 0.5;  ///< m/s; a slower hit does not bounce

  /// Bodies that lean on each other fall asleep together, once no point of any has been as fast as `sleep_speed` for
  /// `sleep_time`. Bodies that nothing holds up must be all but still. A speed of 0 keeps them all awake.
  double sleep_speed = 0.02;
  double sleep_time = 0.5;  ///< seconds; see `sleep_speed`

  /// Equal in every field.
  friend bool operator==(const StepSettings&, const StepSettings&) = default;
};

/// A patch of contact that is about to be solved. Its bodies touch, or may within the step.
struct ContactEdit {
  BodyId a;                       ///< in the order of `BodyPair`
  BodyId b;                       ///< always dynamic
  std::uint64_t user_data_a = 0;  ///< `a`'s
  std::uint64_t user_data_b = 0;  ///< `b`'s
  Feature feature_a;              ///< the part and triangle of `a`, at the deepest point
  Feature feature_b;              ///< likewise of `b`
  Vec3 point;                     ///< the deepest, in the world frame
  Vec3 normal;                    ///< unit, from `a` to `b`
  double depth = 0;               ///< there; negative if they are only near
  double speed = 0;               ///< m/s at which they close there

  // A hook may change what follows.

  bool enabled = true;            ///< false lets the two pass through each other here. Their events still come
  double friction = 0;            ///< the pair's
  double restitution = 0;         ///< the pair's
  double rolling_resistance = 0;  ///< the pair's
  Vec3 surface_velocity;          ///< at which friction drags `b` over `a`, in the world frame
};

/// Sees each patch in each step, in the same order in every run and on the caller's thread. It must not change the
/// world.
using ContactHook = FunctionRef<void(ContactEdit&)>;

/// Refuses a number that is not finite or is out of its range, naming which.
Result<> validate(const StepSettings& settings);

/// Updates the world's contacts and events, then moves its bodies on by `dt`.
///
/// A pair's friction is the geometric mean of its bodies', the same in every direction, and its restitution is the
/// larger. No dynamic body passes through another body, however fast: it waits there for the rest of the step.
///
/// The result has the same bits on every processor and with every executor. A step allocates only when the world
/// outgrows its buffers, and sleeping bodies cost nothing. A large world gives the executor one task for each thread,
/// which lasts for the whole step. They need not all run at once.
///
/// Settings that are not valid are refused, and nothing changes. If a body's position or speed would pass 1e30, the
/// step is finished with that body stopped where it was, and the error names it.
Result<> step(World& world, const StepSettings& settings = {}, const Executor& executor = {});

/// The same with a hook. If it sets a number that is out of range, that edit is dropped, the step is finished, and the
/// error names the number.
Result<> step(World& world, const StepSettings& settings, ContactHook hook, const Executor& executor = {});

}  // namespace impinge
