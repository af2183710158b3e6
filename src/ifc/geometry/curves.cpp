#include "ifc/geometry/curves.h"

#include <array>

#include "ifc/geometry/alignments.h"
#include "ifc/geometry/placements.h"
#include "ifc/geometry/surfaces.h"
#include "ifc/schema/schema.h"
#include "meshing/alignment.h"
#include "meshing/simple_curves.h"

namespace impinge::detail::ifc::geometry {
namespace {

using meshing::CurvePtr;

CurvePtr read_line(const Record& line) {
  const Record vector = line.child(1).as(type_id("IfcVector"), "a vector");
  const double magnitude = vector.length(1);
  return meshing::make_line(read_point(line.child(0)),
                            vector.direction(0) * (magnitude != 0 ? magnitude : line.context().units().metres));
}

CurvePtr read_indexed_curve(const Record& curve) {
  std::vector<Vec3> points = read_point_list(curve.child(0));
  curve.context().count_reading(points.size());
  if (curve[1].begin() == curve[1].end()) return meshing::make_polyline(std::move(points));
  std::vector<meshing::Piece> pieces;
  std::vector<Vec3> run;
  const auto end_run = [&] {
    if (run.size() > 1) pieces.push_back(meshing::whole_piece(meshing::make_polyline(run)));
    run.clear();
  };
  for (const spf::Value segment : curve.list(1)) {
    std::vector<Vec3> own;
    for (const spf::Value index : curve.list(segment)) own.push_back(points[curve.index(index, points.size())]);
    curve.context().count_reading(own.size());
    if (segment.type() == type_id("IfcArcIndex")) {
      if (own.size() != 3) curve.fail("an arc has not three points");
      end_run();
      pieces.push_back(meshing::whole_piece(meshing::make_arc(own[0], own[1], own[2])));
    } else if (!own.empty()) {
      run.insert(run.end(), own.begin() + (!run.empty() && run.back() == own[0] ? 1 : 0), own.end());
    }
  }
  end_run();
  return meshing::make_chain(std::move(pieces));
}

struct Trim {
  std::optional<double> by_point;
  std::optional<double> by_parameter;
  bool is_on_curve = false;
};

Trim read_trim(const Record& trimmed, std::size_t position, const meshing::Curve& basis, double unit) {
  Trim trim;
  for (const spf::Value item : trimmed.list(position)) {
    if (const std::optional<double> number = item.number()) {
      trim.by_parameter = *number * unit;
    } else if (!trim.by_point) {
      const Vec3 point = read_point(trimmed.follow(item));
      trim.by_point = basis.nearest(point, basis.range().first, basis.range().last);
      trim.is_on_curve = length(basis.at(*trim.by_point) - point) < meshing::on_carrier;
    }
  }
  if (!trim.by_point && !trim.by_parameter) trimmed.fail("one of its ends is not given");
  return trim;
}

CurvePtr read_trimmed_curve(const Record& trimmed) {
  const CurvePtr basis = read_curve(trimmed.child(0));
  const double unit = parameter_unit(trimmed.child(0));
  // A point that is on the curve is surer than a parameter, whose unit is often wrong.
  const auto end = [&](std::size_t position) {
    const Trim trim = read_trim(trimmed, position, *basis, unit);
    const bool by_point = trim.by_point && (!trim.by_parameter || trim.is_on_curve || trimmed[4].is("CARTESIAN"));
    const double t = by_point ? *trim.by_point : *trim.by_parameter;
    if (!(std::abs(t) < 1e15)) trimmed.fail("one of its ends is absurdly far out");
    return t;
  };
  double from = end(1);
  double to = end(2);
  if (const meshing::Range all = basis->range();
      trimmed.child(0).type() == type_id("IfcPolyline") && std::max(from, to) > all.last + 0.01) {
    // A polyline has no parameter past its last point, so these are distances along it.
    const double whole = basis->distance(all.first, all.last);
    for (double* t : {&from, &to})
      *t = basis->advance(all.first, std::clamp(*t * trimmed.context().units().metres, 0.0, whole));
  }
  return make_trimmed(basis, from, to, trimmed.flag(3), 1 / unit);
}

CurvePtr read_composite_curve(const Record& composite) {
  std::vector<meshing::Piece> pieces;
  for (const Record& segment : composite.children(0)) {
    if (segment.type() == type_id("IfcCurveSegment")) {
      pieces.push_back(read_curve_segment(segment));
      continue;
    }
    const bool has_span = segment.type() == type_id("IfcReparametrisedCompositeCurveSegment");
    if (!has_span) segment.as(type_id("IfcCompositeCurveSegment"), "a curve's segment");
    pieces.push_back(meshing::whole_piece(read_curve(segment.child(2)), segment.flag(1)));
    pieces.back().span = has_span ? segment.number(3) : pieces.back().span / parameter_unit(segment.child(2));
    if (!(pieces.back().span > 0)) segment.fail("its length is not positive");
  }
  return meshing::make_chain(std::move(pieces));
}

CurvePtr read_spline(const Record& spline) {
  const std::vector<Vec3> points = read_points(spline, 1);
  const std::vector<double> weights = spline.has(8) ? spline.numbers(spline[8]) : std::vector<double>();
  return make_spline(read_knots(spline, 0, 5, 6, points.size()), points, weights);
}

/// One or more Bezier spans, each ending where the next starts.
CurvePtr read_bezier(const Record& bezier) {
  const std::vector<Vec3> points = read_points(bezier, 1);
  if (points.size() < 2) bezier.fail("it has fewer than two points");
  meshing::Knots knots{bezier.index(bezier[0], points.size() - 1) + 1U, {0}};
  const std::size_t spans = (points.size() - 1) / knots.degree;
  for (std::size_t i = 0; i <= spans; ++i)
    knots.values.insert(knots.values.end(), knots.degree, static_cast<double>(i));
  knots.values.push_back(knots.values.back());
  return make_spline(std::move(knots), points, bezier.has(5) ? bezier.numbers(bezier[5]) : std::vector<double>());
}

CurvePtr read_offset_curve(const Record& curve) {
  // A planar curve is offset to its left; one in space, along its reference direction crossed with its tangent.
  return make_offset(read_curve(curve.child(0)), {{0, {0, curve.length(1), 0}}}, curve.direction(3, Vec3{0, 0, 1}));
}

CurvePtr read_curve_on_surface(const Record& curve) {
  const ScaledSurface on = read_surface(curve.child(0));
  return make_curve_on_surface(on.surface, read_curve(curve.child(1)), on.units * (1 / curve.context().units().metres));
}

struct CurveKind {
  CurvePtr (*read)(const Record&) = nullptr;
  int levels = 1;  ///< more for a curve that evaluates its basis many times for each point of its own
};

CurveKind curve_kind(spf::TypeId type) {
  switch (type) {
    case type_id("IfcLine"):
      return {read_line};
    case type_id("IfcPolyline"):
      return {[](const Record& r) { return meshing::make_polyline(read_points(r, 0)); }};
    case type_id("IfcCircle"):
      return {[](const Record& r) { return make_ellipse(read_frame(r, 0), r.length(1), r.length(1)); }};
    case type_id("IfcEllipse"):
      return {[](const Record& r) { return make_ellipse(read_frame(r, 0), r.length(1), r.length(2)); }};
    case type_id("IfcIndexedPolyCurve"):
      return {read_indexed_curve};
    case type_id("IfcTrimmedCurve"):
      return {read_trimmed_curve};
    case type_id("IfcCompositeCurve"):
    case type_id("Ifc2DCompositeCurve"):
    case type_id("IfcCompositeCurveOnSurface"):
    case type_id("IfcBoundaryCurve"):
    case type_id("IfcOuterBoundaryCurve"):
      return {read_composite_curve};
    case type_id("IfcBSplineCurveWithKnots"):
    case type_id("IfcRationalBSplineCurveWithKnots"):
      return {read_spline};
    case type_id("IfcBezierCurve"):
    case type_id("IfcRationalBezierCurve"):
      return {read_bezier};
    case type_id("IfcSurfaceCurve"):
    case type_id("IfcIntersectionCurve"):
    case type_id("IfcSeamCurve"):
      return {[](const Record& r) { return read_curve(r.child(0)); }};
    case type_id("IfcCurveSegment"):
      return {[](const Record& r) { return meshing::make_chain({read_curve_segment(r)}); }};
    case type_id("IfcPolynomialCurve"):
      return {read_polynomial_curve};
    case type_id("IfcPcurve"):
      return {read_curve_on_surface, 32};
    case type_id("IfcOffsetCurve2D"):
    case type_id("IfcOffsetCurve3D"):
      return {read_offset_curve, 64};
    case type_id("IfcOffsetCurveByDistances"):
      return {read_offset_by_distances, 64};
    case type_id("IfcGradientCurve"):
      return {read_gradient_curve, 32};
    case type_id("IfcSegmentedReferenceCurve"):
      return {read_canted_curve, 48};
    default:
      return {is_spiral(type) ? read_spiral : nullptr};
  }
}

/// The corners within the polylines of a composite curve.
double inner_corners(const Record& composite) {
  double count = 0;
  for (const Record& segment : composite.children(0)) {
    const spf::Entity parent = segment[2].entity();
    if (parent.type() == type_id("IfcPolyline")) count += static_cast<double>(parent[0].size()) - 2;
  }
  return count;
}

/// The sides and arcs of an indexed curve that lists its segments.
double sides_and_arcs(const Record& indexed) {
  double count = 0;
  for (const spf::Value segment : indexed[1])
    count += segment.type() == type_id("IfcArcIndex") ? 1 : static_cast<double>(segment.size()) - 1;
  return count;
}

/// Exporters that mean the whole curve also write its length, its count of segments, or 0 to 1. Revit counts a
/// polyline as 1, however many sides it has.
bool means_whole_curve(const Record& sweep, const Record& directrix, const meshing::Curve& curve, double end) {
  const meshing::Range all = curve.range();
  const double whole = curve.distance(all.first, all.last);
  if (std::abs(end * sweep.context().units().metres - whole) <= 1e-3 * whole) return true;
  const bool is_composite = directrix.type() == type_id("IfcCompositeCurve");
  if (is_composite && end == static_cast<double>(directrix[0].size())) return true;
  if (is_composite && std::abs(end + inner_corners(directrix) - all.size()) <= 1e-6 * all.size()) return true;
  const bool is_indexed = directrix.type() == type_id("IfcIndexedPolyCurve");
  if (is_indexed && end > 1 && (end == static_cast<double>(directrix[1].size()) || end == sides_and_arcs(directrix)))
    return true;
  if (end != 1 || all.periodic) return false;
  sweep.note("its parameters 0 to 1 are taken to mean its whole path");
  return true;
}

}  // namespace

CurvePtr read_curve(const Record& curve) {
  const CurveKind kind = curve_kind(curve.type());
  if (kind.read == nullptr) curve.fail_as("a curve");
  return curve.visit([&] { return kind.read(curve); }, kind.levels);
}

bool is_curve(spf::TypeId type) { return curve_kind(type).read != nullptr; }

bool is_straight(const Record& curve) {
  const spf::TypeId type = curve.type() == type_id("IfcTrimmedCurve") ? curve.child(0).type() : curve.type();
  return type == type_id("IfcLine") || (curve.type() == type_id("IfcPolyline") && curve[0].size() == 2);
}

double parameter_unit(const Record& curve) {
  const GeometryUnits& units = curve.context().units();
  switch (curve.type()) {
    case type_id("IfcCircle"):
    case type_id("IfcEllipse"):
      return units.radians;
    case type_id("IfcClothoid"):
      return std::abs(curve.length(1)) * std::sqrt(meshing::pi);
    case type_id("IfcGradientCurve"):
    case type_id("IfcSegmentedReferenceCurve"):
      return units.metres;
    case type_id("IfcOffsetCurve2D"):
    case type_id("IfcOffsetCurve3D"):
    case type_id("IfcOffsetCurveByDistances"):
    case type_id("IfcSurfaceCurve"):
    case type_id("IfcIntersectionCurve"):
    case type_id("IfcSeamCurve"):
      return curve.visit([&] { return parameter_unit(curve.child(0)); });
    case type_id("IfcPcurve"):
      return curve.visit([&] { return parameter_unit(curve.child(1)); });
    default:
      return is_spiral(curve.type()) ? units.metres : 1;
  }
}

bool is_length_measure(const spf::Value& value) {
  return value.type() == type_id("IfcLengthMeasure") || value.type() == type_id("IfcNonNegativeLengthMeasure") ||
         value.type() == type_id("IfcPositiveLengthMeasure");
}

std::vector<meshing::Station> read_path(const Record& sweep, const Record& directrix, const meshing::Curve& curve,
                                        std::size_t start, const meshing::Fineness& fineness) {
  const meshing::Range all = curve.range();
  double from = sweep.has(start) ? read_curve_place(sweep, start, directrix, curve) : all.first;
  double to = sweep.has(start + 1) ? read_curve_place(sweep, start + 1, directrix, curve) : all.last;
  if (all.periodic) {
    to = to > from ? std::min(to, from + all.size()) : to + all.size();
  } else if (all.is_bounded()) {
    if (to < from) std::swap(from, to);
    const bool by_parameter = sweep.has(start + 1) && !is_length_measure(sweep[start + 1]);
    // A trimmed curve's own parameter starts at 0, but some give that of its basis.
    const bool covers_all = to - from >= all.size() * (1 - 1e-6);
    if (covers_all ||
        (by_parameter && from == all.first && means_whole_curve(sweep, directrix, curve, sweep.number(start + 1)))) {
      return trace_stations(curve, all.first, all.last, fineness);
    }
    from = std::clamp(from, all.first, all.last);
    to = std::clamp(to, all.first, all.last);
  }
  if (!(from < to)) sweep.fail("its start and end leave no path");
  return trace_stations(curve, from, to, fineness);
}

meshing::Knots read_knots(const Record& spline, std::size_t degree, std::size_t multiplicities, std::size_t values,
                          std::size_t count) {
  meshing::Knots knots{spline.index(spline[degree], count) + 1U, {}};
  const std::vector<double> distinct = spline.numbers(spline[values]);
  const std::size_t wanted = count + knots.degree + 1;
  std::size_t i = 0;
  for (const spf::Value multiplicity : spline.list(multiplicities)) {
    if (i == distinct.size() || knots.values.size() >= wanted) spline.fail("its knots do not match its points");
    knots.values.insert(knots.values.end(), spline.index(multiplicity, wanted) + 1U, distinct[i++]);
  }
  if (knots.values.size() != wanted) spline.fail("its knots do not match its points");
  return knots;
}

}  // namespace impinge::detail::ifc::geometry
