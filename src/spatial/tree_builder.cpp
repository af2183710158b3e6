#include "spatial/tree_builder.h"

#include <limits>

namespace impinge {
namespace {

using Entries = std::span<TreeEntry>;

constexpr std::size_t bin_count = 16;
constexpr std::size_t most_swept_entries = 16;
constexpr std::size_t most_binned_entries = 128;

// Halving from this depth on places 2^31 items within `max_tree_depth`, and leaves room for insertions.
constexpr std::uint32_t halving_depth = 20;

// Keys 0 to 2 are twice the centre. Key 3 is the size: splitting on it keeps a few large boxes from bloating every
// branch.
float split_key(const FloatBox& box, std::size_t key) {
  if (key < 3) return box.min[key] + box.max[key];
  return (box.max[0] - box.min[0]) + (box.max[1] - box.min[1]) + (box.max[2] - box.min[2]);
}

std::array<float, 4> split_keys(const FloatBox& box) {
  return {split_key(box, 0), split_key(box, 1), split_key(box, 2), split_key(box, 3)};
}

FloatBox key_ranges(Entries entries, std::size_t stride) {
  const auto first = split_keys(entries[0].box);
  FloatBox ranges{first, first};
  for (std::size_t i = stride; i < entries.size(); i += stride) {
    const auto keys = split_keys(entries[i].box);
    ranges.add({keys, keys});
  }
  return ranges;
}

std::size_t widest_axis(Entries entries) {
  const FloatBox ranges = key_ranges(entries, 1);
  const auto width = [&](std::size_t axis) { return ranges.max[axis] - ranges.min[axis]; };
  const std::size_t wider = width(1) > width(0) ? 1 : 0;
  return width(2) > width(wider) ? 2 : wider;
}

// The surface area heuristic, counting nodes or packs of `Width` so that they come out full.
template <std::size_t Width>
double branch_cost(const FloatBox& box, std::size_t count) {
  const std::size_t nodes = (count + Width - 1) / Width;
  return static_cast<double>(box.half_area()) * static_cast<double>(nodes);
}

std::size_t split_in_half(Entries entries) {
  const std::size_t axis = widest_axis(entries);
  // A full sort on a total order gives the same tree with every standard library.
  std::sort(entries.begin(), entries.end(), [axis](const TreeEntry& a, const TreeEntry& b) {
    const float key_a = split_key(a.box, axis);
    const float key_b = split_key(b.box, axis);
    return key_a != key_b ? key_a < key_b : a.item < b.item;
  });
  return entries.size() / 2;
}

// Sorts by counting the keys below each, which has no branch to mispredict.
void sort_few(Entries entries, std::size_t axis) {
  std::array<float, most_swept_entries> keys;
  keys.fill(std::numeric_limits<float>::infinity());
  for (std::size_t i = 0; i < entries.size(); ++i) keys[i] = split_key(entries[i].box, axis);

  std::array<int, most_swept_entries> ranks{};
  for (int i = 0; i < static_cast<int>(entries.size()); ++i) {
    const float key = keys[i];
    for (int j = 0; j < static_cast<int>(most_swept_entries); ++j) {
      ranks[j] += static_cast<int>(key < keys[j]) | (static_cast<int>(key == keys[j]) & static_cast<int>(i < j));
    }
  }
  std::array<TreeEntry, most_swept_entries> sorted;
  for (std::size_t i = 0; i < entries.size(); ++i) sorted[ranks[i]] = entries[i];
  std::copy_n(sorted.begin(), entries.size(), entries.begin());
}

template <std::size_t Width>
std::size_t split_by_sweep(Entries entries) {
  sort_few(entries, widest_axis(entries));
  const std::size_t count = entries.size();
  std::array<double, most_swept_entries> right_costs{};
  FloatBox right;
  for (std::size_t i = count - 1; i > 0; --i) {
    right.add(entries[i].box);
    right_costs[i] = branch_cost<Width>(right, count - i);
  }
  FloatBox left;
  std::size_t best = count / 2;
  double best_cost = std::numeric_limits<double>::infinity();
  for (std::size_t i = 1; i < count; ++i) {
    left.add(entries[i - 1].box);
    const double cost = branch_cost<Width>(left, i) + right_costs[i];
    if (cost < best_cost || (cost == best_cost && i <= count / 2)) {
      best = i;
      best_cost = cost;
    }
  }
  return best;
}

struct KeyBins {
  std::array<FloatBox, bin_count> boxes;
  std::array<std::size_t, bin_count> counts{};
};

struct BinSplit {
  double cost = std::numeric_limits<double>::infinity();
  std::size_t key = 0;
  std::size_t first_right_bin = 0;
};

template <std::size_t Width>
void improve_split(const KeyBins& bins, std::size_t key, std::size_t stride, BinSplit& best) {
  std::array<double, bin_count> right_costs{};
  FloatBox box;
  std::size_t count = 0;
  for (std::size_t bin = bin_count - 1; bin > 0; --bin) {
    box.add(bins.boxes[bin]);
    count += bins.counts[bin];
    right_costs[bin] = count > 0 ? branch_cost<Width>(box, count * stride) : std::numeric_limits<double>::infinity();
  }
  box = {};
  count = 0;
  for (std::size_t bin = 1; bin < bin_count; ++bin) {
    box.add(bins.boxes[bin - 1]);
    count += bins.counts[bin - 1];
    const double cost = branch_cost<Width>(box, count * stride) + right_costs[bin];
    if (cost < best.cost) best = {cost, key, bin};
  }
}

// Moves the entries whose key is below `threshold` to the front, without a branch on the key.
std::size_t partition_entries(Entries entries, std::size_t key, float threshold) {
  std::size_t left = 0;
  for (TreeEntry& place : entries) {
    const TreeEntry entry = place;
    place = entries[left];
    entries[left] = entry;
    left += split_key(entry.box, key) < threshold ? 1 : 0;
  }
  return left;
}

// Judges the splits on a sample, which finds nearly the same one at a fraction of the cost.
template <std::size_t Width>
std::size_t split_by_bins(Entries entries) {
  const std::size_t stride = (entries.size() / most_binned_entries) | 1;
  const FloatBox ranges = key_ranges(entries, stride);
  std::array<float, 4> scales{};
  for (std::size_t key = 0; key < 4; ++key) {
    const float width = ranges.max[key] - ranges.min[key];
    scales[key] = width > 1e-30F ? (bin_count - 0.01F) / width : 0;
  }
  std::array<KeyBins, 4> bins;
  for (std::size_t i = 0; i < entries.size(); i += stride) {
    const auto keys = split_keys(entries[i].box);
    for (std::size_t key = 0; key < 4; ++key) {
      const int bin = static_cast<int>((keys[key] - ranges.min[key]) * scales[key]);
      bins[key].boxes[bin].add(entries[i].box);
      ++bins[key].counts[bin];
    }
  }
  BinSplit best;
  for (std::size_t key = 0; key < 4; ++key) improve_split<Width>(bins[key], key, stride, best);
  if (best.first_right_bin == 0) return split_in_half(entries);

  const float threshold = ranges.min[best.key] + static_cast<float>(best.first_right_bin) / scales[best.key];
  const std::size_t left = partition_entries(entries, best.key, threshold);
  return left == 0 || left == entries.size() ? split_in_half(entries) : left;
}

template <std::size_t Width>
std::size_t split_entries(Entries entries, std::uint32_t depth) {
  if (entries.size() <= 4) return 1;
  if (depth >= halving_depth) return split_in_half(entries);
  return entries.size() <= most_swept_entries ? split_by_sweep<Width>(entries) : split_by_bins<Width>(entries);
}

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
    const std::size_t left = split_entries<4>(*part, depth);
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

FloatBox build_pack_branch(Entries entries, std::uint32_t depth, std::vector<PackNode>& nodes,
                           std::vector<std::span<const TreeEntry>>& packs) {
  std::array<Entries, pack_width> parts{entries};
  std::uint32_t count = 1;
  for (; count < pack_width; ++count) {
    Entries& largest =
        *std::max_element(parts.begin(), parts.end(), [](Entries a, Entries b) { return a.size() < b.size(); });
    if (largest.size() <= pack_width) break;
    const std::size_t left = split_entries<pack_width>(largest, depth);
    parts[count] = largest.subspan(left);
    largest = largest.first(left);
  }
  const std::size_t index = nodes.size();
  nodes.emplace_back().count = count;
  FloatBox bounds;
  for (std::uint32_t lane = 0; lane < count; ++lane) {
    const Entries part = parts[lane];
    FloatBox box;
    if (part.size() <= pack_width) {
      nodes[index].children[lane] = static_cast<std::uint32_t>(pack_width * packs.size() + part.size() - 1) | item_bit;
      packs.emplace_back(part);
      for (const TreeEntry& entry : part) box.add(entry.box);
    } else {
      nodes[index].children[lane] = static_cast<std::uint32_t>(nodes.size());
      box = build_pack_branch(part, depth + 1, nodes, packs);
    }
    for (std::size_t axis = 0; axis < 3; ++axis) {
      nodes[index].faces[axis][lane] = box.min[axis];
      nodes[index].faces[axis + 3][lane] = box.max[axis];
    }
    bounds.add(box);
  }
  return bounds;
}

}  // namespace

std::vector<std::span<const TreeEntry>> build_pack_nodes(std::span<TreeEntry> entries, std::vector<PackNode>& nodes) {
  nodes.clear();
  std::vector<std::span<const TreeEntry>> packs;
  build_pack_branch(entries, 1, nodes, packs);
  return packs;
}

std::uint32_t build_wide_nodes(std::span<TreeEntry> entries, std::vector<WideNode>& nodes) {
  nodes.clear();
  std::uint32_t deepest = 0;
  if (!entries.empty()) build_branch(entries, no_slot, 1, nodes, deepest);
  return deepest;
}

}  // namespace impinge
