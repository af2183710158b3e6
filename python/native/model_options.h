#pragma once

#include <optional>

#include "convert.h"
#include "impinge/load/load.h"

// The keywords of every function that reads model files.

namespace impinge::python {

Alignment to_alignment(Object value);

/// Metres in the unit of this name. Empty for None.
std::optional<double> to_unit(Object name);

}  // namespace impinge::python
