#pragma once

#include "ifc/geometry/shape.h"

namespace impinge::detail::ifc::geometry {

/// The body of a product in the frame of its placement, before openings; nothing if it has none. Of several
/// levels of detail it is the finest, and where that cannot be built, its `Body-FallBack`.
std::optional<Shape> read_body(const Record& product);

/// The product's representations with this identifier.
std::vector<Record> representations_named(const Record& product, std::string_view identifier);

/// The body, or else the shape that is given for reference, as for an opening that the exporter has cut.
Shape read_extent(const Record& product);

/// The room that must stay free around the product. It has no mesh if the file gives none.
Shape read_clearance(const Record& product);

/// Any IfcRepresentationItem.
Shape read_item(const Record& item);

// The kinds of item.

Shape read_boolean(const Record& result);
Shape read_primitive(const Record& primitive);

Shape read_extrusion(const Record& solid);
Shape read_revolution(const Record& solid);
Shape read_swept_disk(const Record& solid);
Shape read_directrix_sweep(const Record& solid);
Shape read_sectioned_spine(const Record& solid);
Shape read_sectioned_along_alignment(const Record& item);

Shape read_brep(const Record& brep);
Shape read_surface_model(const Record& model);
Shape read_faces(const Record& face_or_shell);
Shape read_triangulated_set(const Record& set);
Shape read_polygonal_set(const Record& set);
Shape read_surface_item(const Record& surface);

}  // namespace impinge::detail::ifc::geometry
