#pragma once

#include <vector>

#include "impinge/clash/report.h"

namespace impinge::detail {

/// The groups that the clashes of `report` are in before it is grouped afresh, with their titles from `titled`.
std::vector<JoinedGroup> groups_so_far(const Report& report, const std::vector<Group>& titled, bool since_check);

/// Adds `candidates` to `Report::joined`, and leaves there each group once that `report` no longer has.
void record_joined(std::vector<JoinedGroup> candidates, Report& report);

}  // namespace impinge::detail
