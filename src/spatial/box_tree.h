#pragma once

#include <span>

#include "spatial/wide_tree.h"

namespace impinge::detail {

/// An immutable four-wide BVH (bounding volume hierarchy). The queries are those of `WideTree`; an item is an index
/// into the input.
class BoxTree : public WideTree {
 public:
  BoxTree() = default;

  /// Empty boxes are left out. Unbounded ones are allowed, but slow every query other than the overlap of boxes.
  explicit BoxTree(std::span<const Aabb> boxes);

  const Aabb& bounds() const { return bounds_; }

 private:
  Aabb bounds_;
};

}  // namespace impinge::detail
