#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "impinge/base/result.h"
#include "impinge/clash/report.h"

namespace impinge {

/// Each clash that `ids` name, and every member of each group that they name. The first four or more characters of an
/// id will do. Fails if one is unknown or ambiguous.
Result<std::vector<const Clash*>> find_clashes(const Report& report, const std::vector<std::string>& ids);

/// Adds `change` to the history of each clash that `find_clashes` gives, after all that is there, and returns their
/// number. Fails on a due date that is none; then nothing changes.
Result<std::size_t> decide(Report& report, const std::vector<std::string>& ids, const DecisionChange& change);

/// How `regroup` arranges clashes.
enum class Regrouping {
  merge,  ///< into the group of the first id
  split,  ///< into a new group of their own
  name,   ///< they stay, and their one group only gets the title
  reset,  ///< the next check groups them as it sees fit
};

/// Arranges the present clashes that `ids` name, and returns the id of their group, which `change.title` names if it is
/// set. It is recorded in their histories with the time and the author of `change`, so it lasts and merges as any
/// decision does.
Result<std::string> regroup(Report& report, const std::vector<std::string>& ids, Regrouping how,
                            const DecisionChange& change);

/// Adds the histories, topics and scripts' keys of `other` to those of `report`. Clashes are paired as from week to
/// week; one with a decision that `report` lacks goes to its archive. Neither the order of merges nor repeating one
/// changes the decisions. Returns how many decisions changed or came in.
std::size_t merge_decisions(Report& report, const Report& other);

/// Makes the fresh `report` of a check fit to be written over `replaced`: it merges that, and if it was compared with
/// no earlier report, also keeps that one's ids and runs. Does nothing if `replaced` holds nothing that people added.
/// Returns what `merge_decisions` does.
std::size_t take_over(Report& report, const Report& replaced);

/// What people added to one report, and another lacks. The pointers are into the first.
struct Losses {
  std::vector<const Clash*> clashes;  ///< those of which a change to the decision would be lost
  std::vector<const Topic*> topics;   ///< those that would be lost, or lose a comment
  std::vector<const AddedKey*> keys;  ///< those that scripts added to the report, its groups or its clashes

  /// Whether nothing would be lost.
  bool empty() const { return clashes.empty() && topics.empty() && keys.empty(); }
};

/// What writing `replacement` over `replaced` would lose. With no replacement, that is all that people added to it.
Losses losses_of(const Report& replaced, const Report& replacement = {});

/// The counts of the report's own run, which follow those in `Report::runs`.
RunCounts counts_of(const Report& report);

/// Stops carrying on the clashes that were not retested, as when their elements are gone for good. Those with a
/// decision are archived. Returns how many there were.
std::size_t drop_not_retested(Report& report);

/// What can make a run fail. An approved clash never does.
enum class Gate {
  hard,       ///< a hard clash
  clearance,  ///< a pair closer than its rule's clearance, or overlapping
  added,      ///< a clash that is new, has been reopened or has become hard; without an earlier report, any clash
  unchecked,  ///< an element that could not be checked, or whose coordinates are too coarse for the tolerance
};

/// How many clashes or elements of `report` fail `gate`.
std::size_t count_failures(const Report& report, Gate gate);

}  // namespace impinge
