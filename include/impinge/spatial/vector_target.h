#pragma once

#include <string_view>

namespace impinge {

/// The instruction set that the vector kernels use on this processor, such as "AVX2", "SSE4" or "NEON". It is chosen at
/// run time, and no result depends on it.
std::string_view vector_target();

}  // namespace impinge
