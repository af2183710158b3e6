#pragma once

#include <string>
#include <vector>

#include "clash/resolve/runs.h"

namespace impinge::detail {

/// One detail that goes wrong in the same way in several places, and so takes one decision.
struct Detail {
  std::string kinds;                 ///< of its two elements, as a key that lasts
  std::vector<std::size_t> clashes;  ///< ascending
};

/// The details among the clashes that must move. No clash is in two.
std::vector<Detail> find_details(const Runs& runs, const std::vector<Clash>& clashes);

/// "153 × Supply Diffuser and Troffer Light", after the worst of `members` that is repeated.
std::string describe_detail(const std::vector<Clash>& clashes, const std::vector<std::size_t>& members,
                            const FileNames& files);

/// Its IFC class, where an `IfcWallStandardCase` is an `IfcWall` like any other.
std::string class_of(const ReportedElement& element);

}  // namespace impinge::detail
