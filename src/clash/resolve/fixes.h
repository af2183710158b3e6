#pragma once

#include "clash/resolve/places.h"
#include "clash/resolve/runs.h"
#include "clash/select/candidates.h"

namespace impinge::detail {

/// Gives a fix to each group of the report that has a service to move, and is not usual.
void add_fixes(const PairJudge& judge, const Runs& runs, const std::vector<SelectedRule>& rules, const Places& places,
               const Executor& executor, Report& report);

}  // namespace impinge::detail
