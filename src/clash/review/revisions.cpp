#include "clash/review/revisions.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "base/tolerances.h"
#include "text/phrases.h"

namespace impinge {
namespace {

bool has_grown(const DecisionBasis& then, const DecisionBasis& now) {
  const bool was_hard = then.status == ClashStatus::hard;
  if (was_hard != (now.status == ClashStatus::hard)) return !was_hard;
  // Gaps and surfaces have no volume. For solids the depth is no guide: it changes with their far ends.
  if (then.volume == 0 && now.volume == 0) return now.distance < then.distance - tolerance::approved_length;
  return now.volume > then.volume * (1 + tolerance::approved_volume) ||
         now.thickness > then.thickness * (1 + tolerance::approved_thickness) + tolerance::approved_length;
}

/// An earlier clash as this report keeps it.
Clash as_gone(Clash clash, std::string reason) {
  clash.a.index = clash.b.index = std::nullopt;
  clash.state = std::nullopt;
  clash.previous_status = std::nullopt;
  clash.reason = std::move(reason);
  return clash;
}

void warn_of_looser_rules(const Report& previous, Report& report) {
  for (const RuleOutcome& now : report.rules) {
    for (const RuleOutcome& then : previous.rules) {
      const bool narrower = now.rule.mode == RuleMode::clearance && now.rule.clearance < then.rule.clearance;
      if (then.rule.name != now.rule.name || (now.rule.tolerance <= then.rule.tolerance && !narrower)) continue;
      report.warnings.push_back("rule " + in_quotes(now.rule.name) + " has a " +
                                (narrower ? "smaller clearance" : "larger tolerance") +
                                " than in the earlier report, so a clash may be resolved though nothing moved");
    }
  }
}

}  // namespace

DecisionBasis basis_of(const Measurement& measurement) {
  return {measurement.status, measurement.distance, measurement.overlap.volume, measurement.overlap.thickness};
}

Decision carried_over(Decision decision, const Measurement& measured) {
  // The basis stays that of the day of approval, so growth cannot creep past it a little each week.
  if (decision.status == DecisionStatus::approved && has_grown(decision.basis, basis_of(measured))) {
    decision.status = DecisionStatus::open;
    decision.reopened = true;
  }
  return decision;
}

void compare_with(const Report& previous, FunctionRef<std::string(const Clash&)> why_not_retested, Report& report) {
  report.compared = true;
  std::unordered_map<std::string_view, Clash*> current(report.clashes.size());
  for (Clash& clash : report.clashes) {
    clash.state = ClashState::added;
    current.emplace(clash.id, &clash);
  }
  std::unordered_set<std::string_view> seen;
  for (const std::vector<Clash>* list :
       {&previous.clashes, &previous.not_retested, &previous.resolved, &previous.archived}) {
    const bool was_open = list == &previous.clashes || list == &previous.not_retested;
    for (const Clash& earlier : *list) {
      if (!seen.insert(earlier.id).second) continue;
      if (const auto found = current.find(earlier.id); found != current.end()) {
        Clash& clash = *found->second;
        clash.group = earlier.group;
        if (earlier.decision) clash.decision = carried_over(*earlier.decision, clash.measurement);
        if (!was_open) continue;
        clash.state = ClashState::active;
        if (earlier.measurement.status != clash.measurement.status) clash.previous_status = earlier.measurement.status;
      } else if (was_open) {
        const std::string reason = why_not_retested(earlier);
        (reason.empty() ? report.resolved : report.not_retested).push_back(as_gone(earlier, reason));
      } else if (earlier.decision) {
        report.archived.push_back(as_gone(earlier, {}));
      }
    }
  }
  warn_of_looser_rules(previous, report);
}

}  // namespace impinge
