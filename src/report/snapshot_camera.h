#pragma once

#include "report/snapshot_scene.h"

namespace impinge {

/// A perspective camera in the model's frame.
struct SnapshotCamera {
  static constexpr int width = 640;
  static constexpr int height = 480;
  static constexpr double field_of_view = 45;  ///< from bottom to top, in degrees: the narrowest that BCF 2.1 allows
  static constexpr double half_height = 0.41421356237309503;  ///< the tangent of half of it

  Vec3 position;
  Vec3 forward;
  Vec3 right;
  Vec3 up;
  double distance = 0;  ///< to the middle of what it frames
  double radius = 0;    ///< of what it frames

  /// The unit direction through a point of the picture, given in pixels from its top left corner.
  Vec3 ray(double x, double y) const {
    constexpr double per_pixel = 2 * half_height / height;
    return normalized(forward + right * ((x - width / 2.0) * per_pixel) + up * ((height / 2.0 - y) * per_pixel));
  }
};

/// Frames the worst clash of a group and those near it, from where both sides and the overlap show best.
SnapshotCamera choose_camera(const Model& model, const Report& report, const Group& group, SnapshotScene& scene);

}  // namespace impinge
