#pragma once

#include <optional>
#include <span>

#include "solid/cells/partition.h"

namespace impinge::detail {

/// The cells of a watertight shell that is one flat profile swept along a line, as most building elements are. Dividing
/// the profile is far quicker than a `partition` in space. Any other shell gives nothing.
std::optional<Partition> prism_partition(const TriangleMesh& mesh, std::span<const std::uint32_t> triangles,
                                         const Resolution& resolution);

}  // namespace impinge::detail
