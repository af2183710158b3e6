#pragma once

#include "dynamics/joints/articulations.h"
#include "impinge/dynamics/step.h"

// What an articulation asks of a step.

namespace impinge::detail {

/// Whether a motor or a spring can give it energy.
bool is_powered(const WorldData& world, const Articulation& of);

/// Whether a motor of it is turning, which may be as slowly as a clock's hand.
bool is_running(const WorldData& world, const Articulation& of);

/// Whether it turns so slowly that its levers may stay as they are for a whole step. It has no ground.
bool is_calm(const WorldData& world, const Articulation& of, const StepSettings& settings);

/// The tier that its swings, its tension and the contacts that its motors press would like. In flight, it does not
/// swing under its weight.
std::uint8_t wished_tier(const WorldData& world, const Articulation& of, bool is_in_flight,
                         const StepSettings& settings);

/// The share of their last force that its motors may keep, if they are pressing bodies through each other. Otherwise
/// it is infinite.
double bearable_share(const WorldData& world, const Articulation& of);

}  // namespace impinge::detail
