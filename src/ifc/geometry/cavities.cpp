#include "ifc/geometry/cavities.h"

#include <cmath>

#include "impinge/solid/booleans.h"
#include "meshing/faces.h"

namespace impinge::detail::ifc::geometry {
namespace {

/// The volume of a solid whose winding is the file's own, negative if that is inward; otherwise 0.
double volume_as_wound(const Item& item) {
  const spf::TypeId type = item.source.type();
  const bool is_faceted = type == type_id("IfcPolygonalFaceSet") || type == type_id("IfcTriangulatedFaceSet") ||
                          type == type_id("IfcFacetedBrep");
  return is_faceted && item.shape.mesh ? meshing::signed_volume(item.shape.mesh->triangles()) : 0;
}

/// A box that touches the other's sides is not within it. Such a shell is a part that is inside out, or the back of a
/// solid that is given from both sides.
bool is_boxed_within(const Shape& inner, const Shape& outer) {
  // A faceted item's frame only moves it.
  const Vec3 shift = inner.frame.shift - outer.frame.shift;
  return min_coordinate(inner.mesh->bounds().min + shift - outer.mesh->bounds().min) > meshing::least_wall &&
         min_coordinate(outer.mesh->bounds().max - inner.mesh->bounds().max - shift) > meshing::least_wall;
}

bool is_cavity_of(const Shape& inner, double volume, const Shape& outer) {
  if (!outer.mesh || !is_boxed_within(inner, outer)) return false;
  // The sum over an open or unevenly wound shell says nothing of its inside.
  if (std::abs(inner.mesh->volume().value_or(0) - volume) > 1e-3 * volume) return false;
  const Result<std::optional<Mesh>> outside = subtract(inner.in(outer.frame), {&*outer.mesh, 1});
  return outside && !*outside;
}

}  // namespace

std::vector<Shape> with_cavities_cut(std::vector<Item> items) {
  std::vector<double> volumes;
  volumes.reserve(items.size());
  for (const Item& item : items) volumes.push_back(volume_as_wound(item));

  std::vector<std::vector<Cutter>> cavities(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (volumes[i] >= 0) continue;
    items[i].source.context().count_reading(items.size() / 16);
    for (std::size_t k = 0; k < items.size() && items[i].shape.mesh; ++k) {
      if (volumes[k] <= -volumes[i] || !is_cavity_of(items[i].shape, -volumes[i], items[k].shape)) continue;
      cavities[k].push_back({items[i].shape.in(items[k].shape.frame), items[i].source.entity()});
      items[i].shape.mesh.reset();
    }
  }

  std::vector<Shape> shapes;
  shapes.reserve(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    cut(items[i].source.context(), items[i].shape, cavities[i]);
    shapes.push_back(std::move(items[i].shape));
  }
  return shapes;
}

}  // namespace impinge::detail::ifc::geometry
