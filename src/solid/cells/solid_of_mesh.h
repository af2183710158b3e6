#pragma once

#include <memory>

#include "solid/cells/solid.h"
#include "solid/mend/mending.h"

namespace impinge::detail {

/// Lays out the blocks of a mended mesh, and builds none of their cells yet.
Solid solid_of(const std::shared_ptr<const MendedMesh>& mended, const Resolution& resolution);

}  // namespace impinge::detail
