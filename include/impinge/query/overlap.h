#pragma once

#include <array>
#include <optional>

#include "impinge/base/pose.h"
#include "impinge/base/result.h"
#include "impinge/solid/mesh.h"

namespace impinge {

/// The space that two meshes share. Lengths are metres.
struct Overlap {
  double volume = 0;                ///< cubic metres; 0 where a surface is all that reaches in
  double thickness = 0;             ///< the diameter of the largest ball inside it, to within 10%
  std::array<double, 3> extents{};  ///< the sides of a tight oriented box around it, ascending
  Vec3 point;                       ///< inside it, in the world frame

  /// A mesh was too intricate to cut into cells, so part of it was taken as solid and the figures may be too large.
  bool is_estimate = false;
};

/// Measures what two meshes share. The result holds nothing if they overlap by no more than `precision_floor`.
/// Fails if a pose is not finite or its rotation is zero.
Result<std::optional<Overlap>> overlap(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b,
                                       double precision_floor = 0);

/// The outer surface of that space, for display, in **A's own frame**. It has no triangles if they do not overlap.
Result<TriangleMesh> overlap_surface(const Mesh& a, const Pose& pose_a, const Mesh& b, const Pose& pose_b,
                                     double precision_floor = 0);

}  // namespace impinge
