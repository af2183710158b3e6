#include "spatial/box_tree.h"

#include "spatial/tree_builder.h"

namespace impinge::detail {

BoxTree::BoxTree(std::span<const Aabb> boxes) {
  Aabb finite_bounds;
  for (const Aabb& box : boxes) {
    if (box.is_empty()) continue;
    bounds_.add(box);
    if (is_finite(box.size())) finite_bounds.add(box);
  }
  if (bounds_.is_empty()) return;
  if (!finite_bounds.is_empty()) origin_ = finite_bounds.min * 0.5 + finite_bounds.max * 0.5;
  radius_ = reach_from(origin_, bounds_);

  std::vector<TreeEntry> entries;
  entries.reserve(boxes.size());
  for (std::uint32_t item = 0; item < boxes.size(); ++item) {
    if (!boxes[item].is_empty()) entries.push_back({FloatBox::from(boxes[item], origin_), item});
  }
  nodes_.reserve(entries.size() * 2 / 5 + 1);
  build_wide_nodes(entries, nodes_);
}

}  // namespace impinge::detail
