#include "ifc/geometry/alignments.h"

#include "base/arc_tangent.h"
#include "ifc/geometry/curves.h"
#include "ifc/geometry/placements.h"
#include "ifc/geometry/shared.h"

namespace impinge::detail::ifc::geometry {
namespace {

using meshing::CurvePtr;

/// The terms of a polynomial curve. Real ones have up to 4.
constexpr std::size_t max_polynomial_terms = 32;

/// The highest power of the distance in a polynomial spiral's curvature, or 0 for another class.
std::size_t spiral_order(spf::TypeId type) {
  switch (type) {
    case type_id("IfcClothoid"):
      return 1;
    case type_id("IfcSecondOrderPolynomialSpiral"):
      return 2;
    case type_id("IfcThirdOrderPolynomialSpiral"):
      return 3;
    case type_id("IfcSeventhOrderPolynomialSpiral"):
      return 7;
    default:
      return 0;
  }
}

/// Each term is given as the length that makes it 1 at that distance; an absent or zero one adds nothing.
double read_term(const Record& spiral, std::size_t position, std::size_t power) {
  const double scale = spiral.length_or(position, 0);
  return scale == 0 ? 0 : std::copysign(std::pow(std::abs(scale), -static_cast<double>(power + 1)), scale);
}

/// A wave's length is not the spiral's own: it comes from the segment that uses it.
meshing::Curvature read_curvature(const Record& spiral, double segment_length) {
  meshing::Curvature curvature;
  if (const std::size_t order = spiral_order(spiral.type()); order > 0) {
    for (std::size_t power = 0; power <= order; ++power)
      curvature.terms.push_back(read_term(spiral, 1 + order - power, power));
    return curvature;
  }
  if (!(segment_length > 0)) spiral.fail("it has no length outside a curve segment");
  if (spiral.type() == type_id("IfcCosineSpiral")) {
    return {{read_term(spiral, 2, 0)}, read_term(spiral, 1, 0), 0, meshing::pi / segment_length};
  }
  return {{read_term(spiral, 3, 0), read_term(spiral, 2, 1)},
          0,
          read_term(spiral, 1, 0),
          meshing::full_turn / segment_length};
}

/// A segment's start or length, in metres along a spiral.
double read_spiral_measure(const Record& segment, std::size_t position) {
  // A clothoid has made a whole turn by the parameter 2. Drafts of IFC4X3 wrote lengths as parameters.
  const auto is_far = [&](std::size_t at) { return std::abs(segment.number(at)) > 2; };
  return is_length_measure(segment[position]) || is_far(2) || is_far(3)
             ? segment.length(position)
             : segment.number(position) * parameter_unit(segment.child(4));
}

meshing::CantPoint cant_at(const Affine& frame) {
  return {frame.shift.x, frame.shift.y, arc_tangent(frame.linear.z.y, frame.linear.z.z)};
}

}  // namespace

bool is_spiral(spf::TypeId type) {
  return spiral_order(type) > 0 || type == type_id("IfcCosineSpiral") || type == type_id("IfcSineSpiral");
}

CurvePtr read_spiral(const Record& spiral) { return make_spiral(read_frame(spiral, 0), read_curvature(spiral, 0)); }

CurvePtr read_polynomial_curve(const Record& curve) {
  std::vector<Vec3> terms;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!curve.has(1 + axis)) continue;
    const std::vector<double> own = curve.numbers(curve[1 + axis]);
    if (own.size() > max_polynomial_terms) meshing::refuse("it has too many terms");
    terms.resize(std::max(terms.size(), own.size()));
    for (std::size_t i = 0; i < own.size(); ++i) terms[i][axis] = own[i] * curve.context().units().metres;
  }
  return make_polynomial(read_frame(curve, 0), std::move(terms));
}

meshing::Piece read_curve_segment(const Record& segment) {
  const Record parent = segment.as(type_id("IfcCurveSegment"), "a curve's segment").child(4);
  const Affine frame = read_frame(segment, 1);
  if (segment.number(3) == 0) return {nullptr, 0, 0, 0};  // marks the end of an alignment
  const double span = std::abs(segment.number(3));
  if (is_spiral(parent.type())) {
    const double start = read_spiral_measure(segment, 2);
    const double run = read_spiral_measure(segment, 3);
    return placed_piece(make_spiral({}, read_curvature(parent, std::abs(run)), start), start, start + run, span, frame);
  }
  CurvePtr curve = read_curve(parent);
  const double from = read_curve_place(segment, 2, parent, *curve);
  const double to = is_length_measure(segment[3]) ? curve->advance(from, segment.length(3))
                                                  : from + segment.number(3) * parameter_unit(parent);
  return placed_piece(std::move(curve), from, to, span, frame);
}

CurvePtr read_gradient_curve(const Record& curve) {
  std::vector<meshing::Piece> elevation;
  for (const Record& segment : curve.children(0)) elevation.push_back(read_curve_segment(segment));
  return make_gradient(read_shared_curve(curve.child(2)), std::move(elevation));
}

CurvePtr read_canted_curve(const Record& curve) {
  std::vector<meshing::CantPoint> points;
  double end = 0;
  for (const Record& segment : curve.children(0)) {
    const Record parent = segment.as(type_id("IfcCurveSegment"), "a curve's segment").child(4);
    const Affine frame = read_frame(segment, 1);
    points.push_back(cant_at(frame));
    end = frame.shift.x + std::abs(segment.length(3));
    if (segment.number(3) != 0 && is_spiral(parent.type())) {
      points.back().blend = read_curvature(parent, std::abs(read_spiral_measure(segment, 3)));
      points.back().blend_start = read_spiral_measure(segment, 2);
    } else {
      points.back().constant = std::abs(frame.linear.x.y) < 1e-12;
    }
  }
  if (curve.has(3)) {
    points.push_back(cant_at(read_frame(curve, 3)));
  } else if (!points.empty() && points.back().blend && end > points.back().distance) {
    curve.fail("the cant at its end is not given");
  }
  return make_canted(read_shared_curve(curve.child(2)), std::move(points));
}

CurvePtr read_offset_by_distances(const Record& curve) {
  const CurvePtr basis = read_shared_curve(curve.child(0));
  std::vector<meshing::CurveOffset> offsets;
  for (const Record& point : curve.children(1)) offsets.push_back(read_curve_offset(point, curve.child(0), *basis));
  return make_offset(basis, std::move(offsets));
}

CurvePtr read_shared_curve(const Record& curve) {
  Context& context = curve.context();
  return context.shared().alignments.get(context, curve.entity(), 0, [&] { return read_curve(curve); });
}

double read_curve_place(const Record& owner, std::size_t position, const Record& source, const meshing::Curve& curve) {
  if (is_length_measure(owner[position])) {
    return curve.advance(curve.range().is_bounded() ? curve.range().first : 0, owner.length(position));
  }
  const double t = owner.number(position) * parameter_unit(source);
  if (!(std::abs(t) < 1e15)) owner.fail("a parameter is absurdly large");
  return t;
}

meshing::CurveOffset read_curve_offset(const Record& point, const Record& source, const meshing::Curve& curve) {
  point.as(type_id("IfcPointByDistanceExpression"), "a place along a curve");
  return {read_curve_place(point, 0, source, curve),
          {point.length_or(3, 0), point.length_or(1, 0), point.length_or(2, 0)}};
}

Affine read_linear_frame(const Record& point) {
  const Record source = point.as(type_id("IfcPointByDistanceExpression"), "a place along a curve").child(4);
  const CurvePtr curve = read_shared_curve(source);
  const meshing::CurveOffset place = read_curve_offset(point, source, *curve);
  const Mat3 axes = track_axes(*curve, place.t, curve->tangent(place.t));
  return {axes, curve->at(place.t) + axes * place.offset};
}

}  // namespace impinge::detail::ifc::geometry
