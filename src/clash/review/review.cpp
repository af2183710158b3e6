#include "impinge/clash/review.h"

#include <algorithm>
#include <set>

#include "clash/resolve/groups.h"
#include "clash/review/history.h"
#include "clash/review/pairing.h"
#include "clash/review/stable_id.h"
#include "impinge/clash/tally.h"
#include "text/characters.h"
#include "text/dates.h"
#include "text/phrases.h"

namespace impinge {

using namespace detail;

namespace {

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
  const std::vector<const Clash*> all = all_clashes(report);
  for (const Clash* clash : all) known.insert(clash->id);
  for (const Group& group : report.groups) known.insert(group.id);
  std::set<std::string> chosen;
  for (const std::string& id : ids) {
    const Result<std::string> whole = complete_id(known, known.contains(id) ? id : lower_ascii(trimmed(id)));
    if (!whole) return whole.error();
    chosen.insert(*whole);
  }
  std::vector<const Clash*> found;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (chosen.contains(all[i]->id) || (i < report.clashes.size() && chosen.contains(all[i]->group))) {
      found.push_back(all[i]);
    }
  }
  return found;
}

Result<std::size_t> decide(Report& report, const std::vector<std::string>& ids, const DecisionChange& change) {
  const Result<std::vector<const Clash*>> found = find_clashes(report, ids);
  if (!found) return found.error();
  if (change.due && !change.due->empty() && !is_date(*change.due)) {
    return Error{in_quotes(*change.due) + " is not a date such as 2026-03-20"};
  }
  DecisionChange clean{change.status, change.comment, change.assignee,
                       change.time,   change.due,     repair_utf8(change.author)};
  if (clean.comment) clean.comment = repair_utf8(*clean.comment);
  if (clean.assignee) clean.assignee = repair_utf8(*clean.assignee);
  if (!clean.status && !clean.comment && !clean.assignee && !clean.due) return found->size();
  // They point into `report`, which is ours to change.
  for (const Clash* clash : *found) append_change(*const_cast<Clash*>(clash), clean);
  return found->size();
}

Result<std::string> regroup(Report& report, const std::vector<std::string>& ids, Regrouping how,
                            const DecisionChange& change) {
  Result<std::vector<const Clash*>> found = find_clashes(report, ids);
  if (!found) return found.error();
  const auto is_gone = [&](const Clash* clash) {
    return std::less<>()(clash, report.clashes.data()) ||
           !std::less<>()(clash, report.clashes.data() + report.clashes.size());
  };
  if (found->empty() || std::any_of(found->begin(), found->end(), is_gone)) {
    return Error{"only clashes that are still there can be grouped"};
  }
  std::string group = find_clashes(report, {ids.front()})->front()->group;
  if (how == Regrouping::name) {
    if (std::any_of(found->begin(), found->end(), [&](const Clash* clash) { return clash->group != group; })) {
      return Error{"a name is for one group: merge these first"};
    }
    found = find_clashes(report, {group});
  }
  const auto is_taken = [&](const Group& other) { return other.id == group; };
  while (how == Regrouping::split && std::any_of(report.groups.begin(), report.groups.end(), is_taken)) {
    group = 'g' + stable_id({"split", group, found->front()->id}).substr(0, 12);
  }
  DecisionChange entry{
      .time = change.time, .author = repair_utf8(change.author), .group = how == Regrouping::reset ? "" : group};
  if (change.title) entry.title = trimmed(repair_utf8(*change.title));
  for (const Clash* clash : *found) append_change(*const_cast<Clash*>(clash), entry);
  follow_chosen_groups(report);
  return group;
}

RunCounts counts_of(const Report& report) {
  const Tally tally = tally_of(report);
  const std::size_t added = report.compared ? tally.added : tally.total;
  return {report.date, added, tally.total - added, report.resolved.size(), tally.approved};
}

std::size_t drop_not_retested(Report& report) {
  const std::size_t count = report.not_retested.size();
  for (Clash& clash : report.not_retested) {
    clash.reason.clear();
    if (clash.decision || !clash.added.empty()) report.archived.push_back(std::move(clash));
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
