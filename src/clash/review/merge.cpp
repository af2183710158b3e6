// Bringing two reports of one project together, so that nothing that people added to either is lost.
#include <algorithm>
#include <map>
#include <set>
#include <unordered_map>

#include "clash/resolve/groups.h"
#include "clash/review/added_keys.h"
#include "clash/review/history.h"
#include "clash/review/pairing.h"
#include "clash/review/stable_id.h"
#include "clash/review/topics.h"
#include "impinge/clash/review.h"

namespace impinge {

using namespace detail;

namespace {

bool is_worked_on(const Clash& clash) { return clash.decision || !clash.added.empty(); }

/// The clashes of two reports, and which are the same.
struct TwoReports {
  TwoReports(const Report& report, const Report& other) : ours(all_clashes(report)), theirs(all_clashes(other)) {
    std::unordered_map<std::string_view, Aabb> boxes;
    for (const Clash& clash : report.clashes) boxes.insert({{clash.a.id, clash.a.box}, {clash.b.id, clash.b.box}});
    const auto box_now = [&](const ReportedElement& element) {
      const auto found = boxes.find(element.id);
      return found != boxes.end() ? std::optional(found->second) : std::nullopt;
    };
    partners.resize(theirs.size());
    for (const ClashPair& pair : pair_clashes(theirs, ours, box_now)) partners[pair.earlier] = pair.later;
  }

  std::vector<const Clash*> ours;
  std::vector<const Clash*> theirs;
  std::vector<std::optional<std::size_t>> partners;  ///< for each of theirs, its place among ours
};

/// Gives the clashes and groups of a fresh report the ids that they have in `replaced`, which BCF topics go by.
/// Returns whether the two have any clash in common.
bool keep_ids(Report& report, const Report& replaced) {
  const TwoReports both(report, replaced);
  std::vector<const Clash*> was(both.ours.size());
  IdRegister ids;
  for (std::size_t i = 0; i < both.theirs.size(); ++i) {
    ids.add(both.theirs[i]->id);
    if (both.partners[i]) was[*both.partners[i]] = both.theirs[i];
  }
  for (std::size_t i = 0; i < report.clashes.size(); ++i) {
    Clash& clash = report.clashes[i];
    clash.id = was[i] != nullptr ? was[i]->id : ids.unused(clash.id);
    if (was[i] != nullptr && !was[i]->since.empty()) clash.since = was[i]->since;
  }
  std::set<std::string> used;
  for (const Group& group : report.groups) used.insert(group.id);
  for (Group& group : report.groups) {
    const Clash* worst = was[group.clashes.front()];
    if (worst != nullptr && !worst->group.empty() && used.insert(worst->group).second) group.id = worst->group;
    for (const std::size_t i : group.clashes) report.clashes[i].group = group.id;
  }
  return std::any_of(was.begin(), was.end(), [](const Clash* clash) { return clash != nullptr; });
}

}  // namespace

std::size_t merge_decisions(Report& report, const Report& other) {
  const TwoReports both(report, other);
  const std::vector<Clash*> ours = all_clashes(report);
  IdRegister ids;
  for (const Clash* clash : ours) ids.add(clash->id);
  std::map<std::string_view, std::string> our_ids;
  std::vector<Clash> unknown;
  std::size_t taken = 0;
  for (std::size_t i = 0; i < both.theirs.size(); ++i) {
    const Clash& theirs = *both.theirs[i];
    if (const std::optional<std::size_t> partner = both.partners[i]) {
      if (is_worked_on(theirs) && take_history(*ours[*partner], theirs)) ++taken;
      our_ids[theirs.id] = ours[*partner]->id;
    } else if (is_worked_on(theirs)) {
      Clash& kept = unknown.emplace_back(as_gone(theirs, theirs.reason));
      our_ids[theirs.id] = kept.id = ids.unused(kept.id);
      if (kept.decision) ++taken;
    }
  }
  report.archived.insert(report.archived.end(), unknown.begin(), unknown.end());

  for (const Topic& topic : other.topics) add_topic(report.topics, topic);
  for (Topic reply : other.replies) {
    std::erase_if(reply.clashes, [&](const std::string& id) { return !our_ids.contains(id); });
    for (std::string& id : reply.clashes) id = our_ids[id];
    std::vector<Topic>& list = reply.clashes.empty() ? report.topics : report.replies;
    add_topic(list, std::move(reply));
  }
  follow_chosen_groups(report);
  take_report_keys(report, other);
  return taken;
}

std::size_t take_over(Report& report, const Report& replaced) {
  const std::vector<const Clash*> clashes = all_clashes(replaced);
  const bool is_untouched =
      replaced.topics.empty() && replaced.replies.empty() && replaced.added.empty() &&
      std::none_of(clashes.begin(), clashes.end(), [](const Clash* clash) { return is_worked_on(*clash); }) &&
      groups_with_keys(replaced).empty();
  if (is_untouched) return 0;
  const std::vector<const Clash*> ours = all_clashes(std::as_const(report));
  const bool is_fresh = !report.compared && report.runs.empty() && report.replies.empty() &&
                        std::none_of(ours.begin(), ours.end(), [](const Clash* clash) { return is_worked_on(*clash); });
  if (is_fresh && (keep_ids(report, replaced) || report.project.id == replaced.project.id)) {
    report.runs = replaced.runs;
    if (!replaced.project.id.empty()) report.project.id = replaced.project.id;
  }
  return merge_decisions(report, replaced);
}

Losses losses_of(const Report& replaced, const Report& replacement) {
  const TwoReports both(replacement, replaced);
  Losses losses;
  const std::vector<AddedKey> none;
  const auto add_keys = [&](const std::vector<AddedKey>& keys, const std::vector<AddedKey>& staying) {
    for (const AddedKey& key : keys) {
      if (!has_key(staying, key)) losses.keys.push_back(&key);
    }
  };
  add_keys(replaced.added, replacement.added);
  std::erase_if(losses.keys, [](const AddedKey* key) { return is_about_one_run(*key); });
  std::map<std::string, std::vector<AddedKey>> of_groups;
  for (ArchivedGroup& group : groups_with_keys(replacement)) of_groups.emplace(group.id, std::move(group.added));
  for (const Group& group : replaced.groups) add_keys(group.added, of_groups[group.id]);
  for (const ArchivedGroup& group : replaced.archived_groups) add_keys(group.added, of_groups[group.id]);
  for (std::size_t i = 0; i < both.theirs.size(); ++i) {
    const Clash& theirs = *both.theirs[i];
    const std::optional<std::size_t> partner = both.partners[i];
    if (theirs.decision && !(partner && has_history_of(*both.ours[*partner], theirs)))
      losses.clashes.push_back(&theirs);
    add_keys(theirs.added, partner ? both.ours[*partner]->added : none);
    if (!theirs.decision || !partner || !both.ours[*partner]->decision) continue;
    const std::vector<DecisionChange>& history = both.ours[*partner]->decision->history;
    for (const DecisionChange& change : theirs.decision->history) {
      if (change.added.empty()) continue;
      if (const auto held = find_change(history, change)) add_keys(change.added, history[*held].added);
    }
  }
  std::vector<Topic> kept = replacement.topics;
  for (const Topic& reply : replacement.replies) add_topic(kept, reply);
  for (const Topic& reply : replaced.replies) {
    // Its comments are counted with the clashes, but its own words and pictures are nowhere else.
    if (!std::ranges::binary_search(kept, reply.guid, {}, &Topic::guid)) losses.topics.push_back(&reply);
  }
  for (const Topic& topic : replaced.topics) {
    if (add_topic(kept, topic)) losses.topics.push_back(&topic);
  }
  return losses;
}

}  // namespace impinge
