#pragma once

#include <set>
#include <utility>
#include <vector>

#include "clash/resolve/runs.h"
#include "clash/select/candidates.h"
#include "impinge/clash/check.h"

namespace impinge::detail {

/// What a check looked at, by which an earlier clash that is gone is told from one that was not looked for.
struct CheckedRun {
  const Model& model;
  const CheckOptions& options;
  const std::vector<SelectedRule>& rules;

  /// The pairs of elements that had a result which an exclusion hid, the lower place first.
  const std::set<std::pair<std::size_t, std::size_t>>& hidden;

  const Executor& executor;
  const Runs& runs;
};

/// Compares the clashes in `report` with the earlier report, if there is one, and forms their groups.
void finish_report(const CheckedRun& run, Report& report);

}  // namespace impinge::detail
