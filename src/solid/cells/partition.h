#pragma once

#include <span>
#include <vector>

#include "solid/cells/cell.h"
#include "solid/cells/resolution.h"
#include "solid/mend/winding.h"

namespace impinge::detail {

/// Convex cells, and how far they can be trusted.
struct Partition {
  std::vector<Cell> cells;

  /// The most that a cell's face is off the triangles that it stands for, along its normal. Where two faces meet at a
  /// shallow angle their edge may be off by far more, so this alone bounds no move.
  double slack = 0;

  /// The work ran out, and the regions still undecided were taken as solid.
  bool approximate = false;

  /// No ball with a larger diameter fits in the cells' union.
  double thickness = Aabb::unbounded;
};

/// Cuts the part of a shell that lies in `region` into convex cells that share no volume, by a BSP on its
/// own planes. `triangles` must include all of the shell's that meet the region; `whole` says that they are all it has.
/// Otherwise the region may be cut down to what is behind `limits`.
Partition partition(const TriangleMesh& mesh, std::span<const std::uint32_t> triangles, const Winding& winding,
                    const Aabb& region, bool whole, const Resolution& resolution, std::span<const Plane> limits = {});

}  // namespace impinge::detail
