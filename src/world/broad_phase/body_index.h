#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "spatial/moving_tree.h"

namespace impinge::detail {

/// The fat boxes of one class of bodies: a BVH, and beside it the few that are too large for one.
class BodyIndex {
 public:
  void insert(std::uint32_t body, const Aabb& box);
  void remove(std::uint32_t body);
  void move(std::uint32_t body, const Aabb& box);

  bool contains(std::uint32_t body) const { return tree_.contains(body) || std::ranges::count(unbounded_, body) > 0; }
  MovingTree& tree() { return tree_; }
  const MovingTree& tree() const { return tree_; }
  const std::vector<std::uint32_t>& unbounded() const { return unbounded_; }

  /// Visits the bodies whose fat boxes may overlap `box`, in an order on which no result may depend.
  bool for_each_overlap(const Aabb& box, ItemVisitor visit) const {
    for (const std::uint32_t body : unbounded_) {
      if (!visit(body)) return false;
    }
    return tree_.for_each_overlap(box, visit);
  }

  /// The same for up to `box_group_size` boxes.
  void for_each_overlap_of(std::span<const Aabb> group, GroupVisitor visit) const;

 private:
  MovingTree tree_;
  std::vector<std::uint32_t> unbounded_;
};

}  // namespace impinge::detail
