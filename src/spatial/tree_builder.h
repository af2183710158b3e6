#pragma once

#include <span>
#include <vector>

#include "spatial/pack_node.h"

namespace impinge::detail {

struct TreeEntry {
  FloatBox box;
  std::uint32_t item = 0;
};

/// Replaces `nodes` by a tree over `entries`, which it reorders. Returns its depth.
std::uint32_t build_wide_nodes(std::span<TreeEntry> entries, std::vector<WideNode>& nodes);

/// The same for a tree whose items are packs. There must be some entries. Returns those of each pack.
std::vector<std::span<const TreeEntry>> build_pack_nodes(std::span<TreeEntry> entries, std::vector<PackNode>& nodes);

}  // namespace impinge::detail
