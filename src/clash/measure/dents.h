#pragma once

#include "clash/measure/severing.h"

namespace impinge::detail {

/// Whether the victim's corners and edges alone show that it stays in one piece, which is far quicker than cutting it.
/// False says nothing.
bool is_only_dented(const SeveringInput& input);

}  // namespace impinge::detail
