#pragma once

#include <span>
#include <vector>

#include "impinge/base/triangle_mesh.h"
#include "impinge/model/element.h"
#include "spatial/box_tree.h"

namespace impinge::detail {

/// The space that some boxes cover together. It cuts elements down to what lies in it.
class Cutout {
 public:
  explicit Cutout(std::vector<Aabb> boxes) : boxes_(std::move(boxes)), tree_(boxes_) {}

  /// Whether one of the boxes holds all of `box`.
  bool holds(const Aabb& box) const;

  /// The parts of the element's faces that lie in the space, in the model's frame. The cuts are left open.
  TriangleMesh part_of(const Element& element) const;

 private:
  bool add_inner_parts(std::span<const Vec3> polygon, TriangleMesh& parts) const;

  std::vector<Aabb> boxes_;
  BoxTree tree_;
};

}  // namespace impinge::detail
