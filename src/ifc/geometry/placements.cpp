#include "ifc/geometry/placements.h"

#include "ifc/geometry/alignments.h"
#include "ifc/geometry/curves.h"
#include "ifc/geometry/shared.h"
#include "ifc/geometry/surfaces.h"

namespace impinge::detail::ifc::geometry {
namespace {

/// A position farther out than this, in metres, goes into the anchor.
constexpr double anchor_distance = 1000;

Vec3 read_derived_point(const Record& point) {
  switch (point.type()) {
    case type_id("IfcPointOnCurve"):
      return read_curve(point.child(0))->at(point.number(1) * parameter_unit(point.child(0)));
    case type_id("IfcPointOnSurface"): {
      const ScaledSurface on = read_surface(point.child(0));
      return on.surface->at({point.number(1) * on.units.x, point.number(2) * on.units.y});
    }
    case type_id("IfcPointByDistanceExpression"):
      return read_linear_frame(point).shift;
    default:
      point.fail_as("a point");
  }
}

double read_scale(const Record& transformation, std::size_t position, double fallback) {
  const double scale = transformation.has(position) ? transformation.number(position) : fallback;
  if (!(std::abs(scale) >= 1e-9 && std::abs(scale) <= 1e9)) transformation.fail("its scale is zero or absurd");
  return scale;
}

/// The second axis only picks a side, which is how an operator mirrors.
Mat3 with_second_axis(Mat3 axes, const Vec3& second) {
  constexpr double rounded_right_angle = 1e-9;
  if (dot(axes.y, second) < -rounded_right_angle) axes.y = -axes.y;
  return axes;
}

/// Exporters disagree on what a linear placement's own axes are relative to, so where they also give the frame that
/// they meant, its axes are used. It also stands in if the curve cannot be read, unless it is the origin, which some
/// write for every product.
Affine read_linear_placement(const Record& placement) {
  const std::size_t fallback = placement.entity().arguments().size() - 1;
  if (fallback < 2 || !placement.has(fallback)) return read_frame(placement.child(1));
  const Affine meant = read_frame(placement, fallback);
  try {
    const Affine computed = read_frame(placement.child(1));
    return length(computed.shift - meant.shift) < 0.01 ? Affine{meant.linear, computed.shift} : computed;
  } catch (const Failure& failure) {
    if (!failure.names_entity || meant == Affine{}) throw;
    return meant;
  }
}

Placement read_object_placement(const Record& placement);

Placement read_parent(const Record& placement) {
  if (!placement.has(0)) return {};
  const Record parent = placement.child(0);
  Context& context = placement.context();
  return context.shared().placements.get(context, parent.entity(), 0, [&] { return read_object_placement(parent); });
}

Placement read_object_placement(const Record& placement) {
  return placement.visit([&] {
    switch (placement.type()) {
      case type_id("IfcLocalPlacement"):
        return read_parent(placement) * read_frame(placement, 1);
      case type_id("IfcLinearPlacement"):
        // IFC4X1 has the curve where later schemas have the parent.
        return (placement.entity().arguments().size() > 3 ? Placement{} : read_parent(placement)) *
               read_linear_placement(placement);
      case type_id("IfcGridPlacement"):
        return read_grid_placement(placement);
      default:
        placement.fail_as("an object's placement");
    }
  });
}

}  // namespace

Placement Placement::operator*(const Affine& child) const {
  const Vec3 step = local.linear * child.shift;
  const Mat3 linear = local.linear * child.linear;
  if (max_coordinate(abs(step)) > anchor_distance) return {anchor + step, {linear, local.shift}};
  return {anchor, {linear, local.shift + step}};
}

Affine Placement::to(const Placement& other) const {
  return seen_from(local, Affine{other.local.linear, (other.anchor - anchor) + other.local.shift});
}

Vec3 read_point(const Record& point) {
  if (point.type() == type_id("IfcCartesianPoint")) return point.coordinates(point[0]);
  const Vec3 derived = point.visit([&] { return read_derived_point(point); });
  if (!(length(derived) <= max_length)) point.fail("it is absurdly far out");
  return derived;
}

std::vector<Vec3> read_points(const Record& owner, std::size_t position) {
  std::vector<Vec3> points;
  points.reserve(8);
  for (const spf::Value item : owner.list(position)) points.push_back(read_point(owner.follow(item)));
  owner.context().count_reading(points.size());
  return points;
}

std::vector<Vec3> read_point_list(const Record& list) {
  if (list.type() != type_id("IfcCartesianPointList2D"))
    list.as(type_id("IfcCartesianPointList3D"), "a list of points");
  std::vector<Vec3> points;
  for (const spf::Value item : list.list(0)) points.push_back(list.coordinates(item));
  return points;
}

Affine read_frame(const Record& owner, std::size_t position) {
  const spf::Value value = owner[position];
  return value.is_null() ? Affine{} : read_frame(owner.follow(value));
}

Affine read_frame(const Record& placement) {
  constexpr Vec3 x{1, 0, 0};
  constexpr Vec3 z{0, 0, 1};
  switch (placement.type()) {
    case type_id("IfcAxis2Placement3D"):
      return {meshing::axes_about(placement.direction(1, z), placement.direction(2, x)),
              read_point(placement.child(0))};
    case type_id("IfcAxis2Placement2D"):
      return {meshing::axes_about(z, placement.direction(1, x)), read_point(placement.child(0))};
    case type_id("IfcAxis1Placement"):
      return {meshing::axes_about(placement.direction(1, z)), read_point(placement.child(0))};
    case type_id("IfcAxis2PlacementLinear"):
      return placement.visit([&] {
        return read_linear_frame(placement.child(0)) *
               Affine{meshing::axes_about(placement.direction(1, z), placement.direction(2, x)), {}};
      });
    default:
      placement.fail_as("a placement");
  }
}

Affine read_operator(const Record& transformation) {
  const spf::TypeId type = transformation.type();
  const bool is_flat = type == type_id("IfcCartesianTransformationOperator2D") ||
                       type == type_id("IfcCartesianTransformationOperator2DnonUniform");
  if (!is_flat && type != type_id("IfcCartesianTransformationOperator3D")) {
    transformation.as(type_id("IfcCartesianTransformationOperator3DnonUniform"), "a transformation");
  }
  const Vec3 z = is_flat ? Vec3{0, 0, 1} : transformation.direction(4, Vec3{0, 0, 1});
  // In space the schema puts y for a missing second axis, even where that mirrors.
  const Vec3 second = transformation.direction(1, is_flat ? Vec3{} : Vec3{0, 1, 0});
  const Vec3 first = transformation.direction(0, is_flat && second != Vec3{} ? cross(second, z) : Vec3{1, 0, 0});
  const Mat3 axes = with_second_axis(meshing::axes_about(z, first), second);
  const double scale = read_scale(transformation, 3, 1);
  const Vec3 scales{scale, read_scale(transformation, is_flat ? 4 : 5, scale), read_scale(transformation, 6, scale)};
  return {axes * Mat3::diagonal(scales), read_point(transformation.child(2))};
}

Placement read_placement(const Record& owner, std::size_t position) {
  return owner.has(position) ? read_object_placement(owner.child(position)) : Placement{};
}

}  // namespace impinge::detail::ifc::geometry
