#pragma once

#include <cstdint>
#include <functional>

#include "impinge/world/world.h"

namespace impinge {

/// What a line or a shape stands for, so that it can be given a colour.
enum class DrawnKind : std::uint8_t {
  fixed,      ///< a static body
  kinematic,  ///< a kinematic body
  awake,      ///< a dynamic body that is awake
  asleep,     ///< one that sleeps
  sensor,     ///< a sensor or a ray
  box,        ///< the world box around a body
  contact,    ///< a cross at a point of contact, and a line along its normal
  joint,      ///< from each body's centre of mass to its anchor, the axes, and the limits
};

/// A line in the world frame.
struct DrawnLine {
  Vec3 from;                          ///< one end
  Vec3 to;                            ///< the other
  DrawnKind kind = DrawnKind::fixed;  ///< what it is part of
  BodyId body;                        ///< whose it is; for a contact or a joint, B
};

/// What `draw` shows.
struct DrawOptions {
  bool shapes = true;    ///< each body, as the edges of its `triangles_of`, without those inside a flat face
  bool boxes = false;    ///< each body's world box
  bool contacts = true;  ///< those of the last update
  bool joints = true;    ///< those that hold
  double size = 0.1;     ///< the length of a normal or an axis, in metres

  /// If set, it is given each body in place of that body's lines, for a renderer that keeps the triangles itself.
  std::function<void(const Shape& shape, const Pose& pose, DrawnKind kind, BodyId body)> on_shape;
};

/// Shows a world for debugging, one line at a time. Fails for a size that is not positive, or a shape too large to
/// draw.
Result<> draw(const World& world, FunctionRef<void(const DrawnLine&)> line, const DrawOptions& options = {});

}  // namespace impinge
