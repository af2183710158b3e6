// The surface area heuristic for a BVH: MacDonald and Booth, "Heuristics for ray tracing using space subdivision",
// 1990.

#include "spatial/tree_splits.h"

#include <limits>

namespace impinge::detail {
namespace {

constexpr std::size_t bin_count = 16;
constexpr std::size_t most_swept_entries = 16;

// A tree of packs is built once and walked often, so it is worth more care than one of boxes, which may be rebuilt
// often.
template <std::size_t Width>
constexpr bool is_careful = Width == pack_width;

template <std::size_t Width>
constexpr std::size_t most_binned_entries = is_careful<Width> ? 512 : 128;

// Keys 0 to 2 are twice the centre. Key 3 is the size: splitting on it keeps a few large boxes from bloating every
// branch.
float split_key(const FloatBox& box, std::size_t key) {
  if (key < 3) return box.min[key] + box.max[key];
  return (box.max[0] - box.min[0]) + (box.max[1] - box.min[1]) + (box.max[2] - box.min[2]);
}

inline std::array<float, 4> split_keys(const FloatBox& box) {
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

struct SweepSplit {
  std::array<std::uint8_t, most_swept_entries> order{};
  std::size_t left = 0;
  double cost = std::numeric_limits<double>::infinity();
};

template <std::size_t Width>
SweepSplit sweep_along(Entries entries, std::size_t axis) {
  const std::size_t count = entries.size();
  std::array<float, most_swept_entries> keys{};
  for (std::size_t i = 0; i < count; ++i) keys[i] = split_key(entries[i].box, axis);
  const std::array<int, most_swept_entries> ranks = ranks_of(keys, count);
  SweepSplit best{.left = count / 2};
  for (std::size_t i = 0; i < count; ++i) best.order[ranks[i]] = static_cast<std::uint8_t>(i);

  std::array<double, most_swept_entries> right_costs{};
  FloatBox right;
  for (std::size_t i = count - 1; i > 0; --i) {
    right.add(entries[best.order[i]].box);
    right_costs[i] = branch_cost<Width>(right, count - i);
  }
  FloatBox left;
  for (std::size_t i = 1; i < count; ++i) {
    left.add(entries[best.order[i - 1]].box);
    const double cost = branch_cost<Width>(left, i) + right_costs[i];
    if (cost < best.cost || (cost == best.cost && i <= count / 2)) {
      best.left = i;
      best.cost = cost;
    }
  }
  return best;
}

template <std::size_t Width>
std::size_t split_by_sweep(Entries entries) {
  SweepSplit best = sweep_along<Width>(entries, is_careful<Width> ? 0 : widest_axis(entries));
  for (std::size_t axis = 1; axis < 3 && is_careful<Width>; ++axis) {
    if (const SweepSplit other = sweep_along<Width>(entries, axis); other.cost < best.cost) best = other;
  }
  std::array<TreeEntry, most_swept_entries> sorted;
  for (std::size_t i = 0; i < entries.size(); ++i) sorted[i] = entries[best.order[i]];
  std::copy_n(sorted.begin(), entries.size(), entries.begin());
  return best.left;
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
  const std::size_t stride = (entries.size() / most_binned_entries<Width>) | 1;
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

}  // namespace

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

template <std::size_t Width>
std::size_t split_entries(Entries entries) {
  return entries.size() <= most_swept_entries ? split_by_sweep<Width>(entries) : split_by_bins<Width>(entries);
}

template std::size_t split_entries<4>(Entries entries);
template std::size_t split_entries<8>(Entries entries);

}  // namespace impinge::detail
