#pragma once

#include "convert.h"
#include "impinge/world/body.h"

namespace impinge::python {

/// Overwrites the fields that `options` names, as `for_each_body_field` does.
void set_fields(BodyDef& def, const py::dict& options);

py::dict get_fields(const BodyDef& def);

}  // namespace impinge::python
