#pragma once

#include <memory>

#include "ifc/schema/schema.h"
#include "ifc/step/file.h"
#include "impinge/model/facts.h"

namespace impinge::detail::ifc {

/// The facts of a file. They keep a copy of its text without the geometry, which is most of it, and decode nothing
/// until they are asked.
std::shared_ptr<const Facts> make_facts(const spf::File& file, Schema schema);

}  // namespace impinge::detail::ifc
