#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "impinge/clash/report.h"

namespace impinge {

/// How many of some clashes are of each sort.
struct Tally {
  std::size_t total = 0;
  std::size_t hard = 0;
  std::size_t clearance = 0;
  std::size_t touch = 0;
  std::size_t estimates = 0;
  std::size_t added = 0;
  std::size_t reviewed = 0;
  std::size_t approved = 0;
  std::size_t reopened = 0;

  void add(const Clash& clash);
};

Tally tally_of(const Report& report);
Tally tally_of(const Report& report, const Group& group);

/// Whom a group's clashes are assigned to, each once, from the worst clash on.
std::vector<std::string> assignees_of(const Report& report, const Group& group);

}  // namespace impinge
