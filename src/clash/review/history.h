#pragma once

#include "impinge/clash/report.h"

// A decision's history is a set of changes that only grows, and each field is the last that a change sets. So copies
// that are merged in any order end up alike: Shapiro and others, "Conflict-free replicated data types", 2011.
namespace impinge::detail {

DecisionBasis basis_of(const Measurement& measurement);

/// Whether an approval of `then` holds for the clash as it is now: it has neither grown nor moved away.
bool approval_covers(const DecisionBasis& then, const Measurement& now);

/// The place of `change` in `history`, if that has it.
std::optional<std::size_t> find_change(const std::vector<DecisionChange>& history, const DecisionChange& change);

/// Puts into the history whatever the decision's fields say and it does not, as after a script has set them.
void record_edits(Clash& clash);

/// Adds `change` after all that the history has, whatever the clocks say.
void append_change(Clash& clash, DecisionChange change);

/// Adds changes that were made elsewhere, each in the place of its time. Returns whether any was new to the history.
bool add_changes(Clash& clash, std::vector<DecisionChange> changes);

/// Adds the history and the scripts' keys of `other` to `clash`. Returns whether the history grew.
bool take_history(Clash& clash, Clash other);

/// Whether `clash` has every change that was made to `other`.
bool has_history_of(Clash clash, Clash other);

/// The name that somebody last gave the group, or nothing.
std::string title_given(const std::vector<Clash>& clashes, const Group& group);

/// A clash of another run, as a report keeps it.
Clash as_gone(Clash clash, std::string reason);

}  // namespace impinge::detail
