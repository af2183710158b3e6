#pragma once

#include <vector>

#include "base/lazy.h"
#include "impinge/shape/shape.h"
#include "spatial/box_tree.h"
#include "spatial/convex_probe.h"

namespace impinge::detail {

struct CompoundData {
  std::vector<CompoundChild> children;
  std::vector<CompoundPart> parts;          ///< their quaternions have unit length
  BoxTree tree;                             ///< of the parts
  std::vector<ConvexBounds> convex_bounds;  ///< of each part; empty if it is not convex
  bool has_round_parts = false;
  Lazy<double> half_thickness;

  /// The box around it at any pose is that around these points and these parts. The points stand for its small hulls.
  std::vector<Vec3> outer_corners;
  std::vector<std::uint32_t> other_parts;
};

}  // namespace impinge::detail
