#pragma once

#include <span>
#include <vector>

#include "spatial/box_group.h"
#include "spatial/tree_builder.h"
#include "spatial/wide_tree.h"

namespace impinge::detail {

/// A dynamic four-wide BVH, for the broad phase: its items come, go and move. The queries are those of `WideTree`, and
/// are right after every change. Items are small numbers of the caller's choice, and their boxes are finite and not
/// empty.
class MovingTree : public WideTree {
 public:
  std::size_t size() const { return size_; }
  bool contains(std::uint32_t item) const { return item < places_.size() && places_[item].slot != no_slot; }

  void insert(std::uint32_t item, const Aabb& box);
  void remove(std::uint32_t item);

  /// Boxes above the item only grow, which is quick. `tighten` or `refit` shrinks them again.
  void move(std::uint32_t item, const Aabb& box);

  /// Shrinks the boxes above one item.
  void tighten(std::uint32_t item);

  /// Shrinks all boxes, which is cheaper than `tighten` once most items have moved.
  void refit();

  /// Wear is how far the items have strayed from where the tree was built for them. Whether enough has gathered since
  /// the last `rebuild` for another to pay.
  bool is_worn() const { return wear_ > static_cast<double>(size_) * 0.75 + 4; }

  /// Builds the tree anew, around the boxes that `box_of` gives for its items.
  void rebuild(FunctionRef<Aabb(std::uint32_t item)> box_of);

  /// `for_each_overlap` for up to `box_group_size` boxes, in any order. It is much quicker than one by one.
  void for_each_overlap_of(std::span<const Aabb> group, GroupVisitor visit) const;

  /// Items that are close in this order tend to be close in space.
  TreeSlot slot_of(std::uint32_t item) const { return places_[item].slot; }
  std::uint32_t item_at(TreeSlot slot) const { return nodes_[slot / 4].children[slot % 4] & ~item_bit; }

  /// Whether the links, boxes and depth are sound, and each item has the box that `box_of` gives.
  bool is_valid(FunctionRef<Aabb(std::uint32_t item)> box_of) const;

 private:
  struct Place {
    TreeSlot slot = no_slot;
    float drift = 0;  // how many times its own size it has moved since it was placed
  };

  struct Child {
    FloatBox box;
    std::uint32_t reference = 0;
  };

  FloatBox admit(const Aabb& box);
  void link(const FloatBox& box, std::uint32_t item);
  void unlink(std::uint32_t item);
  void put(std::uint32_t node, std::uint32_t lane, const Child& child);
  void append(std::uint32_t node, const Child& child);
  void split(std::uint32_t node, const Child& extra);
  std::uint32_t new_node();
  void tighten_above(std::uint32_t node);
  FloatBox refit_branch(std::uint32_t node);
  void gather_entries();
  void build_from_entries();

  std::vector<Place> places_;
  std::vector<std::uint32_t> free_nodes_;
  std::vector<TreeEntry> entries_;  // kept so that a rebuild allocates nothing
  std::size_t size_ = 0;
  std::uint32_t depth_ = 1;  // no path is longer
  double wear_ = 0;
};

}  // namespace impinge::detail
