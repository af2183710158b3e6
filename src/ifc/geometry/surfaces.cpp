#include "ifc/geometry/surfaces.h"

#include "ifc/geometry/curves.h"
#include "ifc/geometry/items.h"
#include "ifc/geometry/placements.h"
#include "ifc/geometry/profiles.h"
#include "meshing/curved_face.h"
#include "meshing/simple_curves.h"

namespace impinge::detail::ifc::geometry {
namespace {

struct SweptCurve {
  meshing::CurvePtr curve;
  double unit = 1;
};

/// A profile that is not just a curve is traced finely enough to leave the surface nearly all of its tolerance.
SweptCurve read_swept_curve(const Record& profile) {
  if (profile.type() == type_id("IfcArbitraryOpenProfileDef") ||
      profile.type() == type_id("IfcArbitraryClosedProfileDef")) {
    return {read_curve(profile.child(2)), parameter_unit(profile.child(2))};
  }
  if (profile.type() == type_id("IfcCircleProfileDef")) {
    return {make_ellipse(read_frame(profile, 2), profile.length(3), profile.length(3)),
            profile.context().units().radians};
  }
  const meshing::Profile regions = read_profile(profile, profile.context().fineness().times(0.25));
  if (regions.size() > 1 || regions[0].ring_ends().size() > 1) profile.fail_as("a single curve");
  std::vector<Vec3> points;
  for (const meshing::Vec2& point : regions[0].points()) points.push_back(meshing::lifted(point));
  if (!regions[0].is_open()) points.push_back(points.front());
  return {meshing::make_polyline(std::move(points))};
}

meshing::SurfacePtr read_spline_surface(const Record& spline) {
  std::vector<Vec3> points;
  std::size_t rows = 0;
  std::size_t columns = 0;
  for (const spf::Value row : spline.list(2)) {
    for (const spf::Value point : spline.list(row)) points.push_back(read_point(spline.follow(point)));
    if (rows++ == 0) columns = points.size();
    if (points.size() != rows * columns) spline.fail("its rows of points differ in length");
  }
  spline.context().count_reading(points.size());
  std::vector<double> weights;
  for (const spf::Value row : spline[12]) {
    for (const double weight : spline.numbers(row)) weights.push_back(weight);
  }
  meshing::Knots u = read_knots(spline, 0, 7, 9, rows);
  return make_spline_surface(std::move(u), read_knots(spline, 1, 8, 10, columns), points, weights);
}

ScaledSurface read_basis(const Record& surface) {
  const GeometryUnits& units = surface.context().units();
  const auto size = [&](std::size_t position) { return surface.positive_length(position); };
  switch (surface.type()) {
    case type_id("IfcPlane"):
      return {make_plane(read_frame(surface, 0)), {units.metres, units.metres}};
    case type_id("IfcCylindricalSurface"):
      return {make_cylinder(read_frame(surface, 0), size(1)), {units.radians, units.metres}};
    case type_id("IfcSphericalSurface"):
      return {make_sphere(read_frame(surface, 0), size(1)), {units.radians, units.radians}};
    case type_id("IfcToroidalSurface"):
      return {make_torus(read_frame(surface, 0), size(1), size(2)), {units.radians, units.radians}};
    case type_id("IfcSurfaceOfRevolution"): {
      const SweptCurve swept = read_swept_curve(surface.child(0));
      const Affine axis = read_frame(surface.child(2));
      return {make_revolution(read_frame(surface, 1), swept.curve, {axis.shift, axis.linear.z}),
              {units.radians, swept.unit}};
    }
    case type_id("IfcSurfaceOfLinearExtrusion"): {
      const SweptCurve swept = read_swept_curve(surface.child(0));
      const double depth = surface.length_or(3, 0);
      return {make_extrusion(read_frame(surface, 1), swept.curve, surface.direction(2) * (depth < 0 ? -1 : 1)),
              {swept.unit, std::abs(depth)}};
    }
    case type_id("IfcBSplineSurfaceWithKnots"):
    case type_id("IfcRationalBSplineSurfaceWithKnots"):
      return {read_spline_surface(surface)};
    default:
      surface.fail_as("a shape or a surface");
  }
}

/// The rectangle of parameters that a surface covers, before any boundary curves.
meshing::Patch extent_of(const Record& surface, const ScaledSurface& on) {
  meshing::Patch patch;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    meshing::Range range = on.surface->range(axis);
    if (surface.type() == type_id("IfcRectangularTrimmedSurface")) {
      double from = surface.number(1 + axis) * on.units[axis];
      double to = surface.number(3 + axis) * on.units[axis];
      if (range.periodic ? !surface.flag(5 + axis) : to < from) std::swap(from, to);
      if (range.periodic) {
        const double sweep = meshing::Range{0, range.size(), true}.wrapped(to - from);
        range = {range.wrapped(from), range.wrapped(from) + (sweep > 1e-9 ? sweep : range.size())};
      } else {
        range = {std::max(from, range.first), std::min(to, range.last)};
      }
    } else if (axis == 1 && surface.type() == type_id("IfcSurfaceOfLinearExtrusion")) {
      range = {0, on.units.y};
    }
    if (!range.is_bounded()) surface.fail("it has no end");
    patch.low[axis] = range.first;
    patch.high[axis] = range.last;
  }
  return patch;
}

void add_boundary(const meshing::Curve& curve, const Affine& frame, Context& context, FaceLoops& loops,
                  TriangleMesh& mesh) {
  std::vector<Vec3> points = trace_points(curve, context.fineness());
  context.count_reading(points.size());
  if (length(points.front() - points.back()) < meshing::on_carrier) points.pop_back();
  for (const Vec3& point : points) {
    loops.add(static_cast<std::uint32_t>(mesh.vertices.size()));
    mesh.vertices.push_back(frame(point));
  }
  loops.close();
}

TriangleMesh mesh_bounded_plane(const Record& surface) {
  const Affine frame = read_frame(surface.child(0).as(type_id("IfcPlane"), "a plane"), 0);
  TriangleMesh mesh;
  FaceLoops loops;
  add_boundary(*read_curve(surface.child(1)), frame, surface.context(), loops, mesh);
  for (const spf::Value hole : surface[2])
    add_boundary(*read_curve(surface.follow(hole)), frame, surface.context(), loops, mesh);
  meshing::add_flat_face(loops, mesh);
  return mesh;
}

TriangleMesh mesh_bounded_surface(const Record& surface) {
  const ScaledSurface on = read_surface(surface);
  TriangleMesh mesh;
  FaceLoops loops;
  meshing::FaceSense sense;
  if (surface[2].boolean().value_or(false)) {
    std::vector<Vec3> corners;
    for (const meshing::RimCorner& corner : rim_of(extent_of(surface.child(0), on)))
      corners.push_back(meshing::lifted(corner.uv));
    corners.push_back(corners.front());
    add_boundary(*make_curve_on_surface(on.surface, meshing::make_polyline(corners), {1, 1}), {}, surface.context(),
                 loops, mesh);
  }
  for (const Record& boundary : surface.children(1)) {
    sense.has_outer_bound = sense.has_outer_bound || boundary.type() == type_id("IfcOuterBoundaryCurve");
    add_boundary(*read_curve(boundary), {}, surface.context(), loops, mesh);
  }
  add_curved_face(*on.surface, loops, sense, surface.context().fineness(), mesh);
  return mesh;
}

}  // namespace

Record basis_surface(Record surface) {
  for (int depth = 0; depth < max_depth; ++depth, surface = surface.child(0)) {
    if (surface.type() != type_id("IfcRectangularTrimmedSurface") &&
        surface.type() != type_id("IfcCurveBoundedPlane") && surface.type() != type_id("IfcCurveBoundedSurface")) {
      return surface;
    }
  }
  surface.fail("it is defined by itself, in a loop");
}

ScaledSurface read_surface(const Record& surface) {
  const Record basis = basis_surface(surface);
  return basis.visit([&] { return read_basis(basis); });
}

std::vector<meshing::SurfacePtr> other_readings(const Record& surface, const std::vector<Vec3>& edge) {
  if (surface.type() == type_id("IfcSurfaceOfRevolution")) {
    const Affine axis = read_frame(surface.child(2));
    const Affine position = read_frame(surface, 1);
    const Affine placed = seen_from(position, axis);
    const meshing::CurvePtr curve = read_swept_curve(surface.child(0)).curve;
    return {make_revolution(position, curve, {placed.shift, placed.linear.z}),
            make_revolution({}, curve, {axis.shift, axis.linear.z})};
  }
  if (surface.type() != type_id("IfcSurfaceOfLinearExtrusion")) return {};
  const Vec3 along = surface.direction(2);
  std::vector readings{make_extrusion({}, read_swept_curve(surface.child(0)).curve, along)};
  if (edge.size() < 2) return readings;
  for (const Vec3& direction : {read_frame(surface, 1).linear * along, along})
    readings.push_back(make_extrusion({}, meshing::make_polyline(edge), direction));
  return readings;
}

TriangleMesh mesh_surface(const Record& surface) {
  if (surface.type() == type_id("IfcCurveBoundedPlane")) return mesh_bounded_plane(surface);
  if (surface.type() == type_id("IfcCurveBoundedSurface")) return mesh_bounded_surface(surface);
  const ScaledSurface on = read_basis(basis_surface(surface));
  TriangleMesh mesh;
  add_patch(*on.surface, extent_of(surface, on), surface.context().fineness(), mesh);
  return mesh;
}

Shape read_surface_item(const Record& surface) {
  return make_shape(surface.context(), mesh_surface(surface), {}, Fill::surface);
}

}  // namespace impinge::detail::ifc::geometry
