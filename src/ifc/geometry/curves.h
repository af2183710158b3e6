#pragma once

#include "ifc/geometry/record.h"
#include "meshing/curve.h"
#include "meshing/spline.h"

namespace impinge::detail::ifc::geometry {

/// Any IfcCurve.
meshing::CurvePtr read_curve(const Record& curve);

/// Whether the class is one of those that `read_curve` takes.
bool is_curve(spf::TypeId type);

/// Whether the curve is a line or a part of one, told without reading it.
bool is_straight(const Record& curve);

/// What one unit of the curve's parameter in the file is worth in the parameter of `read_curve`.
double parameter_unit(const Record& curve);

/// Whether a value is typed as a length, where it could also be a parameter.
bool is_length_measure(const spf::Value& value);

/// The stations of a sweep, between the start and end that stand at `start` and after it. Either may be absent.
std::vector<meshing::Station> read_path(const Record& sweep, const Record& directrix, const meshing::Curve& curve,
                                        std::size_t start, const meshing::Fineness& fineness);

/// The knots of a spline that has `count` control points along them, from the attributes at the given positions.
meshing::Knots read_knots(const Record& spline, std::size_t degree, std::size_t multiplicities, std::size_t values,
                          std::size_t count);

}  // namespace impinge::detail::ifc::geometry
