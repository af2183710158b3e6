#pragma once

#include <span>

#include "impinge/load/load.h"
#include "load/reader.h"

namespace impinge::load {

/// Brings the files into one frame by their map conversions, and adds a warning to each file that it moves or cannot.
void align(std::span<FileContent> files, Alignment alignment);

}  // namespace impinge::load
