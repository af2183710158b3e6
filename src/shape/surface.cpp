#include "shape/surface.h"

#include <bit>

#include "base/tolerances.h"
#include "shape/category.h"
#include "shape/height_field_data.h"
#include "shape/scaled_data.h"
#include "solid/mesh_data.h"

namespace impinge::detail {

std::optional<Surface> Surface::of(const Shape& shape) {
  static_assert(std::popcount(shapes_of<ShapeCategory::triangles>) == 3, "give the new shape its surface");
  Surface surface;
  const auto* scaled = std::get_if<Scaled>(&shape);
  const Shape& given = scaled != nullptr ? scaled->data().shape : shape;
  const Stretch* stretch = scaled != nullptr ? &scaled->data().stretch : nullptr;
  if (const auto* field = std::get_if<HeightField>(&given)) {
    surface.field_ = &field->data();
    surface.tree_ = SurfaceTree(field->data().boundary().tree, stretch);
    return surface;
  }
  surface.mesh_ = std::get_if<Mesh>(&given);
  if (surface.mesh_ == nullptr) return std::nullopt;
  const MeshData& data = surface.mesh_->data();
  surface.tree_ = SurfaceTree(data.tree(), stretch);
  if (data.options().surface_only) {
    surface.has_volume_ = surface.is_simple_ = false;
    return surface;
  }
  const Solid& solid = data.solid();
  surface.has_volume_ = solid.has_volume();
  surface.has_sheets_ = solid.has_surface();
  surface.is_simple_ = data.is_simple();
  return surface;
}

std::uint32_t Surface::given_number(std::uint32_t triangle) const {
  if (field_ != nullptr) return field_->boundary().sources[triangle];
  return triangle < mesh_->triangles().triangles.size() ? triangle : added;
}

Vec3 Surface::beside(std::uint32_t triangle, const Vec3& point, double side) const {
  const TriangleCorners& t = tree_.given().corners(triangle);
  const double clear_of_rounding = 4 * mesh_->data().resolution().film;
  return lerp(point, (t[0] + t[1] + t[2]) / 3, tolerance::probe_inset) +
         tree_.given().normal(triangle) * (side * clear_of_rounding);
}

bool Surface::has_solid_behind(std::uint32_t triangle) const {
  if (!has_volume_ || !has_sheets_) return has_volume_;
  const TriangleCorners& t = tree_.given().corners(triangle);
  return holds(beside(triangle, (t[0] + t[1] + t[2]) / 3, -1));
}

bool Surface::is_covered(std::uint32_t triangle, const Vec3& point) const {
  return may_be_covered() && holds(beside(triangle, tree_.unscaled(point), 1));
}

bool Surface::contains(const Vec3& point) const { return holds(tree_.unscaled(point)); }

bool Surface::holds(const Vec3& point) const {
  if (field_ != nullptr) return field_->contains(point);
  if (!has_volume_ || !mesh_->bounds().contains(point)) return false;
  if (is_simple_) {
    // One ray is far cheaper than cutting the mesh into cells. It runs askew to the faces that models tend to have.
    constexpr Vec3 direction{0.2815, 0.1732, 0.9438};
    const std::optional<TriangleHit> hit = tree_.given().closest_hit(point, direction);
    if (!hit) return false;
    if (!is_near_edge(tree_.given().corners(hit->triangle), point + direction * hit->t)) return !hit->front;
  }
  return mesh_->contains(point);
}

bool is_near_edge(const TriangleCorners& triangle, const Vec3& point) {
  const Vec3 a = triangle[0] - point;
  const Vec3 b = triangle[1] - point;
  const Vec3 c = triangle[2] - point;
  const Vec3 areas{length_squared(cross(a, b)), length_squared(cross(b, c)), length_squared(cross(c, a))};
  return min_coordinate(areas) <= tolerance::hit_near_edge * tolerance::hit_near_edge * max_coordinate(areas);
}

}  // namespace impinge::detail
