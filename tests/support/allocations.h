#pragma once

#include <cstddef>

namespace impinge::testing {

/// How often this program has called `operator new`. Add allocations.cpp to its sources.
std::size_t allocation_count();

}  // namespace impinge::testing
