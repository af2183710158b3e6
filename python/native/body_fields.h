#pragma once

#include "convert.h"
#include "impinge/world/body.h"

namespace impinge::python {

/// Overwrites the fields that `options` names, by the names of `Body` in python/impinge/world_types.py.
void set_fields(BodyDef& def, const py::dict& options);

py::dict get_fields(const BodyDef& def);

}  // namespace impinge::python
