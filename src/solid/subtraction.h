#pragma once

#include <optional>
#include <span>
#include <vector>

#include "impinge/solid/mesh.h"

namespace impinge::detail {

struct Subtraction {
  std::optional<Mesh> left;
  std::vector<Result<>> outcomes;  ///< for each cutter, whether it was taken away
};

/// As `subtract`, but a cutter that fails is left out and the others are still taken away.
Subtraction subtract_each(const Mesh& mesh, std::span<const Mesh> cutters);

}  // namespace impinge::detail
