#pragma once

#include "impinge/scene/scene.h"
#include "scene/fields.h"

namespace impinge::detail {

/// The vehicles of a scene, their settings and their barriers.
void describe_vehicles(Fields& fields, Scene& scene);

}  // namespace impinge::detail
