#include "ifc/geometry/items.h"

#include <algorithm>

#include "ifc/geometry/cavities.h"
#include "ifc/geometry/curves.h"
#include "ifc/geometry/shared.h"
#include "impinge/solid/booleans.h"
#include "text/characters.h"

namespace impinge::ifc::geometry {
namespace {

/// An item of no size, such as a bar of no length among many, must not cost the rest their check.
Shape read_all(const Record& owner, std::size_t position) {
  std::vector<Item> items;
  std::optional<Fault> left_out;
  for (const Record& item : owner.children(position)) {
    try {
      items.push_back({item, read_item(item)});
    } catch (const Fault& fault) {
      if (fault.kind != Fault::Kind::no_size) throw;
      owner.context().note(fault.error.message + ", so it is left out");
      if (!left_out) left_out = fault;
    }
  }
  Shape all = unite(with_cavities_cut(std::move(items)));
  if (left_out && !all.mesh) throw Fault(*left_out);
  return all;
}

Shape read_representation(const Record& representation) {
  if (representation.type() != type_id("IfcTopologyRepresentation")) {
    representation.as(type_id("IfcShapeRepresentation"), "a shape's representation");
  }
  const spf::Value items = representation.list(3);
  if (items.size() == 1) return read_item(representation.follow(items[0]));
  Context& context = representation.context();
  return context.shared().shapes.get(context, representation.entity(), context.zoom(),
                                     [&] { return representation.visit([&] { return read_all(representation, 3); }); });
}

/// A map is a turn after a stretch. Only the stretch needs a mesh of its own, which instances that differ in their turn
/// can share; it is rounded so that they do.
Shape stretched(const Record& representation, const Shape& shape, const Affine& map) {
  const Affine whole = map * shape.frame;
  const Mat3 turn = meshing::axes_about(normalized(whole.linear.z), whole.linear.x);
  Mat3 stretch = transposed(turn) * whole.linear;
  const double grain = std::ldexp(1.0, std::ilogb(max_coordinate(abs(stretch) * Vec3{1, 1, 1})) - 40);
  for (std::size_t i = 0; i < 9; ++i) stretch[i / 3][i % 3] = std::round(stretch[i / 3][i % 3] / grain) * grain;
  if (stretch == Mat3{}) return {shape.mesh, {turn, whole.shift}};
  stretch.x.y = stretch.z.x = stretch.z.y = 0;
  Context& context = representation.context();
  const std::array<double, 7> key{static_cast<double>(context.zoom()),
                                  stretch.x.x,
                                  stretch.x.z,
                                  stretch.y.x,
                                  stretch.y.y,
                                  stretch.y.z,
                                  stretch.z.z};
  const auto build = [&] { return Shape{checked(transformed(*shape.mesh, stretch, {}))}; };
  return {context.shared().stretched.get(context, representation.entity(), key, build).mesh, {turn, whole.shift}};
}

Shape read_mapped_item(const Record& item) {
  const Record source = item.child(0).as(type_id("IfcRepresentationMap"), "a representation map");
  const Affine target = read_operator(item.child(1));
  const double scale = std::max({length(target.linear.x), length(target.linear.y), length(target.linear.z)});
  Context& context = item.context();
  const int zoom = context.zoom() + static_cast<int>(std::ceil(std::log2(scale) - 1e-6));
  if (std::abs(zoom) > 40) item.fail("its scale is zero or absurd");
  context.set_zoom(zoom);
  const Shape shape = read_representation(source.child(1));
  return shape.mesh ? stretched(source.child(1), shape, target * read_frame(source, 0)) : shape;
}

bool is_drawn(spf::TypeId type) {
  switch (type) {
    case type_id("IfcGeometricCurveSet"):
    case type_id("IfcBoundingBox"):
    case type_id("IfcCartesianPoint"):
    case type_id("IfcPointOnCurve"):
    case type_id("IfcPointOnSurface"):
    case type_id("IfcPointByDistanceExpression"):
    case type_id("IfcCartesianPointList2D"):
    case type_id("IfcCartesianPointList3D"):
    case type_id("IfcVertexPoint"):
    case type_id("IfcEdge"):
    case type_id("IfcEdgeCurve"):
    case type_id("IfcOrientedEdge"):
    case type_id("IfcPath"):
    case type_id("IfcTextLiteral"):
    case type_id("IfcTextLiteralWithExtent"):
    case type_id("IfcAnnotationFillArea"):
    case type_id("IfcPlanarBox"):
    case type_id("IfcStyledItem"):
    case type_id("IfcLightSourceAmbient"):
    case type_id("IfcLightSourceDirectional"):
    case type_id("IfcLightSourceGoniometric"):
    case type_id("IfcLightSourcePositional"):
    case type_id("IfcLightSourceSpot"):
      return true;
    default:
      return is_curve(type);
  }
}

Shape build_item(const Record& item) {
  switch (item.type()) {
    case type_id("IfcExtrudedAreaSolid"):
    case type_id("IfcExtrudedAreaSolidTapered"):
      return read_extrusion(item);
    case type_id("IfcRevolvedAreaSolid"):
    case type_id("IfcRevolvedAreaSolidTapered"):
      return read_revolution(item);
    case type_id("IfcSweptDiskSolid"):
    case type_id("IfcSweptDiskSolidPolygonal"):
      return read_swept_disk(item);
    case type_id("IfcSurfaceCurveSweptAreaSolid"):
    case type_id("IfcFixedReferenceSweptAreaSolid"):
    case type_id("IfcDirectrixDerivedReferenceSweptAreaSolid"):
      return read_directrix_sweep(item);
    case type_id("IfcSectionedSpine"):
      return read_sectioned_spine(item);
    case type_id("IfcSectionedSolidHorizontal"):
    case type_id("IfcSectionedSurface"):
      return read_sectioned_along_alignment(item);
    case type_id("IfcFacetedBrep"):
    case type_id("IfcFacetedBrepWithVoids"):
    case type_id("IfcAdvancedBrep"):
    case type_id("IfcAdvancedBrepWithVoids"):
      return read_brep(item);
    case type_id("IfcFaceBasedSurfaceModel"):
    case type_id("IfcShellBasedSurfaceModel"):
      return read_surface_model(item);
    case type_id("IfcConnectedFaceSet"):
    case type_id("IfcOpenShell"):
    case type_id("IfcClosedShell"):
    case type_id("IfcFace"):
    case type_id("IfcFaceSurface"):
    case type_id("IfcAdvancedFace"):
      return read_faces(item);
    case type_id("IfcTriangulatedFaceSet"):
    case type_id("IfcTriangulatedIrregularNetwork"):
      return read_triangulated_set(item);
    case type_id("IfcPolygonalFaceSet"):
      return read_polygonal_set(item);
    case type_id("IfcBooleanResult"):
    case type_id("IfcBooleanClippingResult"):
      return read_boolean(item);
    case type_id("IfcCsgSolid"):
      return read_item(item.child(0));
    case type_id("IfcBlock"):
    case type_id("IfcRectangularPyramid"):
    case type_id("IfcRightCircularCone"):
    case type_id("IfcRightCircularCylinder"):
    case type_id("IfcSphere"):
      return read_primitive(item);
    case type_id("IfcGeometricSet"):
      return read_all(item, 0);
    default:
      return read_surface_item(item);
  }
}

/// An item is not known to have no size just because one of its parts has none.
Shape build_whole_item(const Record& item) {
  try {
    return build_item(item);
  } catch (Fault& fault) {
    if (fault.kind == Fault::Kind::no_size) fault.kind = Fault::Kind::broken;
    throw;
  }
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> names) {
  return std::any_of(names.begin(), names.end(),
                     [&](std::string_view name) { return equal_ignoring_case(text, name); });
}

/// How well a representation stands for the body: the lower the better, and nothing if it does not at all.
std::optional<int> body_rank(const Record& representation) {
  const std::string identifier = representation[1].text();
  const std::string type = representation[2].text();
  if (is_one_of(type, {"BoundingBox", "Curve", "Curve2D", "Curve3D", "GeometricCurveSet", "Annotation2D", "FillArea",
                       "Point", "PointCloud", "Text", "LightSource"})) {
    return std::nullopt;
  }
  const spf::Entity context = representation[0].entity();
  const bool is_view = context[8].is("PLAN_VIEW") || context[8].is("REFLECTED_PLAN_VIEW") ||
                       context[8].is("ELEVATION_VIEW") || context[8].is("SECTION_VIEW");
  const int penalty = is_view ? 4 : 0;
  if (is_one_of(identifier, {"Body"})) return penalty;
  if (is_one_of(identifier, {"Body-Fallback", "Facetation"})) return 1 + penalty;
  const std::initializer_list<std::string_view> others{"Axis",    "Box",       "FootPrint",   "Annotation", "Profile",
                                                       "Plan",    "Clearance", "Lighting",    "CoG",        "Reference",
                                                       "Outline", "Boundary",  "SurveyPoints"};
  if (is_view || is_one_of(identifier, others)) return std::nullopt;
  // Older exporters call their only context "Plan", though it has three dimensions.
  const bool is_plan = is_one_of(context[0].text(), {"Plan"}) || is_one_of(context[1].text(), {"Plan"});
  if (is_plan) return context[2].integer() == 3 ? std::optional(8) : std::nullopt;
  if (is_one_of(context[0].text(), others)) return std::nullopt;
  return is_one_of(identifier, {"Surface"}) ? 3 : 2;
}

std::vector<Record> representations_of(const Record& product) {
  if (!product.has(6)) return {};
  const Record definition = product.child(6);
  if (definition.type() != type_id("IfcProductRepresentation")) {
    definition.as(type_id("IfcProductDefinitionShape"), "a product's shape");
  }
  return definition.children(2);
}

}  // namespace

std::optional<Shape> read_body(const Record& product) {
  std::vector<std::pair<int, Record>> ranked;
  for (const Record& representation : representations_of(product)) {
    if (representation.type() == type_id("IfcStyledRepresentation")) continue;
    if (const std::optional<int> rank = body_rank(representation)) ranked.emplace_back(*rank, representation);
  }
  std::stable_sort(ranked.begin(), ranked.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
  // Representations of one rank are parts of one body. A worse rank serves only if they turn out to be drawings.
  std::vector<Shape> shapes;
  for (std::size_t i = 0; i < ranked.size(); ++i) {
    shapes.push_back(read_representation(ranked[i].second));
    if (i + 1 < ranked.size() && ranked[i + 1].first == ranked[i].first) continue;
    if (Shape body = unite(shapes); !body.is_drawing) return body;
  }
  return std::nullopt;
}

bool has_representation(const Record& product, std::string_view identifier) {
  const std::vector<Record> all = representations_of(product);
  return std::any_of(all.begin(), all.end(), [&](const Record& one) { return is_one_of(one[1].text(), {identifier}); });
}

Shape read_item(const Record& item) {
  if (item.type() == type_id("IfcMappedItem")) return item.visit([&] { return read_mapped_item(item); });
  if (is_drawn(item.type())) return {.is_drawing = true};
  Context& context = item.context();
  return context.shared().shapes.get(context, item.entity(), context.zoom(),
                                     [&] { return item.visit([&] { return build_whole_item(item); }); });
}

}  // namespace impinge::ifc::geometry
