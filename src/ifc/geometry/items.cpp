#include "ifc/geometry/items.h"

#include <algorithm>
#include <compare>
#include <map>

#include "ifc/geometry/cavities.h"
#include "ifc/geometry/curves.h"
#include "ifc/geometry/shared.h"
#include "impinge/solid/booleans.h"
#include "text/characters.h"

namespace impinge::detail::ifc::geometry {
namespace {

/// An item of no size, such as a bar of no length among many, must not cost the rest their check.
Shape read_all(const Record& owner, std::size_t position) {
  std::vector<Item> items;
  std::optional<Failure> left_out;
  for (const Record& item : owner.children(position)) {
    try {
      items.push_back({item, read_item(item)});
    } catch (const Failure& fault) {
      if (fault.kind != Failure::Kind::no_size) throw;
      owner.context().note(fault.error.message + ", so it is left out");
      if (!left_out) left_out = fault;
    }
  }
  Shape all = unite(with_cavities_cut(std::move(items)));
  if (left_out && !all.mesh) throw Failure(*left_out);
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
  if (stretch == Mat3{}) return {shape.mesh, {turn, whole.shift}, false, shape.uncut};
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
  Shape result{context.shared().stretched.get(context, representation.entity(), key, build).mesh, {turn, whole.shift}};
  for (const Aabb& box : shape.uncut) result.uncut.push_back(Affine{stretch, {}}.around(box));
  return result;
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
  } catch (Failure& fault) {
    if (fault.names_entity && fault.kind == Failure::Kind::no_size) fault.kind = Failure::Kind::broken;
    throw;
  }
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> names) {
  return std::any_of(names.begin(), names.end(),
                     [&](std::string_view name) { return equal_ignoring_case(text, name); });
}

/// How well a representation stands for the body: the lower the better. Those that are equal are parts of one body,
/// and those that differ are alternatives, such as levels of detail.
struct Standing {
  enum class Role { body, unnamed, surface, in_drawing, in_plan };
  enum class View { model, users_own, sketch };

  Role role = Role::body;
  View view = View::model;
  bool is_fallback = false;  ///< a simpler encoding, for readers that cannot build the body
  double reduction = 1;      ///< it is meant for a scale of 1 to this
  std::string view_name;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the comparison with 0 that the compiler writes.
  friend auto operator<=>(const Standing&, const Standing&) = default;
};

/// Nothing if the representation does not stand for the body at all.
std::optional<Standing> standing_of(const Record& representation) {
  const std::string identifier = representation[1].text();
  if (representation.type() == type_id("IfcStyledRepresentation") ||
      is_one_of(representation[2].text(), {"BoundingBox", "Curve", "Curve2D", "Curve3D", "GeometricCurveSet",
                                           "Annotation2D", "FillArea", "Point", "PointCloud", "Text", "LightSource"})) {
    return std::nullopt;
  }
  const spf::Entity context = representation[0].entity();
  const std::string_view view = context[8].enumeration();
  Standing standing{.is_fallback = is_one_of(identifier, {"Body-FallBack", "Facetation"})};
  if (is_one_of(view, {"SKETCH_VIEW", "GRAPH_VIEW"})) standing.view = Standing::View::sketch;
  if (is_one_of(view, {"USERDEFINED"})) standing.view = Standing::View::users_own;
  standing.view_name = context[9].text();
  // 1:50 should be written as 0.02, but some write 50.
  if (const double scale = context[7].number().value_or(1); scale > 0) standing.reduction = std::max(scale, 1 / scale);

  const bool is_drawing = is_one_of(view, {"PLAN_VIEW", "REFLECTED_PLAN_VIEW", "ELEVATION_VIEW", "SECTION_VIEW"});
  if (is_drawing) standing.role = Standing::Role::in_drawing;
  if (is_one_of(identifier, {"Body"}) || standing.is_fallback) return standing;
  const std::initializer_list<std::string_view> others{"Axis",    "Box",       "FootPrint",   "Annotation", "Profile",
                                                       "Plan",    "Clearance", "Lighting",    "CoG",        "Reference",
                                                       "Outline", "Boundary",  "SurveyPoints"};
  if (is_drawing || is_one_of(identifier, others)) return std::nullopt;
  // Older exporters call their only context "Plan", though it has three dimensions.
  const bool is_plan = is_one_of(context[0].text(), {"Plan"}) || is_one_of(context[1].text(), {"Plan"});
  if (is_plan ? context[2].integer() != 3 : is_one_of(context[0].text(), others)) return std::nullopt;
  standing.role = is_one_of(identifier, {"Surface"}) ? Standing::Role::surface : Standing::Role::unnamed;
  if (is_plan) standing.role = Standing::Role::in_plan;
  return standing;
}

Shape read_together(const std::vector<Record>& representations) {
  std::vector<Shape> shapes;
  shapes.reserve(representations.size());
  for (const Record& representation : representations) shapes.push_back(read_representation(representation));
  return unite(shapes);
}

/// The shape, or else why it cannot be built. Only a success is charged to the product.
Result<Shape> try_together(Context& context, const std::vector<Record>& representations) {
  Usage outer = context.open_account();
  Result<Shape> shape = Error{};
  try {
    shape = read_together(representations);
  } catch (const Failure& failure) {
    shape = failure.error;
  }
  const Usage own = context.close_account(std::move(outer));
  if (shape) context.charge(own);
  return shape;
}

std::size_t triangle_count(const Shape& shape) { return shape.mesh ? shape.mesh->triangles().triangles.size() : 0; }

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
  std::map<Standing, std::vector<Record>> bodies;
  for (const Record& representation : representations_of(product)) {
    if (const std::optional<Standing> standing = standing_of(representation))
      bodies[*standing].push_back(representation);
  }
  std::optional<Shape> best;
  std::optional<Error> trouble;
  Standing chosen;
  for (const auto& [standing, representations] : bodies) {
    // Nothing but their triangles tells which of the user's own views, such as LOD200 and LOD400, is the finer.
    chosen.view_name = standing.view_name;
    if (best && standing != chosen) break;
    // A coarser body is no stand-in for one that cannot be built.
    if (trouble && !standing.is_fallback) continue;
    Result<Shape> body = try_together(product.context(), representations);
    if (!body && !trouble) trouble = body.error();
    if (!body || body->is_drawing || (best && triangle_count(*body) <= triangle_count(*best))) continue;
    if (trouble) product.context().note(trouble->message + ", so its fallback body is checked");
    best = *std::move(body);
    chosen = standing;
  }
  if (trouble && !(best && chosen.is_fallback)) fail_as_named(Failure(*trouble));
  return best;
}

std::vector<Record> representations_named(const Record& product, std::string_view identifier) {
  std::vector<Record> named = representations_of(product);
  std::erase_if(named, [&](const Record& one) { return !is_one_of(one[1].text(), {identifier}); });
  return named;
}

Shape read_extent(const Record& product) {
  const std::optional<Shape> body = read_body(product);
  return body ? *body : read_together(representations_named(product, "Reference"));
}

Shape read_clearance(const Record& product) {
  std::vector<Record> named = representations_of(product);
  std::erase_if(named, [](const Record& one) {
    const std::string identifier = one[1].text();
    return !is_one_of(identifier.empty() ? one[0].entity()[0].text() : identifier, {"Clearance"});
  });
  return named.empty() ? Shape{} : read_together(named);
}

Shape read_item(const Record& item) {
  if (item.type() == type_id("IfcMappedItem")) return item.visit([&] { return read_mapped_item(item); });
  if (is_drawn(item.type())) return {.is_drawing = true};
  Context& context = item.context();
  return context.shared().shapes.get(context, item.entity(), context.zoom(),
                                     [&] { return item.visit([&] { return build_whole_item(item); }); });
}

}  // namespace impinge::detail::ifc::geometry
