#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ifc/geometry/product_mesher.h"
#include "ifc/step/file.h"
#include "impinge/base/result.h"

namespace impinge::detail::ifc {

/// A named unit in metres or radians. Empty if it is broken.
std::optional<double> unit_in_si(const spf::Entity& unit);

/// The project's units of length and angle. With none stated, it takes metres and adds a warning. A unit that is stated
/// but broken fails, since every length would be a guess. If `metres` is given, it is the unit of length.
Result<GeometryUnits> read_units(const spf::File& file, std::vector<std::string>& warnings,
                                 std::optional<double> metres = {});

}  // namespace impinge::detail::ifc
