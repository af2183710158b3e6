#include "clash/review/history.h"

#include <algorithm>
#include <span>
#include <tuple>

#include "base/assertion.h"
#include "base/tolerances.h"
#include "clash/review/added_keys.h"
#include "impinge/clash/review.h"
#include "text/dates.h"

namespace impinge {

using namespace detail;

namespace {

bool has_grown(const DecisionBasis& then, const DecisionBasis& now) {
  const bool was_hard = then.status == ClashStatus::hard;
  if (was_hard != (now.status == ClashStatus::hard)) return !was_hard;
  // Gaps and surfaces have no volume. For solids the depth is no guide: it changes with their far ends.
  if (then.volume == 0 && now.volume == 0) return now.distance < then.distance - tolerance::approved_length;
  return now.volume > then.volume * (1 + tolerance::approved_volume) ||
         now.thickness > then.thickness * (1 + tolerance::approved_thickness) + tolerance::approved_length;
}

bool has_moved_away(const DecisionBasis& then, const DecisionBasis& now) {
  using tolerance::approved_shift_least, tolerance::approved_shift_most;
  if (then.box.is_empty() && now.box.is_empty()) return length(now.point - then.point) > approved_shift_most;
  // A gap's box is larger than an overlap's, so across a change of status only the point can be compared.
  if (then.box.is_empty() || (then.status == ClashStatus::hard && now.status != ClashStatus::hard)) {
    return !now.box.is_empty() && !inflated(now.box, approved_shift_least).contains(then.point);
  }
  Vec3 shift;
  for (std::size_t k = 0; k < 3; ++k) {
    shift[k] = std::clamp(then.box.size()[k] / 2, approved_shift_least, approved_shift_most);
  }
  return !Aabb{then.box.min - shift, then.box.max + shift}.contains(now.box.is_empty() ? Aabb{now.point, now.point}
                                                                                       : now.box);
}

/// The second by which a change is ordered. One with no time comes first.
std::string second_of(const DecisionChange& change) {
  const std::string& time = change.after.empty() ? change.time : change.after;
  if (time.size() == 20 && time.back() == 'Z') return time;
  const auto parsed = parse_time(time);
  return parsed ? utc_text(*parsed) : std::string();
}

/// Of two verdicts that nothing else orders, the approval comes first, and so loses.
auto place_in_history(const DecisionChange& c) {
  const DecisionBasis basis = c.basis.value_or(DecisionBasis{});
  return std::tuple(
      second_of(c), c.turn, c.status != DecisionStatus::approved,
      std::tie(c.status, c.author, c.comment, c.assignee, c.due, c.guid, c.time, c.whole, c.group, c.title),
      -basis.volume, basis.distance, basis.point.x, basis.point.y, basis.point.z);
}

bool comes_before(const DecisionChange& a, const DecisionChange& b) {
  return place_in_history(a) < place_in_history(b);
}

/// The fields that the changes leave. An approval stands, whatever has become of the overlap.
Decision outcome_of(std::span<const DecisionChange> changes) {
  Decision made;
  for (const DecisionChange& change : changes) {
    // A whole decision that is open may only lack a verdict. If it repeats the comment, it saw the verdict too.
    if (change.whole && !change.status && change.comment == made.comment) made.status = DecisionStatus::open;
    made.status = change.status.value_or(made.status);
    made.basis = change.basis.value_or(made.basis);
    made.comment = change.comment.value_or(made.comment);
    made.assignee = change.assignee.value_or(made.assignee);
    made.due = change.due.value_or(made.due);
    made.group = change.group.value_or(made.group);
    made.time = change.time;
  }
  return made;
}

/// Sets the decision's fields from its history.
void settle(Decision& decision, const Measurement& measured) {
  IMPINGE_ASSERT(std::is_sorted(decision.history.begin(), decision.history.end(), comes_before));
  Decision made = outcome_of(decision.history);
  made.history = std::move(decision.history);
  if (made.status != DecisionStatus::approved) made.basis = basis_of(measured);
  // The basis stays that of the day of approval, so an overlap cannot creep past it a little each week.
  made.reopened = made.status == DecisionStatus::approved && !approval_covers(made.basis, measured);
  if (made.reopened) made.status = DecisionStatus::open;
  decision = std::move(made);
}

/// Only an approval has a basis, which is the clash as it stands unless it brings its own.
void give_basis(DecisionChange& change, const Measurement& measured) {
  if (change.status != DecisionStatus::approved) change.basis.reset();
  if (change.status == DecisionStatus::approved && !change.basis) change.basis = basis_of(measured);
}

void put_last(std::vector<DecisionChange>& history, DecisionChange change) {
  if (!history.empty() && second_of(change) <= second_of(history.back())) {
    if (second_of(change) < second_of(history.back())) change.after = second_of(history.back());
    change.turn = history.back().turn + 1;
  }
  history.push_back(std::move(change));
}

bool insert_change(std::vector<DecisionChange>& history, DecisionChange change) {
  if (const std::optional<std::size_t> held = find_change(history, change)) {
    take_keys(history[*held].added, change.added);
    return false;
  }
  const auto place = std::upper_bound(history.begin(), history.end(), change, comes_before);
  history.insert(place, std::move(change));
  return true;
}

Decision& recorded_decision(Clash& clash) {
  record_edits(clash);
  return clash.decision ? *clash.decision : clash.decision.emplace();
}

}  // namespace

DecisionBasis detail::basis_of(const Measurement& m) {
  return {m.status, m.distance, m.overlap.volume, m.overlap.thickness, m.point, m.box};
}

bool detail::approval_covers(const DecisionBasis& then, const Measurement& now) {
  return !has_grown(then, basis_of(now)) && !has_moved_away(then, basis_of(now));
}

std::optional<std::size_t> detail::find_change(const std::vector<DecisionChange>& history,
                                               const DecisionChange& change) {
  // Tools rewrite the date and the author of a comment that passes through them, and keep its GUID.
  const auto is_its_comment = [&](const DecisionChange& other) {
    return other.guid == change.guid && other.comment == change.comment;
  };
  const bool by_guid = change.comment && !change.guid.empty();
  const auto found = by_guid ? std::find_if(history.begin(), history.end(), is_its_comment)
                             : std::lower_bound(history.begin(), history.end(), change, comes_before);
  if (found == history.end() || (!by_guid && comes_before(change, *found))) return std::nullopt;
  return static_cast<std::size_t>(found - history.begin());
}

void detail::record_edits(Clash& clash) {
  if (!clash.decision) return;
  Decision& made = *clash.decision;
  std::vector<DecisionChange>& history = made.history;
  for (DecisionChange& change : history) give_basis(change, clash.measurement);
  std::stable_sort(history.begin(), history.end(), comes_before);

  // The fields are as of their own time: changes that were added after it are no edits to them.
  const auto last_seen = std::find_if(history.rbegin(), history.rend(),
                                      [&](const DecisionChange& change) { return change.time == made.time; });
  const auto seen_end = last_seen == history.rend() ? history.end() : last_seen.base();
  const Decision seen = outcome_of({history.begin(), seen_end});
  DecisionChange edit{.time = made.time, .whole = history.empty()};
  const bool lapsed = made.reopened && made.status == DecisionStatus::open;
  const DecisionStatus verdict = lapsed ? DecisionStatus::approved : made.status;
  if (verdict != seen.status || (made.reopened && !lapsed)) edit.status = verdict;
  if (made.comment != seen.comment) edit.comment = made.comment;
  if (made.assignee != seen.assignee) edit.assignee = made.assignee;
  if (made.due != seen.due) edit.due = made.due;
  if (edit.whole && !made.group.empty()) edit.group = made.group;
  if (edit.whole && !edit.comment && !edit.assignee && !edit.due && !edit.group) edit.status = verdict;
  const bool has_basis = made.basis.distance != 0 || made.basis.status != ClashStatus::hard;
  if (edit.whole && has_basis && (lapsed || !made.reopened)) edit.basis = made.basis;
  give_basis(edit, clash.measurement);

  const bool is_stale = seen_end != history.end();
  const bool is_edited = edit.status || edit.comment || edit.assignee || edit.due || edit.group;
  if (is_edited) put_last(history, std::move(edit));
  made.group = outcome_of(history).group;
  if (is_edited || is_stale || made.status == DecisionStatus::approved) settle(made, clash.measurement);
}

void detail::append_change(Clash& clash, DecisionChange change) {
  Decision& decision = recorded_decision(clash);
  give_basis(change, clash.measurement);
  put_last(decision.history, std::move(change));
  settle(decision, clash.measurement);
}

bool detail::add_changes(Clash& clash, std::vector<DecisionChange> changes) {
  Decision& decision = recorded_decision(clash);
  bool grew = false;
  for (DecisionChange& change : changes) {
    give_basis(change, clash.measurement);
    grew |= insert_change(decision.history, std::move(change));
  }
  if (grew) settle(decision, clash.measurement);
  return grew;
}

bool detail::take_history(Clash& clash, Clash other) {
  take_keys(clash.added, other.added);
  record_edits(other);
  return other.decision && add_changes(clash, std::move(other.decision->history));
}

bool detail::has_history_of(Clash clash, Clash other) { return !take_history(clash, std::move(other)); }

std::string detail::title_given(const std::vector<Clash>& clashes, const Group& group) {
  const DecisionChange* latest = nullptr;
  for (const std::size_t i : group.clashes) {
    if (!clashes[i].decision) continue;
    for (const DecisionChange& change : clashes[i].decision->history) {
      if (change.title && change.group == group.id && (latest == nullptr || comes_before(*latest, change)))
        latest = &change;
    }
  }
  return latest != nullptr ? latest->title.value_or("") : "";
}

Clash detail::as_gone(Clash clash, std::string reason) {
  clash.a.index = clash.b.index = std::nullopt;
  clash.state = std::nullopt;
  clash.previous_status = std::nullopt;
  clash.reason = std::move(reason);
  return clash;
}

}  // namespace impinge
