#pragma once

#include <string>
#include <vector>

#include "clash/resolve/runs.h"
#include "impinge/clash/report.h"

namespace impinge::detail {

/// Clashes that fit in a cube of this side, in metres, are in one place: one person mends them in one go.
inline constexpr double place_size = 1;

/// Clashes that seem to be one thing to do.
struct Cause {
  std::string id;                    ///< from the element behind it where there is one, and so as lasting as that
  std::string element;               ///< that element's key, or empty
  std::vector<std::size_t> clashes;  ///< ascending
  const Run* run = nullptr;          ///< the service behind it, if there is one
  bool is_repeated = false;          ///< it is one detail in several places
};

/// Puts each clash in one cause: the usual ones by type, then by a detail that they repeat, then by the run or the
/// element that they share, then by place.
std::vector<Cause> find_causes(const Runs& runs, const std::vector<Clash>& clashes);

/// Of a usual or a repeated clash, the element that is set in the other.
const ReportedElement& guest_of(const Clash& clash);
const ReportedElement& host_of(const Clash& clash);

}  // namespace impinge::detail
