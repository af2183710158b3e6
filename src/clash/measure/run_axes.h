#pragma once

#include "impinge/base/aabb.h"
#include "impinge/base/triangle_mesh.h"

namespace impinge::detail {

/// An oriented box around a pipe, duct or beam, in its mesh's frame. Its x axis is the one that it runs along.
struct RunAxes {
  Mat3 axes;  ///< as columns
  Aabb box;   ///< in those axes

  Vec3 in_axes(const Vec3& point) const { return transposed_times(axes, point); }

  /// The larger side of its cross-section.
  double section() const { return std::max(box.size().y, box.size().z); }

  /// Whether its shape alone says which way it runs.
  bool is_long() const { return box.size().x >= 3 * section(); }
};

/// The run is the direction that the least of the surface faces.
RunAxes run_axes(const TriangleMesh& mesh);

}  // namespace impinge::detail
