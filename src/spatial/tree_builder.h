#pragma once

#include <span>
#include <vector>

#include "spatial/wide_node.h"

namespace impinge {

struct TreeEntry {
  FloatBox box;
  std::uint32_t item = 0;
};

/// Replaces `nodes` by a tree over `entries`, which it reorders. Returns its depth.
std::uint32_t build_wide_nodes(std::span<TreeEntry> entries, std::vector<WideNode>& nodes);

}  // namespace impinge
