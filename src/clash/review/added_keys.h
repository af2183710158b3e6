#pragma once

#include <vector>

#include "impinge/clash/report.h"

// The keys that scripts add to a JSON report, which outlast the run that they were added to.
namespace impinge::detail {

/// Whether one of `keys` has the place and the name of `other`.
bool has_key(const std::vector<AddedKey>& keys, const AddedKey& other);

/// Adds those of `others` that `keys` has none of that name for.
void take_keys(std::vector<AddedKey>& keys, const std::vector<AddedKey>& others);

/// Whether a report's key stands in one of its lists, which are about that run's rules and remarks.
bool is_about_one_run(const AddedKey& key);

/// The report's groups that have keys, present or archived.
std::vector<ArchivedGroup> groups_with_keys(const Report& report);

/// Gives each one's keys to the group of its id, or else to the archive, which hands back those of groups that return.
void take_group_keys(Report& report, const std::vector<ArchivedGroup>& groups);

/// Takes the keys of `other` itself and of its groups.
void take_report_keys(Report& report, const Report& other);

}  // namespace impinge::detail
