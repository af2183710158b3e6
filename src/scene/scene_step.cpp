#include "impinge/scene/scene.h"

namespace impinge {

Result<vehicle::FieldResult> step(Scene& scene, const Executor& executor) {
  if (const Result<> valid = validate(scene.settings); !valid) return valid.error();
  // The world finishes its step even if it has to stop a body, and the rest of the scene must keep up.
  Result<> stepped = step(scene.world, scene.settings, executor);
  ++scene.steps_done;
  for (SceneCharacter& entry : scene.characters) {
    const Result<CharacterMove> moved =
        move_character(scene.world, entry.character, {entry.walk, entry.jump}, scene.settings);
    if (moved && moved->jumped) entry.jump = 0;
    if (!moved && stepped) stepped = Error{"character \"" + entry.name + "\": " + moved.error().message};
  }
  Result<vehicle::FieldResult> knocks =
      vehicle::advance(scene.vehicles, scene.vehicle_shape, scene.settings.dt, scene.vehicle_options);
  if (!stepped) return stepped.error();
  return knocks;
}

}  // namespace impinge
