#pragma once

#include "impinge/base/function_ref.h"
#include "solid/cells/cell_cutter.h"

namespace impinge {

/// A blade is the long wedge that two planes leave between them when they are nearly one. It can slip past the end of
/// the solid where it is `thin`. This cuts that part off, unless it is a knife edge of the mesh itself, and returns
/// whether there was any. The cell may come out empty.
bool cut_off_blades(Cell& cell, double thin, FunctionRef<bool(const Vec3&, bool at_a_vertex)> is_on_mesh,
                    CellCutter& cutter);

}  // namespace impinge
