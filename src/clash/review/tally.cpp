#include "impinge/clash/tally.h"

#include <algorithm>

namespace impinge {

void Tally::add(const Clash& clash) {
  const ClashStatus status = clash.measurement.status;
  ++total;
  ++(status == ClashStatus::hard ? hard : status == ClashStatus::clearance ? clearance : touch);
  if (clash.measurement.distance_kind == DistanceKind::estimate) ++estimates;
  if (clash.state == ClashState::added) ++added;
  if (!clash.decision) return;
  if (clash.decision->status == DecisionStatus::reviewed) ++reviewed;
  if (clash.decision->status == DecisionStatus::approved) ++approved;
  if (clash.decision->reopened) ++reopened;
}

Tally tally_of(const Report& report) {
  Tally tally;
  for (const Clash& clash : report.clashes) tally.add(clash);
  return tally;
}

Tally tally_of(const Report& report, const Group& group) {
  Tally tally;
  for (const std::size_t i : group.clashes) tally.add(report.clashes[i]);
  return tally;
}

std::vector<std::string> assignees_of(const Report& report, const Group& group) {
  std::vector<std::string> names;
  for (const std::size_t i : group.clashes) {
    const std::optional<Decision>& decision = report.clashes[i].decision;
    if (!decision || decision->assignee.empty()) continue;
    if (std::find(names.begin(), names.end(), decision->assignee) == names.end()) names.push_back(decision->assignee);
  }
  return names;
}

}  // namespace impinge
