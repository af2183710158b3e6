// Walks of a BVH in doubles, by a distance that the caller measures. They serve what the vector kernels cannot, such as
// a tree that is stretched.

#include "spatial/tree_walks.h"

namespace impinge::detail {
namespace {

/// A node or an item, with a box that holds it despite the rounding of floats.
struct Branch {
  std::uint32_t child = 0;
  Aabb box;
  double gap = 0;
};

class Branches {
 public:
  Branches(const std::vector<WideNode>& nodes, const Vec3& origin, double radius)
      : nodes_(nodes), origin_(origin), slack_(rounding_slack(0, radius + max_coordinate(abs(origin)))) {
    // Coordinates that were clamped tell nothing, so each box is then the whole tree's.
    if (radius >= tree_coordinate_limit / 2) slack_ += 2 * radius;
  }

  Branch root() const { return {0, box_of(nodes_[0].bounds())}; }

  /// Visits the children of `parent` that are within `bound`, the nearest first. `visit` may lower the bound.
  template <typename Gap, typename Visit>
  void for_each_child(const Branch& parent, const double& bound, Gap gap, Visit visit) const {
    const WideNode& node = nodes_[parent.child];
    std::array<Branch, 4> near;
    std::size_t count = 0;
    for (std::uint32_t lane = 0; lane < node.count; ++lane) {
      Branch branch{node.children[lane], box_of(node.box(lane))};
      branch.gap = std::max(gap(branch.box), 0.0);
      if (branch.gap > bound) continue;
      std::size_t place = count++;
      for (; place > 0 && near[place - 1].gap > branch.gap; --place) near[place] = near[place - 1];
      near[place] = branch;
    }
    for (std::size_t i = 0; i < count && near[i].gap <= bound; ++i) visit(near[i]);
  }

 private:
  Aabb box_of(const FloatBox& box) const {
    const Vec3 low{box.min[0], box.min[1], box.min[2]};
    const Vec3 high{box.max[0], box.max[1], box.max[2]};
    return inflated({origin_ + (low - abs(low) * 0x1p-22), origin_ + (high + abs(high) * 0x1p-22)},
                    slack_ + least_float);
  }

  const std::vector<WideNode>& nodes_;
  Vec3 origin_;
  double slack_;
};

void walk_guided(const Branches& tree, const Branch& branch, BoxGap gap, double& bound, BoundedVisitor visit) {
  if (is_item(branch.child)) {
    bound = std::min(bound, visit(branch.child & ~item_bit));
    return;
  }
  tree.for_each_child(branch, bound, gap, [&](const Branch& child) { walk_guided(tree, child, gap, bound, visit); });
}

struct GuidedPairWalk {
  Branches a;
  Branches b;
  const BoxPairGuide& guide;
  double bound;
  BoundedPairVisitor visit;

  void descend(const Branch& of_a, const Branch& of_b) {
    if (is_item(of_a.child) && is_item(of_b.child)) {
      bound = std::min(bound, visit(of_a.child & ~item_bit, of_b.child & ~item_bit));
    } else if (is_item(of_b.child) || (!is_item(of_a.child) && guide.is_larger(of_a.box, of_b.box))) {
      a.for_each_child(
          of_a, bound, [&](const Aabb& box) { return guide.gap(box, of_b.box); },
          [&](const Branch& child) { descend(child, of_b); });
    } else {
      b.for_each_child(
          of_b, bound, [&](const Aabb& box) { return guide.gap(of_a.box, box); },
          [&](const Branch& child) { descend(of_a, child); });
    }
  }
};

}  // namespace

void WideTree::for_each_nearest_by(BoxGap gap, double max_distance, BoundedVisitor visit) const {
  if (empty()) return;
  const Branches tree(nodes_, origin_, radius_);
  walk_guided(tree, tree.root(), gap, max_distance, visit);
}

void WideTree::for_each_nearest_pair_by(const WideTree& b, const BoxPairGuide& guide, double max_distance,
                                        BoundedPairVisitor visit) const {
  if (empty() || b.empty()) return;
  GuidedPairWalk walk{{nodes_, origin_, radius_}, {b.nodes_, b.origin_, b.radius_}, guide, max_distance, visit};
  walk.descend(walk.a.root(), walk.b.root());
}

}  // namespace impinge::detail
