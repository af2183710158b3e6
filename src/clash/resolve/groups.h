#pragma once

#include "impinge/clash/report.h"

namespace impinge::detail {

class Runs;

/// Fills the groups of a report whose clashes are in order. A clash may come with the id of its group in `previous`,
/// and each such id goes to the group that has the most of its members now.
void form_groups(const Runs& runs, const Report* previous, Report& report);

/// Moves each clash to the group that its decision names, and gives groups the titles that people gave them.
void follow_chosen_groups(Report& report);

}  // namespace impinge::detail
