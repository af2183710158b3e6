#pragma once

#include <optional>

#include "impinge/solid/mesh.h"

namespace impinge::detail {

/// The hollow that runs through a duct, a pipe or a hollow section, straight or bent.
struct Bore {
  Mesh filled;      ///< the element taken as full
  double openness;  ///< the area of its open ends over that of its walls
};

/// Empty for a solid section, an open one such as an I or a channel, and one that only has holes across it.
std::optional<Bore> find_bore(const Mesh& mesh);

}  // namespace impinge::detail
