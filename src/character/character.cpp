#include "impinge/character/character.h"

#include <string>

#include "base/ranges.h"
#include "character/mover.h"
#include "shape/checks.h"
#include "world/world_data.h"

namespace impinge {

using namespace detail;

namespace {

Result<> validate_vector(const char* name, const Vec3& v) {
  return validate_ranges({{name, v.x, Allowed::any}, {name, v.y, Allowed::any}, {name, v.z, Allowed::any}});
}

Result<> validate_settings(const CharacterSettings& settings) {
  Result<> ranges = validate_ranges({{"radius", settings.radius, Allowed::positive},
                                     {"height", settings.height, Allowed::positive},
                                     {"step_height", settings.step_height, Allowed::not_negative},
                                     {"max_slope", settings.max_slope, Allowed::not_negative},
                                     {"mass", settings.mass, Allowed::not_negative},
                                     {"push_force", settings.push_force, Allowed::not_negative}});
  if (!ranges) return ranges;
  if (settings.height < 2 * settings.radius) return Error{"height: must be at least twice the radius"};
  if (settings.height > 1000 * settings.radius) return Error{"height: must be at most 1000 times the radius"};
  if (settings.step_height > settings.height) return Error{"step_height: must not exceed the height"};
  if (settings.max_slope > 1.55) return Error{"max_slope: must be from 0 to 1.55 radians"};
  if (settings.up && !(is_usable(*settings.up) && is_direction(length_squared(*settings.up)))) {
    return Error{"up: must be finite and not zero"};
  }
  return {};
}

Result<> validate_in_world(const World& world, const Character& character, const StepSettings& settings) {
  if (Result<> valid = validate(settings); !valid) return valid;
  if (Result<> valid = validate(character); !valid) return valid;
  const WorldData& data = world.data();
  if (!data.contains(character.body)) return within("the character's body", unknown_body(character.body));
  if (data.movements[character.body.index].motion != BodyMotion::kinematic) {
    return Error{"the character's body must be kinematic"};
  }
  return {};
}

}  // namespace

Result<> validate(const Character& character) {
  for (const Result<>& valid :
       {validate_settings(character.settings), validate_vector("position", character.position),
        validate_vector("velocity", character.velocity), validate_vector("facing", character.facing)}) {
    if (!valid) return valid;
  }
  return is_usable(character.ground_pose) ? Result<>{} : within("ground_pose", validate(character.ground_pose).error());
}

Result<Character> add_character(World& world, Character character, const StepSettings& settings) {
  if (const Result<> valid = validate(settings); !valid) return valid.error();
  if (const Result<> valid = validate(character); !valid) return valid.error();
  const Result<BodyId> body = world.add(character::body_of(character, settings));
  if (!body) return body.error();
  character.body = *body;
  return character;
}

Result<CharacterMove> move_character(World& world, Character& character, const CharacterInput& input,
                                     const StepSettings& settings) {
  if (const Result<> valid = validate_in_world(world, character, settings); !valid) return valid.error();
  if (const Result<> valid = validate_vector("walk", input.walk); !valid) return valid.error();
  if (const Result<> valid = validate_ranges({{"jump", input.jump, Allowed::not_negative}}); !valid)
    return valid.error();
  return character::move(world, character, input, settings);
}

Result<bool> has_room(const World& world, const Character& character, const StepSettings& settings) {
  if (const Result<> valid = validate_in_world(world, character, settings); !valid) return valid.error();
  return character::has_room(world.data(), character, settings);
}

}  // namespace impinge
