#pragma once

#include <cstddef>
#include <cstdint>

#include "impinge/base/function_ref.h"

namespace impinge::detail {

/// The most boxes that walk a tree together.
inline constexpr std::size_t box_group_size = 32;

/// `place` is that of a box in its group.
using GroupVisitor = FunctionRef<void(std::uint32_t place, std::uint32_t item)>;

}  // namespace impinge::detail
