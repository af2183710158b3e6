#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "impinge/base/result.h"
#include "impinge/clash/report.h"

namespace impinge {

/// A change to decisions. What is not given stays as it was.
struct DecisionChange {
  std::optional<DecisionStatus> status;
  std::optional<std::string> comment;
  std::optional<std::string> assignee;
  std::string time;  ///< in UTC, as "2026-03-01T09:30:00Z"
};

/// Applies `change` to each clash that `ids` name, and to every member of each group that they name. The first four or
/// more characters of an id will do. Returns how many clashes that was. If any id is unknown or ambiguous, it fails and
/// changes nothing.
Result<std::size_t> decide(Report& report, const std::vector<std::string>& ids, const DecisionChange& change);

/// Takes over the decisions in `other`, wherever `report` has none or an older one. Returns how many it took.
std::size_t merge_decisions(Report& report, const Report& other);

/// What can make a run fail. An approved clash never does.
enum class Gate {
  hard,       ///< a hard clash
  clearance,  ///< a pair closer than its rule's clearance, or overlapping
  added,      ///< a clash that is new, has been reopened or has become hard; without an earlier report, any clash
  unchecked,  ///< an element that could not be checked
};

/// How many clashes or elements of `report` fail `gate`.
std::size_t count_failures(const Report& report, Gate gate);

}  // namespace impinge
