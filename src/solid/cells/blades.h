#pragma once

#include "impinge/base/function_ref.h"
#include "solid/cells/cell_cutter.h"

namespace impinge::detail {

enum class Sharpness {
  knife,  ///< under a tenth of a degree: real only at the mesh's vertices
  blade,  ///< under 3 degrees: real only on the mesh
  wedge,  ///< under 25 degrees: real on the mesh or inside it
};

/// A blade is the long wedge that two planes leave between them when they are nearly one. It can slip past the end of
/// the solid where it is `thin`. This cuts that part off, unless `is_real` says that its corners are the mesh's own,
/// and returns whether there was any. The cell may come out empty.
bool cut_off_blades(Cell& cell, double thin, FunctionRef<bool(const Vec3&, Sharpness)> is_real, CellCutter& cutter);

}  // namespace impinge::detail
