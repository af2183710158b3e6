#pragma once

#include <array>
#include <cstdint>

#include "impinge/base/function_ref.h"
#include "impinge/query/contact.h"
#include "impinge/shape/shape.h"

namespace impinge::detail {

struct ManifoldPoint {
  Vec3 on_a;  ///< in A's frame; the point on B is `on_a - depth * normal`
  double depth = 0;

  // These three together are the point's identity from frame to frame.
  Feature feature_a;
  Feature feature_b;
  std::uint32_t id = 0;
};

/// One patch of contact.
struct Manifold {
  Vec3 normal;  ///< unit, from A to B, in A's frame
  std::uint32_t count = 0;
  std::array<ManifoldPoint, 4> points;
};

using ManifoldSink = FunctionRef<void(const Manifold&)>;

/// `contacts` with nothing checked: calls `sink` for each patch, with its points whose depth is at least `-margin`.
/// The shapes are valid, the quaternion has unit length, and neither shape is a ray; two half-spaces give nothing.
/// It allocates only when a mesh builds its tree or cells, or when a body is buried in a solid mesh.
void find_manifolds(const Shape& a, const Shape& b, const Pose& b_in_a, double margin, ManifoldSink sink);

}  // namespace impinge::detail
