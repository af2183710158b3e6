#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "impinge/load/load.h"
#include "load/reader.h"

namespace impinge::detail::load {

/// Brings the files of each group into one frame, by their map conversions or else their world coordinate systems, and
/// then to the user's placement. It adds a warning to each file that it moves by itself, or cannot. A file that is
/// needed in a second frame is copied to the end of `files`, and its group then holds the copy's place.
void align(std::vector<FileContent>& files, std::span<std::vector<std::size_t>> groups, Alignment alignment);

}  // namespace impinge::detail::load
