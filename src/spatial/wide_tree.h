#pragma once

#include <cstdint>
#include <vector>

#include "impinge/base/aabb.h"
#include "impinge/base/function_ref.h"
#include "impinge/base/pose.h"
#include "spatial/wide_node.h"

namespace impinge::detail {

/// Returns true to go on, false to end the traversal.
using ItemVisitor = FunctionRef<bool(std::uint32_t item)>;
using ItemPairVisitor = FunctionRef<bool(std::uint32_t item_a, std::uint32_t item_b)>;

/// Returns the bound from now on: items beyond it are skipped, items exactly at it are not. A negative bound ends the
/// traversal, and one that is larger than before is ignored.
using BoundedVisitor = FunctionRef<double(std::uint32_t item)>;
using BoundedPairVisitor = FunctionRef<double(std::uint32_t item_a, std::uint32_t item_b)>;

/// No more than the distance to whatever a box of the tree holds.
using BoxGap = FunctionRef<double(const Aabb& box)>;

/// Steers a walk through two trees, by a box of each in its own frame.
struct BoxPairGuide {
  FunctionRef<double(const Aabb& a, const Aabb& b)> gap;
  FunctionRef<bool(const Aabb& a, const Aabb& b)> is_larger;  ///< whether to open a before b
};

/// The queries that `BoxTree` and `MovingTree` share.
///
/// They are conservative: an item whose box qualifies is always visited, once, and so may be one that misses by about a
/// millionth of the tree's size. The order is the same on every vector target. None allocates, and any number of
/// threads may query at once. Those that return a bool return false if the visitor ended them.
class WideTree {
 public:
  bool empty() const { return nodes_.empty() || nodes_[0].count == 0; }

  /// Visits the items whose boxes overlap `box`.
  bool for_each_overlap(const Aabb& box, ItemVisitor visit) const;

  /// Visits each pair of items whose boxes overlap, the lower number first.
  bool for_each_self_pair(ItemPairVisitor visit) const { return for_each_self_pair(0, 1, visit); }

  /// The same for one of `shares` disjoint shares of the pairs, for threads.
  bool for_each_self_pair(std::size_t share, std::size_t shares, ItemPairVisitor visit) const;

  /// Visits the pairs of an item here (a) and an item of `b` whose boxes are no more than `margin` apart.
  bool for_each_pair(const WideTree& b, const Pose& b_in_a, double margin, ItemPairVisitor visit) const;

  /// Visits the items within `max_distance` of `box` (which may be a point), nearer branches first.
  void for_each_nearest(const Aabb& box, double max_distance, BoundedVisitor visit) const;

  /// Visits the pairs of an item here and an item of `b` within `max_distance`, nearer branches first.
  void for_each_nearest_pair(const WideTree& b, const Pose& b_in_a, double max_distance,
                             BoundedPairVisitor visit) const;

  /// Those two again, more slowly, by a distance of your own.
  void for_each_nearest_by(BoxGap gap, double max_distance, BoundedVisitor visit) const;
  void for_each_nearest_pair_by(const WideTree& b, const BoxPairGuide& guide, double max_distance,
                                BoundedPairVisitor visit) const;

  /// Visits the items that `origin + t * direction` meets for t from 0 to `max_t`, earlier branches first. The bound
  /// is a t. `direction` may have any length, or none.
  void for_each_on_ray(const Vec3& origin, const Vec3& direction, double max_t, BoundedVisitor visit) const {
    for_each_on_sweep({origin, origin}, direction, max_t, visit);
  }

  /// The same for `box` moved by `t * direction`.
  void for_each_on_sweep(const Aabb& box, const Vec3& direction, double max_t, BoundedVisitor visit) const;

 protected:
  /// The root comes first.
  std::vector<WideNode> nodes_;

  /// Boxes are floats measured from here, so a tree far from the world's origin is as good as one at it.
  Vec3 origin_;

  /// No coordinate of a box is further than this from the origin's.
  double radius_ = 0;

 private:
  struct FloatFrame frame_of(const WideTree& b, const Pose& b_in_a) const;
};

}  // namespace impinge::detail
