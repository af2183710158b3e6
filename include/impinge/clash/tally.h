#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "impinge/clash/report.h"

namespace impinge {

/// How many of some clashes are of each sort.
struct Tally {
  std::size_t total = 0;      ///< all of them
  std::size_t hard = 0;       ///< overlaps
  std::size_t clearance = 0;  ///< too close
  std::size_t touch = 0;      ///< only touching
  std::size_t estimates = 0;  ///< whose distance is not measured
  std::size_t added = 0;      ///< new since the earlier report
  std::size_t reviewed = 0;   ///< seen, and still to be mended
  std::size_t approved = 0;   ///< accepted as they are
  std::size_t reopened = 0;   ///< whose approval has lapsed

  /// Counts one more.
  void add(const Clash& clash);
};

/// Of the report's present clashes.
Tally tally_of(const Report& report);

/// Of one group's.
Tally tally_of(const Report& report, const Group& group);

/// Whom a group's clashes are assigned to, each once, from the worst clash on.
std::vector<std::string> assignees_of(const Report& report, const Group& group);

}  // namespace impinge
