#pragma once

#include <vector>

#include "load/reader.h"

// What people find their way by, from files that have been brought into one frame. The files' order does not matter.
namespace impinge::detail::load {

/// Those of the file that has the most, the lowest first. Files that each hold as many other floors add theirs.
std::vector<Storey> storeys_of(const std::vector<FileContent>& files);

/// Each line once, as the file with the most lines has it. Grids that share a line count as one.
std::vector<GridLine> grid_lines_of(const std::vector<FileContent>& files);

}  // namespace impinge::detail::load
