#pragma once

#include <vector>

#include "clash/select/candidates.h"
#include "impinge/clash/report.h"

// What might make a report look cleaner than the model is.
namespace impinge::detail {

/// Warns of selections that match nothing. It needs `report.rules`.
void warn_of_empty_selections(Report& report);

/// Sets the report's precision floor, and counts and warns where a floor exceeds a rule's tolerance.
void warn_of_coarse_coordinates(const Model& model, const std::vector<SelectedRule>& rules, Report& report);

/// Says if the rules go by disciplines, and so leave out the fabric against itself, and if there are provisions.
void say_what_is_left_out(const std::vector<ElementRole>& roles, const std::vector<SelectedRule>& rules,
                          Report& report);

/// Warns of files that lie apart from all the others, which mostly means that their coordinates differ.
void warn_of_distant_files(const Model& model, Report& report);

}  // namespace impinge::detail
