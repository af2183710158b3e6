#pragma once

#include <string>

#include "impinge/base/function_ref.h"
#include "impinge/clash/report.h"

namespace impinge {

DecisionBasis basis_of(const Measurement& measurement);

/// `decision`, reopened if it is an approval and the clash, now `measured`, has grown since.
Decision carried_over(Decision decision, const Measurement& measured);

/// Gives each clash its state, and its earlier decision and group, and lists the earlier clashes that are gone.
/// `why_not_retested` returns nothing for a clash that this run would have found.
void compare_with(const Report& previous, FunctionRef<std::string(const Clash&)> why_not_retested, Report& report);

}  // namespace impinge
