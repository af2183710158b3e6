// Builds a binary tree over the packs, and then merges its forks into eight-wide nodes so that the sum of their surface
// areas is least, as Ylitie, Karras and Laine do ("Efficient incoherent ray traversal on GPUs through compressed wide
// BVHs", 2017). That sum is the number of nodes that a random ray visits.

#include <bit>
#include <limits>

#include "spatial/tree_splits.h"

namespace impinge::detail {
namespace {

constexpr float no_face = std::numeric_limits<float>::infinity();

// Ranks the lanes by how far along each octant's diagonal their centres lie. Opposite octants have opposite orders.
void rank_lanes(PackNode& node, std::uint32_t count) {
  for (std::uint32_t octant = 0; octant < 4; ++octant) {
    PackLanes ahead{};
    for (std::uint32_t lane = 0; lane < count; ++lane) {
      const auto centre = [&](std::size_t axis) { return node.faces[axis][lane] + node.faces[axis + 3][lane]; };
      ahead[lane] =
          ((octant & 1) != 0 ? -centre(0) : centre(0)) + ((octant & 2) != 0 ? -centre(1) : centre(1)) + centre(2);
    }
    const std::array<int, pack_width> ranks = ranks_of(ahead);
    for (std::uint32_t lane = 0; lane < pack_width; ++lane) {
      node.ranking[ranks[lane]] |= lane << 4 * octant;
      node.ranking[pack_width - 1 - ranks[lane]] |= lane << 4 * (7 - octant);
    }
  }
}

class PackBuilder {
 public:
  PackBuilder(Entries entries, std::vector<PackNode>& nodes) : nodes_(nodes) {
    branches_.reserve(entries.size() / 3);
    add_node(branches_[add_branch(entries, 1)]);
  }

  std::vector<std::span<const TreeEntry>> packs;

 private:
  struct Branch {
    FloatBox box;
    Entries entries;
    std::uint32_t left = 0;
    std::uint32_t right = 0;

    // By the number of lanes that it may take in a node: the least area of all nodes below, and the lanes that then go
    // to the left. With one lane it is a node itself.
    std::array<float, pack_width + 1> areas{};
    std::array<std::uint8_t, pack_width + 1> left_lanes{};

    bool is_pack() const { return entries.size() <= pack_width; }
  };

  struct Lanes {
    std::array<const Branch*, pack_width> branches{};
    std::uint32_t count = 0;
  };

  std::uint32_t add_branch(Entries entries, std::uint32_t depth) {
    Branch branch{.entries = entries};
    if (branch.is_pack()) {
      for (const TreeEntry& entry : entries) branch.box.add(entry.box);
    } else {
      const bool is_too_deep = depth + std::bit_width(entries.size()) >= max_tree_depth;
      const std::size_t left = is_too_deep ? split_in_half(entries) : split_entries<pack_width>(entries);
      branch.left = add_branch(entries.first(left), depth + 1);
      branch.right = add_branch(entries.subspan(left), depth + 1);
      join(branches_[branch.left], branches_[branch.right], branch);
    }
    branches_.push_back(branch);
    return static_cast<std::uint32_t>(branches_.size() - 1);
  }

  static void join(const Branch& left, const Branch& right, Branch& both) {
    both.box = left.box;
    both.box.add(right.box);
    for (std::uint32_t lanes = 2; lanes <= pack_width; ++lanes) {
      float least = left.areas[1] + right.areas[lanes - 1];
      std::uint32_t best = 1;
      for (std::uint32_t to_left = 2; to_left < lanes; ++to_left) {
        const float area = left.areas[to_left] + right.areas[lanes - to_left];
        best = area < least ? to_left : best;
        least = std::min(least, area);
      }
      both.areas[lanes] = least;
      both.left_lanes[lanes] = static_cast<std::uint8_t>(best);
    }
    both.areas[1] = both.box.half_area() + both.areas[pack_width];
    for (float& area : both.areas) area = std::min(area, both.areas[1]);
  }

  void deal_lanes(const Branch& branch, std::uint32_t lanes, Lanes& dealt) const {
    const bool stays_whole = lanes == 1 || (lanes < pack_width && branch.areas[lanes] == branch.areas[1]);
    if (branch.is_pack() || stays_whole) {
      dealt.branches[dealt.count++] = &branch;
      return;
    }
    deal_lanes(branches_[branch.left], branch.left_lanes[lanes], dealt);
    deal_lanes(branches_[branch.right], lanes - branch.left_lanes[lanes], dealt);
  }

  std::uint32_t add_pack(const Branch& branch) {
    packs.emplace_back(branch.entries);
    return static_cast<std::uint32_t>(pack_width * (packs.size() - 1) + branch.entries.size() - 1) | item_bit;
  }

  std::uint32_t add_node(const Branch& branch) {
    Lanes lanes;
    deal_lanes(branch, pack_width, lanes);
    const auto index = static_cast<std::uint32_t>(nodes_.size());
    nodes_.emplace_back();
    PackNode node;
    for (std::size_t face = 0; face < 6; ++face) node.faces[face].fill(face < 3 ? no_face : -no_face);
    for (std::uint32_t lane = 0; lane < lanes.count; ++lane) {
      const Branch& child = *lanes.branches[lane];
      node.children[lane] = child.is_pack() ? add_pack(child) : add_node(child);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        node.faces[axis][lane] = child.box.min[axis];
        node.faces[axis + 3][lane] = child.box.max[axis];
      }
    }
    rank_lanes(node, lanes.count);
    nodes_[index] = node;
    return index;
  }

  std::vector<Branch> branches_;
  std::vector<PackNode>& nodes_;
};

}  // namespace

std::vector<std::span<const TreeEntry>> build_pack_nodes(std::span<TreeEntry> entries, std::vector<PackNode>& nodes) {
  nodes.clear();
  return PackBuilder(entries, nodes).packs;
}

}  // namespace impinge::detail
