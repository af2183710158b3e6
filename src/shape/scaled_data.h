#pragma once

#include "base/lazy.h"
#include "impinge/shape/shape.h"
#include "shape/surface_tree.h"
#include "solid/cells/solid.h"

namespace impinge::detail {

struct ScaledData {
  Shape shape;  ///< a mesh or a height field
  Stretch stretch;

  /// The cells of `shape`, each block scaled when the depth of an overlap first needs it.
  const Solid& solid() const;

  /// Visits the scaled points whose hull holds the shape: those of a mesh, or the corners of a height field's box.
  void for_each_point(FunctionRef<void(const Vec3&)> visit) const;

  Lazy<Solid> lazy_solid;
};

/// The mesh or the height field of a `Scaled`, and any other shape itself.
inline const Shape& unscaled(const Shape& shape) {
  const auto* scaled = std::get_if<Scaled>(&shape);
  return scaled != nullptr ? scaled->shape() : shape;
}

}  // namespace impinge::detail
