#pragma once

#include <optional>
#include <span>
#include <vector>

#include "solid/cells/partition.h"

namespace impinge::detail {

/// A closed shell that runs from one flat end to another through flat rings of vertices, as a bent bar or a hose does.
/// The stretch between two rings, a band, is a solid of its own, and takes far less cutting than the whole.
struct Tube {
  struct Ring {
    Plane plane;                                      ///< its normal points on along the tube
    Vec3 centre;                                      ///< the mean of its vertices
    std::vector<std::array<std::uint32_t, 2>> edges;  ///< anticlockwise about that normal, in no order
  };

  struct Band {
    std::vector<std::uint32_t> triangles;  ///< its sides, and then the shell's end if it has one
    std::size_t sides = 0;
    Aabb bounds;
    double volume = 0;
    std::uint32_t group = 0;  ///< bands of one group share no volume
  };

  std::vector<Ring> rings;  ///< one more than there are bands
  std::vector<Band> bands;
};

/// Empty unless the watertight shell of `triangles` is a tube of several bands.
std::optional<Tube> as_tube(const TriangleMesh& mesh, std::span<const std::uint32_t> triangles,
                            const Resolution& resolution);

/// The cells of one band: a single one if it is convex.
Partition band_partition(const TriangleMesh& mesh, const Tube& tube, std::size_t band, const Resolution& resolution);

}  // namespace impinge::detail
