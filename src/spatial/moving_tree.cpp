#include "spatial/moving_tree.h"

#include <cmath>
#include <limits>

#include "base/assertion.h"
#include "spatial/tree_walks.h"

// Insertion splits full nodes upward, as a B-tree does, so no order of insertions makes the tree deep.

namespace impinge::detail {
namespace {

// An item that has moved this many times its own size is no longer near its siblings.
constexpr float most_drift = 2;

// What one insertion or removal adds to the wear, where moving an item by its own size adds 1.
constexpr double relink_wear = 0.25;

FloatBox joined_boxes(FloatBox a, const FloatBox& b) {
  a.add(b);
  return a;
}

float drift_between(const FloatBox& before, const FloatBox& after) {
  float shift = 0;
  float size = std::numeric_limits<float>::min();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    shift =
        std::max({shift, std::abs(after.min[axis] - before.min[axis]), std::abs(after.max[axis] - before.max[axis])});
    size = std::max(size, before.max[axis] - before.min[axis]);
  }
  return std::min(shift, 2 * most_drift * size) / size;
}

// The lane whose box grows least by taking in `box`; among those that need not grow, the smallest.
std::uint32_t cheapest_lane(const WideNode& node, const FloatBox& box) {
  std::uint32_t best = 0;
  float best_cost = std::numeric_limits<float>::infinity();
  for (std::uint32_t lane = 0; lane < node.count; ++lane) {
    const FloatBox old_box = node.box(lane);
    const float cost = joined_boxes(old_box, box).half_area() - 0.99F * old_box.half_area();
    if (cost < best_cost) {
      best = lane;
      best_cost = cost;
    }
  }
  return best;
}

// Unlike the middle of the bounds, it is not drawn away by a stray item.
Vec3 median_centre(std::span<const TreeEntry> entries, FunctionRef<Aabb(std::uint32_t)> box_of) {
  std::array<std::array<double, 15>, 3> samples{};
  for (std::size_t i = 0; i < 15; ++i) {
    const Vec3 centre = box_of(entries[i * entries.size() / 15].item).centre();
    for (std::size_t axis = 0; axis < 3; ++axis) samples[axis][i] = centre[axis];
  }
  for (auto& coordinates : samples) std::sort(coordinates.begin(), coordinates.end());
  return {samples[0][7], samples[1][7], samples[2][7]};
}

}  // namespace

void MovingTree::insert(std::uint32_t item, const Aabb& box) {
  IMPINGE_ASSERT(!contains(item) && !box.is_empty());
  if (item >= places_.size()) places_.resize(item + 1);
  if (size_ == 0) {
    nodes_.assign(1, {});
    free_nodes_.clear();
    origin_ = box.centre();
    radius_ = 0;
    depth_ = 1;
  }
  // There are never more nodes than items, so nothing but an insertion allocates.
  if (++size_ > entries_.capacity()) {
    entries_.reserve(2 * size_);
    nodes_.reserve(2 * size_ + 1);
    free_nodes_.reserve(2 * size_ + 1);
  }
  link(admit(box), item);
  wear_ += 1;
}

void MovingTree::remove(std::uint32_t item) {
  IMPINGE_ASSERT(contains(item));
  unlink(item);
  --size_;
  wear_ += relink_wear;
}

void MovingTree::move(std::uint32_t item, const Aabb& box) {
  IMPINGE_ASSERT(contains(item) && !box.is_empty());
  const FloatBox moved = admit(box);
  Place& place = places_[item];
  WideNode& leaf = nodes_[place.slot / 4];
  const float drift = drift_between(leaf.box(place.slot % 4), moved);
  place.drift += drift;
  if (place.drift > most_drift) {
    unlink(item);
    link(moved, item);
    wear_ += relink_wear;
    return;
  }
  wear_ += drift;
  leaf.set_box(place.slot % 4, moved);
  for (TreeSlot slot = leaf.parent; slot != no_slot; slot = nodes_[slot / 4].parent) {
    const FloatBox before = nodes_[slot / 4].box(slot % 4);
    const FloatBox after = joined_boxes(before, moved);
    if (after == before) break;
    nodes_[slot / 4].set_box(slot % 4, after);
  }
}

void MovingTree::tighten(std::uint32_t item) { tighten_above(places_[item].slot / 4); }

void MovingTree::refit() {
  if (size_ > 0) refit_branch(0);
}

void MovingTree::rebuild(FunctionRef<Aabb(std::uint32_t item)> box_of) {
  wear_ = 0;
  if (size_ == 0) return;
  gather_entries();
  origin_ = median_centre(entries_, box_of);
  radius_ = 0;
  for (TreeEntry& entry : entries_) entry.box = admit(box_of(entry.item));
  build_from_entries();
}

void MovingTree::for_each_overlap_of(std::span<const Aabb> group, GroupVisitor visit) const {
  if (empty()) return;
  std::array<FloatBox, box_group_size> boxes;
  for (std::size_t i = 0; i < group.size(); ++i) boxes[i] = FloatBox::from(group[i], origin_);
  walk_box_group(nodes_.data(), std::span(boxes).first(group.size()), visit);
}

FloatBox MovingTree::admit(const Aabb& box) {
  radius_ = std::max(radius_, reach_from(origin_, box));
  return FloatBox::from(box, origin_);
}

void MovingTree::link(const FloatBox& box, std::uint32_t item) {
  if (depth_ >= max_tree_depth) {
    gather_entries();
    entries_.push_back({box, item});
    return build_from_entries();
  }
  std::uint32_t node = 0;
  while (nodes_[node].count > 0) {
    const std::uint32_t lane = cheapest_lane(nodes_[node], box);
    if (is_item(nodes_[node].children[lane])) break;
    nodes_[node].set_box(lane, joined_boxes(nodes_[node].box(lane), box));
    node = nodes_[node].children[lane];
  }
  places_[item].drift = 0;
  append(node, {box, item | item_bit});
}

void MovingTree::unlink(std::uint32_t item) {
  const TreeSlot slot = places_[item].slot;
  std::uint32_t index = slot / 4;
  WideNode& node = nodes_[index];
  const std::uint32_t last = --node.count;
  put(index, slot % 4, {node.box(last), node.children[last]});
  node.set_box(last, {});
  places_[item].slot = no_slot;
  if (node.count == 1 && node.parent != no_slot) {
    const TreeSlot parent = node.parent;
    put(parent / 4, parent % 4, {node.box(0), node.children[0]});
    node = {};
    free_nodes_.push_back(index);
    index = parent / 4;
  }
  tighten_above(index);
}

void MovingTree::put(std::uint32_t node, std::uint32_t lane, const Child& child) {
  IMPINGE_ASSERT(lane < 4);
  nodes_[node].set_box(lane, child.box);
  nodes_[node].children[lane] = child.reference;
  (is_item(child.reference) ? places_[child.reference & ~item_bit].slot : nodes_[child.reference].parent) =
      4 * node + lane;
}

void MovingTree::append(std::uint32_t node, const Child& child) {
  if (nodes_[node].count == 4) return split(node, child);
  put(node, nodes_[node].count++, child);
}

// Shares five children between two nodes, in the way that leaves the least area.
void MovingTree::split(std::uint32_t node, const Child& extra) {
  std::array<Child, 5> children{extra};
  for (std::uint32_t lane = 0; lane < 4; ++lane)
    children[lane + 1] = {nodes_[node].box(lane), nodes_[node].children[lane]};
  unsigned best_two = 0b11;
  float best_cost = std::numeric_limits<float>::infinity();
  for (const unsigned two :
       {0b11U, 0b101U, 0b110U, 0b1001U, 0b1010U, 0b1100U, 0b10001U, 0b10010U, 0b10100U, 0b11000U}) {
    std::array<FloatBox, 2> sides;
    for (std::size_t i = 0; i < 5; ++i) sides[two >> i & 1].add(children[i].box);
    const float cost = sides[0].half_area() + sides[1].half_area();
    if (cost < best_cost) {
      best_two = two;
      best_cost = cost;
    }
  }

  const TreeSlot parent = nodes_[node].parent;
  nodes_[node] = {};
  const std::array halves{parent == no_slot ? new_node() : node, new_node()};
  for (std::size_t i = 0; i < 5; ++i) append(halves[best_two >> i & 1], children[i]);
  if (parent == no_slot) {
    ++depth_;
    for (const std::uint32_t half : halves) append(node, {nodes_[half].bounds(), half});
    return;
  }
  put(parent / 4, parent % 4, {nodes_[node].bounds(), node});
  append(parent / 4, {nodes_[halves[1]].bounds(), halves[1]});
}

std::uint32_t MovingTree::new_node() {
  if (free_nodes_.empty()) {
    nodes_.emplace_back();
    return static_cast<std::uint32_t>(nodes_.size() - 1);
  }
  const std::uint32_t node = free_nodes_.back();
  free_nodes_.pop_back();
  return node;
}

void MovingTree::tighten_above(std::uint32_t node) {
  for (TreeSlot slot = nodes_[node].parent; slot != no_slot; slot = nodes_[node].parent) {
    const FloatBox bounds = nodes_[node].bounds();
    node = slot / 4;
    if (bounds == nodes_[node].box(slot % 4)) break;
    nodes_[node].set_box(slot % 4, bounds);
  }
}

FloatBox MovingTree::refit_branch(std::uint32_t node) {
  FloatBox bounds;
  for (std::uint32_t lane = 0; lane < nodes_[node].count; ++lane) {
    const std::uint32_t child = nodes_[node].children[lane];
    const FloatBox box = is_item(child) ? nodes_[node].box(lane) : refit_branch(child);
    nodes_[node].set_box(lane, box);
    bounds.add(box);
  }
  return bounds;
}

void MovingTree::gather_entries() {
  entries_.clear();
  for (const WideNode& node : nodes_) {
    for (std::uint32_t lane = 0; lane < node.count; ++lane) {
      if (is_item(node.children[lane])) entries_.push_back({node.box(lane), node.children[lane] & ~item_bit});
    }
  }
}

void MovingTree::build_from_entries() {
  depth_ = build_wide_nodes(entries_, nodes_);
  free_nodes_.clear();
  for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
    for (std::uint32_t lane = 0; lane < nodes_[node].count; ++lane) {
      const std::uint32_t child = nodes_[node].children[lane];
      if (is_item(child)) places_[child & ~item_bit] = {4 * node + lane, 0};
    }
  }
}

bool MovingTree::is_valid(FunctionRef<Aabb(std::uint32_t item)> box_of) const {
  std::size_t items = 0;
  std::size_t reached = 0;
  std::vector<std::array<std::uint32_t, 2>> waiting;  // a node and its depth
  if (!nodes_.empty()) waiting.push_back({0, 1});
  for (; !waiting.empty(); ++reached) {
    const auto [index, depth] = waiting.back();
    waiting.pop_back();
    const WideNode& node = nodes_[index];
    if (depth > std::min(depth_, max_tree_depth) || node.count > 4 || (index != 0 && node.count < 2)) return false;
    for (std::uint32_t lane = 0; lane < node.count; ++lane) {
      const std::uint32_t child = node.children[lane] & ~item_bit;
      const FloatBox box = node.box(lane);
      if (is_item(node.children[lane])) {
        ++items;
        if (places_[child].slot != 4 * index + lane || box != FloatBox::from(box_of(child), origin_)) return false;
        if (reach_from(origin_, box_of(child)) > radius_) return false;
      } else {
        if (nodes_[child].parent != 4 * index + lane || joined_boxes(box, nodes_[child].bounds()) != box) return false;
        waiting.push_back({child, depth + 1});
      }
    }
  }
  return items == size_ && reached + free_nodes_.size() == nodes_.size();
}

}  // namespace impinge::detail
