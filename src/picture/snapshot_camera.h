#pragma once

#include "impinge/clash/report.h"
#include "impinge/model/model.h"

namespace impinge::detail {

class ClashScene;

/// A perspective camera in the model's frame.
struct SnapshotCamera {
  static constexpr int width = 640;
  static constexpr int height = 480;
  static constexpr double field_of_view = 45;  ///< from bottom to top, in degrees: the narrowest that BCF 2.1 allows
  static constexpr double half_height = 0.41421356237309503;  ///< the tangent of half of it
  static constexpr double per_pixel = 2 * half_height / height;

  Vec3 position;
  Vec3 forward;
  Vec3 right;
  Vec3 up;
  double distance = 0;  ///< to the middle of what it frames
  double radius = 0;    ///< of what it frames

  /// The direction through a point of the picture, given in pixels from its top left corner. It reaches 1 m ahead.
  Vec3 ray(double x, double y) const {
    return forward + right * ((x - width / 2.0) * per_pixel) + up * ((height / 2.0 - y) * per_pixel);
  }

  /// The reverse, for the point at `offset` from the camera: it is z metres ahead, at the pixel (x / z, y / z).
  Vec3 projected(const Vec3& offset) const {
    const double ahead = dot(offset, forward);
    return {width / 2.0 * ahead + dot(offset, right) * (1 / per_pixel),
            height / 2.0 * ahead - dot(offset, up) * (1 / per_pixel), ahead};
  }
};

/// Frames the worst clash of a group and those near it, from where both sides and the overlap show best.
SnapshotCamera choose_camera(const Model& model, const Report& report, const Group& group, ClashScene& scene);

}  // namespace impinge::detail
