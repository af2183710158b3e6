#include "impinge/clash/review.h"

#include <algorithm>
#include <array>
#include <set>
#include <unordered_map>

#include "clash/review/revisions.h"
#include "text/characters.h"
#include "text/phrases.h"

namespace impinge {
namespace {

template <typename AnyReport>
auto clash_lists(AnyReport& report) {
  return std::array{&report.clashes, &report.not_retested, &report.resolved, &report.archived};
}

/// The whole id of the one clash or group that begins with `start`.
Result<std::string> complete_id(const std::set<std::string>& ids, const std::string& start) {
  if (ids.contains(start)) return start;
  if (start.size() < 4) return Error{in_quotes(start) + " is too short for an id: give at least four characters"};
  auto first = ids.lower_bound(start);
  if (first == ids.end() || !first->starts_with(start))
    return Error{"no clash or group has the id " + in_quotes(start)};
  const auto second = std::next(first);
  if (second != ids.end() && second->starts_with(start)) {
    return Error{in_quotes(start) + " begins several ids, such as " + *first + " and " + *second};
  }
  return *first;
}

void change_decision(Clash& clash, const DecisionChange& change) {
  Decision decision = clash.decision.value_or(Decision{});
  if (change.status || !clash.decision) {
    decision.status = change.status.value_or(DecisionStatus::open);
    decision.reopened = false;
    decision.basis = basis_of(clash.measurement);
  }
  if (change.comment) decision.comment = repair_utf8(*change.comment);
  if (change.assignee) decision.assignee = repair_utf8(*change.assignee);
  decision.time = change.time;
  clash.decision = decision;
}

bool fails_gate(const Clash& clash, Gate gate) {
  if (clash.decision && clash.decision->status == DecisionStatus::approved) return false;
  const ClashStatus status = clash.measurement.status;
  if (gate == Gate::hard) return status == ClashStatus::hard;
  if (gate == Gate::clearance) return status != ClashStatus::touch;
  return clash.state != ClashState::active || (clash.decision && clash.decision->reopened) ||
         (clash.previous_status && status == ClashStatus::hard);
}

}  // namespace

Result<std::vector<const Clash*>> find_clashes(const Report& report, const std::vector<std::string>& ids) {
  std::set<std::string> known;
  for (const std::vector<Clash>* list : clash_lists(report)) {
    for (const Clash& clash : *list) known.insert(clash.id);
  }
  for (const Group& group : report.groups) known.insert(group.id);
  std::set<std::string> chosen;
  for (const std::string& id : ids) {
    const Result<std::string> whole = complete_id(known, known.contains(id) ? id : lower_ascii(trimmed(id)));
    if (!whole) return whole.error();
    chosen.insert(*whole);
  }
  std::vector<const Clash*> found;
  for (const std::vector<Clash>* list : clash_lists(report)) {
    for (const Clash& clash : *list) {
      if (chosen.contains(clash.id) || (list == &report.clashes && chosen.contains(clash.group)))
        found.push_back(&clash);
    }
  }
  return found;
}

Result<std::size_t> decide(Report& report, const std::vector<std::string>& ids, const DecisionChange& change) {
  const Result<std::vector<const Clash*>> found = find_clashes(report, ids);
  if (!found) return found.error();
  // They point into `report`, which is ours to change.
  for (const Clash* clash : *found) change_decision(*const_cast<Clash*>(clash), change);
  return found->size();
}

std::size_t merge_decisions(Report& report, const Report& other) {
  std::unordered_map<std::string, Clash*> ours;
  for (std::vector<Clash>* list : clash_lists(report)) {
    for (Clash& clash : *list) ours.emplace(clash.id, &clash);
  }
  std::size_t taken = 0;
  std::vector<Clash> unknown;
  for (const std::vector<Clash>* list : clash_lists(other)) {
    for (const Clash& theirs : *list) {
      if (!theirs.decision) continue;
      const auto found = ours.find(theirs.id);
      if (found == ours.end()) {
        unknown.push_back(theirs);
        continue;
      }
      Clash& clash = *found->second;
      if (clash.decision && clash.decision->time >= theirs.decision->time) continue;
      clash.decision = carried_over(*theirs.decision, clash.measurement);
      ++taken;
    }
  }
  report.archived.insert(report.archived.end(), unknown.begin(), unknown.end());
  return taken + unknown.size();
}

std::size_t drop_not_retested(Report& report) {
  const std::size_t count = report.not_retested.size();
  for (Clash& clash : report.not_retested) {
    clash.reason.clear();
    if (clash.decision) report.archived.push_back(std::move(clash));
  }
  report.not_retested.clear();
  return count;
}

std::size_t count_failures(const Report& report, Gate gate) {
  if (gate == Gate::unchecked) return report.unchecked.size() + report.too_coarse;
  return static_cast<std::size_t>(std::count_if(report.clashes.begin(), report.clashes.end(),
                                                [gate](const Clash& clash) { return fails_gate(clash, gate); }));
}

}  // namespace impinge
