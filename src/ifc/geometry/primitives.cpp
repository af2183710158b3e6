#include "ifc/geometry/items.h"
#include "ifc/geometry/placements.h"
#include "ifc/geometry/profiles.h"
#include "meshing/curved_face.h"

namespace impinge::detail::ifc::geometry {
namespace {

/// A rectangle with one corner at the origin.
meshing::Region base_rectangle(const Record& primitive) {
  const double x = primitive.positive_length(1);
  const double y = primitive.positive_length(2);
  return meshing::Region::area({{0, 0}, {x, 0}, {x, y}, {0, y}});
}

void add_prism(const meshing::Region& base, double height, TriangleMesh& mesh) {
  extrude(base, base, {0, 0, height}, {}, mesh);
}

void add_pyramid(const meshing::Region& base, const Vec3& tip, TriangleMesh& mesh) {
  const auto count = static_cast<std::uint32_t>(base.points().size());
  for (const meshing::Vec2& point : base.points()) mesh.vertices.push_back(meshing::lifted(point));
  mesh.vertices.push_back(tip);
  for (const TriangleIndices& t : base.caps()) mesh.triangles.push_back({t[0], t[2], t[1]});
  for (std::uint32_t i = 0; i < count; ++i) mesh.triangles.push_back({i, (i + 1) % count, count});
}

}  // namespace

Shape read_primitive(const Record& primitive) {
  const meshing::Fineness fineness = primitive.context().fineness();
  const auto size = [&](std::size_t position) { return primitive.positive_length(position); };
  TriangleMesh mesh;
  switch (primitive.type()) {
    case type_id("IfcBlock"):
      add_prism(base_rectangle(primitive), size(3), mesh);
      break;
    case type_id("IfcRectangularPyramid"):
      add_pyramid(base_rectangle(primitive), {size(1) / 2, size(2) / 2, size(3)}, mesh);
      break;
    case type_id("IfcRightCircularCylinder"):
      add_prism(disc(size(2), 0, fineness), size(1), mesh);
      break;
    case type_id("IfcRightCircularCone"):
      add_pyramid(disc(size(2), 0, fineness), {0, 0, size(1)}, mesh);
      break;
    default:
      add_curved_face(*meshing::make_sphere({}, size(1)), {}, {}, fineness, mesh);
  }
  return make_shape(primitive.context(), std::move(mesh), read_frame(primitive, 0));
}

}  // namespace impinge::detail::ifc::geometry
