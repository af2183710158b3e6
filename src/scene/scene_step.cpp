#include "impinge/scene/scene.h"

namespace impinge {

Result<vehicle::FieldResult> step(Scene& scene, const Executor& executor) {
  if (const Result<> stepped = step(scene.world, scene.settings, executor); !stepped) return stepped.error();
  for (vehicle::Body& car : scene.vehicles) vehicle::coast(car, scene.settings.dt);
  ++scene.steps_done;
  return vehicle::resolve_all(scene.vehicles, scene.vehicle_shape, scene.vehicle_options);
}

}  // namespace impinge
