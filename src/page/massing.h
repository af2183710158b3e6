#pragma once

#include <span>

#include "impinge/base/triangle_mesh.h"
#include "impinge/model/element.h"

namespace impinge::detail {

/// The box around the bulk of the elements, so that a stray one does not shrink the rest to a dot. It is rounded
/// outward to the size of a block of their massing.
Aabb bulk_of(std::span<const Element> elements);

/// The massing (an architect's word for a building's bare form) of those elements that reach into `bulk`, in the
/// model's frame: a body of cubic blocks, 24 to 48 along the bulk's longest side, solid from the lowest matter to the
/// highest. It shows no single element, and no room.
TriangleMesh massing_of(std::span<const Element* const> elements, const Aabb& bulk);

}  // namespace impinge::detail
