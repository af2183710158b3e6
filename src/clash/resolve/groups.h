#pragma once

#include "impinge/clash/report.h"

namespace impinge::detail {

/// Fills the groups of a report whose clashes are in order. A clash that comes with the id of its group in `previous`
/// stays with its fellows there.
void form_groups(const Report* previous, Report& report);

}  // namespace impinge::detail
