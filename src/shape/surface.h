#pragma once

#include <optional>

#include "impinge/shape/shape.h"
#include "shape/surface_tree.h"

namespace impinge::detail {

/// A view of a mesh or a height field, at any scale, as triangles, wound outward wherever they bound a solid.
class Surface {
 public:
  /// Empty for any other shape.
  static std::optional<Surface> of(const Shape& shape);

  const SurfaceTree& tree() const { return tree_; }
  bool has_volume() const { return has_volume_; }

  /// Whether some triangles of a mesh that was meant as a solid enclose nothing.
  bool has_sheets() const { return has_sheets_; }

  /// Whether every triangle has the solid behind it and nothing in front.
  bool is_simple() const { return is_simple_; }

  /// The number of a triangle that the caller never gave, such as a cap that mending added.
  static constexpr std::uint32_t added = 0xffffffff;

  /// The triangle's number as the caller knows it, or `added`.
  std::uint32_t given_number(std::uint32_t triangle) const;

  /// Unit, or zero if the triangle has no area.
  Vec3 normal(std::uint32_t triangle) const { return tree_.normal(triangle); }

  /// False for a triangle of a sheet, which has two outsides.
  bool has_solid_behind(std::uint32_t triangle) const;

  /// Whether the solid is also in front of `triangle` at `point`, as where two shells meet.
  bool is_covered(std::uint32_t triangle, const Vec3& point) const;
  bool may_be_covered() const { return has_volume_ && !is_simple_; }

  bool contains(const Vec3& point) const;

 private:
  // These two work at no scale.
  bool holds(const Vec3& point) const;
  Vec3 beside(std::uint32_t triangle, const Vec3& point, double side) const;

  SurfaceTree tree_;
  const Mesh* mesh_ = nullptr;
  const HeightFieldData* field_ = nullptr;
  bool has_volume_ = true;
  bool has_sheets_ = false;
  bool is_simple_ = true;
};

/// Whether rounding could have put a ray's hit at `point` on another triangle, or past this one.
bool is_near_edge(const TriangleCorners& triangle, const Vec3& point);

}  // namespace impinge::detail
