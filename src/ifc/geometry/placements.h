#pragma once

#include "ifc/geometry/record.h"
#include "meshing/affine.h"

namespace impinge::detail::ifc::geometry {

using meshing::Affine;

/// A rigid frame in the file's coordinates. Its far part is kept apart, so that two frames near each other are as
/// exactly related 5,000 km out as at the origin.
struct Placement {
  Vec3 anchor;
  Affine local;  ///< from the anchor

  Placement operator*(const Affine& child) const;

  /// Where `other` is in this frame.
  Affine to(const Placement& other) const;
};

/// Any IfcPoint.
Vec3 read_point(const Record& point);

/// The points of the list at `position`.
std::vector<Vec3> read_points(const Record& owner, std::size_t position);

/// An IfcCartesianPointList in two or three dimensions. The caller counts the reading.
std::vector<Vec3> read_point_list(const Record& list);

/// The rigid frame of the IfcPlacement at `position`, or none if that is absent.
Affine read_frame(const Record& owner, std::size_t position);
Affine read_frame(const Record& placement);

/// An IfcCartesianTransformationOperator, which may scale and mirror.
Affine read_operator(const Record& transformation);

/// The IfcObjectPlacement at `position`, or the origin if that is absent.
Placement read_placement(const Record& owner, std::size_t position);

/// An IfcGridPlacement.
Placement read_grid_placement(const Record& placement);

}  // namespace impinge::detail::ifc::geometry
