#pragma once

#include "impinge/world/body.h"

namespace impinge::detail {

/// The shape with its rooms, tunnels and pits as bare triangles. Empty if nothing in it is hollow.
std::optional<Shape> hollowed(const Shape& shape);

/// The shape that a body touches others with, its trees built so that no step need wait for them.
///
/// It is the given shape, except that a mesh of a static or kinematic body is bare triangles if it faces inward, as a
/// room does, or if only caps would close it, as with a tunnel or a pit. A sensor keeps its volume.
Shape contact_shape(const BodyDef& def);

}  // namespace impinge::detail
