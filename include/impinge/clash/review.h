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

/// Each clash that `ids` name, and every member of each group that they name. The first four or more characters of an
/// id will do. Fails if one is unknown or ambiguous.
Result<std::vector<const Clash*>> find_clashes(const Report& report, const std::vector<std::string>& ids);

/// Applies `change` to the clashes that `find_clashes` gives, and returns their number. If it fails, nothing changes.
Result<std::size_t> decide(Report& report, const std::vector<std::string>& ids, const DecisionChange& change);

/// Takes over the decisions in `other`, wherever `report` has none or an older one. Returns how many it took.
std::size_t merge_decisions(Report& report, const Report& other);

/// Stops carrying on the clashes that were not retested, as when their elements are gone for good. Those with a
/// decision are archived. Returns how many there were.
std::size_t drop_not_retested(Report& report);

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
