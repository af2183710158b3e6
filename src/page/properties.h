#pragma once

#include "impinge/model/model.h"
#include "page/payload.h"

namespace impinge::detail {

/// Writes how many properties the element has, and then the set, name and value of the first few hundred. Its type,
/// materials, systems and classifications come first, in a set with no name.
void add_properties(PageBytes& bytes, const Element& element, const Facts& facts);

}  // namespace impinge::detail
