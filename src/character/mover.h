#pragma once

#include "impinge/character/character.h"

// The public functions, for input that has been checked.

namespace impinge::detail::character {

/// The pose of the feet, with its z up.
Pose upright_pose(const Character& character, const StepSettings& settings);

/// The kinematic body that stands in for the character.
BodyDef body_of(const Character& character, const StepSettings& settings);

/// Fails, and changes nothing, only if the character would leave the range of coordinates.
Result<CharacterMove> move(World& world, Character& character, const CharacterInput& input,
                           const StepSettings& settings);

bool has_room(const WorldData& world, const Character& character, const StepSettings& settings);

}  // namespace impinge::detail::character
