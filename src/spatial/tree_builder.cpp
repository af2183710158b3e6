// Builds a BVH from the top down.

#include "spatial/tree_builder.h"

#include "spatial/tree_splits.h"

namespace impinge::detail {
namespace {

// Halving from this depth on places 2^31 items within `max_tree_depth`, and leaves room for insertions.
constexpr std::uint32_t halving_depth = 20;

struct NodeParts {
  std::array<Entries, 4> parts;
  std::uint32_t count = 1;

  // The largest part that needs more than one node, or else one whose items all fit in the free lanes.
  Entries* next_to_split() {
    Entries* largest = parts.data();
    Entries* fitting = nullptr;
    for (Entries& part : std::span(parts).first(count)) {
      if (part.size() > largest->size()) largest = &part;
      if (part.size() > 1 && part.size() + count <= 5) fitting = &part;
    }
    return largest->size() > 4 ? largest : fitting;
  }
};

NodeParts divide_entries(Entries entries, std::uint32_t depth) {
  NodeParts node{{entries}};
  while (node.count < 4) {
    Entries* part = node.next_to_split();
    if (part == nullptr) break;
    const std::size_t left = part->size() <= 4        ? 1
                             : depth >= halving_depth ? split_in_half(*part)
                                                      : split_entries<4>(*part);
    node.parts[node.count++] = part->subspan(left);
    *part = part->first(left);
  }
  return node;
}

FloatBox build_branch(Entries entries, TreeSlot parent, std::uint32_t depth, std::vector<WideNode>& nodes,
                      std::uint32_t& deepest) {
  deepest = std::max(deepest, depth);
  const auto index = static_cast<std::uint32_t>(nodes.size());
  const NodeParts divided = divide_entries(entries, depth);
  nodes.emplace_back();
  nodes[index].parent = parent;
  nodes[index].count = divided.count;
  FloatBox bounds;
  for (std::uint32_t lane = 0; lane < divided.count; ++lane) {
    const Entries part = divided.parts[lane];
    const bool single = part.size() == 1;
    nodes[index].children[lane] = single ? part[0].item | item_bit : static_cast<std::uint32_t>(nodes.size());
    const FloatBox box = single ? part[0].box : build_branch(part, 4 * index + lane, depth + 1, nodes, deepest);
    nodes[index].set_box(lane, box);
    bounds.add(box);
  }
  return bounds;
}

}  // namespace

std::uint32_t build_wide_nodes(std::span<TreeEntry> entries, std::vector<WideNode>& nodes) {
  nodes.clear();
  std::uint32_t deepest = 0;
  if (!entries.empty()) build_branch(entries, no_slot, 1, nodes, deepest);
  return deepest;
}

}  // namespace impinge::detail
