#pragma once

#include <span>
#include <vector>

#include "impinge/base/function_ref.h"
#include "solid/cells/cell_cutter.h"

namespace impinge::detail {

/// A cell to be taken out of another.
struct Chisel {
  const Cell* cell;
  const Aabb* box;
  std::uint64_t* work;  ///< is raised for each cell that it is tried against
};

/// Appends what `chisels` leave of `cell` to `out` and returns true, or returns false if they take nothing. Many
/// chisels are first shared out between halves of the cell, as in a k-d tree, so n holes take about n log n steps.
/// `go_on` is told the work and the number of cells added since its last call; once it returns false, `out` is of no
/// use.
bool carve(const Cell& cell, std::vector<Chisel> chisels, CellCutter& cutter, std::vector<Cell>& out,
           FunctionRef<bool(std::uint64_t work, std::size_t cells)> go_on);

}  // namespace impinge::detail
