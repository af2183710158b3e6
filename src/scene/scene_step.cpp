#include "impinge/scene/scene.h"

namespace impinge {

Result<vehicle::FieldResult> step(Scene& scene, const Executor& executor) {
  if (const Result<> valid = validate(scene.settings); !valid) return valid.error();
  // The world finishes its step even if it has to stop a body, and the rest of the scene must keep up.
  const Result<> stepped = step(scene.world, scene.settings, executor);
  ++scene.steps_done;
  Result<vehicle::FieldResult> knocks =
      vehicle::advance(scene.vehicles, scene.vehicle_shape, scene.settings.dt, scene.vehicle_options);
  if (!stepped) return stepped.error();
  return knocks;
}

}  // namespace impinge
