#pragma once

#include <string>
#include <vector>

#include "ifc/schema/schema.h"
#include "ifc/step/file.h"
#include "impinge/model/element.h"

namespace impinge::detail::ifc {

/// The physical elements, surface features, projections and provisions for voids, in file order: never an opening, a
/// space, a grid or an annotation. An entity of a class that no schema has counts if it has a product's shape.
std::vector<spf::Entity> find_elements(const spf::File& file, Schema schema);

/// False for a feature or a provision, which may be a mere mark: with no body, there is nothing of it to check.
bool should_have_body(const spf::Entity& element);

/// The element's id, type, name and record.
ElementLabel label_of(const spf::Entity& element);

/// Why an element that has neither a body nor parts was not checked.
std::string explain_missing_body(const spf::Entity& element);

}  // namespace impinge::detail::ifc
