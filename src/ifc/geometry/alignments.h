#pragma once

#include "ifc/geometry/record.h"
#include "meshing/alignment.h"

// The curves of IFC4X3 that describe roads and railways, and places along them.

namespace impinge::detail::ifc::geometry {

bool is_spiral(spf::TypeId type);
meshing::CurvePtr read_spiral(const Record& spiral);
meshing::CurvePtr read_polynomial_curve(const Record& curve);
meshing::CurvePtr read_gradient_curve(const Record& curve);
meshing::CurvePtr read_canted_curve(const Record& curve);
meshing::CurvePtr read_offset_by_distances(const Record& curve);
meshing::Piece read_curve_segment(const Record& segment);

/// Like `read_curve`, for one that many products use.
meshing::CurvePtr read_shared_curve(const Record& curve);

/// The parameter on `curve`, which was read from `source`, for a value that is a parameter or a distance along it.
double read_curve_place(const Record& owner, std::size_t position, const Record& source, const meshing::Curve& curve);

/// An IfcPointByDistanceExpression, as a place on `curve`, which was read from `source`.
meshing::CurveOffset read_curve_offset(const Record& point, const Record& source, const meshing::Curve& curve);

/// The frame at an IfcPointByDistanceExpression: x along its curve, y to the left and z up.
meshing::Affine read_linear_frame(const Record& point);

}  // namespace impinge::detail::ifc::geometry
