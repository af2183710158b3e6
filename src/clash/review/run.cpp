#include "clash/review/run.h"

#include <algorithm>
#include <map>

#include "clash/resolve/groups.h"
#include "clash/resolve/joined_groups.h"
#include "clash/review/added_keys.h"
#include "clash/review/coverage.h"
#include "clash/review/history.h"
#include "clash/review/pairing.h"
#include "clash/review/stable_id.h"
#include "impinge/clash/review.h"
#include "text/phrases.h"

namespace impinge::detail {
namespace {

/// After this many runs without one of its elements, a clash goes to the archive.
constexpr std::size_t most_absences = 3;

void describe_project(const Model& model, Report& report) {
  Project& project = report.project;
  for (const Source& source : model.sources) {
    if (!source.project_id.empty()) project.guids.push_back(source.project_id);
    if (project.name.empty()) project.name = trimmed(source.project_name);
    report.date = std::max(report.date, source.exported);
  }
  std::sort(project.guids.begin(), project.guids.end());
  project.guids.erase(std::unique(project.guids.begin(), project.guids.end()), project.guids.end());
  if (project.name.empty() && !report.files.empty())
    project.name = report.files[0].substr(0, report.files[0].rfind('.'));
  project.id = 'p' + stable_id({project.guids.empty() ? project.name : project.guids.front()}).substr(0, 12);
  for (Clash& clash : report.clashes) clash.since = report.date;
}

void warn_of_looser_rules(const Report& previous, Report& report) {
  for (const RuleOutcome& now : report.rules) {
    for (const RuleOutcome& then : previous.rules) {
      const bool narrower = now.rule.mode == RuleMode::clearance && now.rule.clearance < then.rule.clearance;
      const bool lower = is_lower(now.rule, then.rule);
      if (then.rule.name != now.rule.name || (now.rule.tolerance <= then.rule.tolerance && !narrower && !lower))
        continue;
      report.warnings.push_back("rule " + in_quotes(now.rule.name) + " has a " +
                                (narrower ? "smaller clearance"
                                 : lower  ? "smaller height"
                                          : "larger tolerance") +
                                " than in the earlier report, so a clash may be resolved though nothing moved");
    }
  }
}

bool share_a_text(const std::vector<std::string>& a, const std::vector<std::string>& b) {
  return std::find_first_of(a.begin(), a.end(), b.begin(), b.end()) != a.end();
}

/// A run set against the report before it.
class Comparison {
 public:
  Comparison(const CheckedRun& run, const Report& previous, Report& report)
      : previous_(previous), report_(report), coverage_(run, previous), earlier_(all_clashes(previous)) {
    pairs_ = pair_clashes(earlier_, all_clashes(std::as_const(report)),
                          [&](const ReportedElement& element) { return coverage_.box_now(element); });
  }

  /// No one sign will do: exports renew a project's GlobalId, and projects from one template share theirs.
  bool is_of_one_project() const {
    const auto any_element = [&](const auto& holds) {
      return std::any_of(earlier_.begin(), earlier_.end(), [&](const Clash* c) { return holds(c->a) || holds(c->b); });
    };
    const Project& then = previous_.project;
    const Project& now = report_.project;
    const bool have_guids = !then.guids.empty() && !now.guids.empty();
    const bool same_guid = share_a_text(then.guids, now.guids);
    const bool same_name = then.name == now.name;
    const bool same_file = share_a_text(previous_.files, report_.files);
    if (int{same_guid} + int{same_name} + int{same_file} >= (have_guids ? 2 : 1) &&
        (same_guid || !have_guids || earlier_.empty())) {
      return true;
    }
    if (std::any_of(pairs_.begin(), pairs_.end(), [](const ClashPair& pair) { return pair.in_place; })) return true;
    if (earlier_.empty()) return same_guid || same_name || !have_guids;
    const bool may_go_by_ids = !have_guids || same_guid || same_name;
    return any_element([&](const ReportedElement& element) {
      return may_go_by_ids ? coverage_.find(element).has_value() : coverage_.has_in_place(element);
    });
  }

  void carry_over() {
    report_.compared = true;
    std::vector<bool> is_paired(earlier_.size());
    for (const ClashPair& pair : pairs_) {
      is_paired[pair.earlier] = true;
      continue_clash(*earlier_[pair.earlier], was_open(pair.earlier), report_.clashes[pair.later]);
    }
    IdRegister ids;
    Repeats repeats;
    for (std::size_t i = 0; i < earlier_.size(); ++i) {
      const bool is_first = ids.add(earlier_[i]->id);
      if (is_paired[i]) continue;
      if (is_first) {
        carry_gone(*earlier_[i], was_open(i));
      } else {
        repeats[earlier_[i]->id].push_back(earlier_[i]);
      }
    }
    for (Clash& clash : report_.clashes) {
      if (clash.state) continue;
      clash.state = ClashState::added;
      clash.id = ids.unused(clash.id);
    }
    carry_repeats(std::move(repeats));
    report_.runs = previous_.runs;
    report_.runs.push_back(counts_of(previous_));
    if (!previous_.project.id.empty()) report_.project.id = previous_.project.id;
    report_.topics = previous_.topics;
    report_.replies = previous_.replies;
    warn_of_looser_rules(previous_, report_);
  }

 private:
  using Repeats = std::map<std::string_view, std::vector<const Clash*>>;

  bool was_open(std::size_t i) const { return i < previous_.clashes.size() + previous_.not_retested.size(); }

  static void continue_clash(const Clash& earlier, bool was_open, Clash& clash) {
    clash.id = earlier.id;
    clash.group = earlier.group;
    if (!earlier.since.empty()) clash.since = earlier.since;
    if (earlier.decision || !earlier.added.empty()) take_history(clash, earlier);
    clash.state = was_open ? ClashState::active : ClashState::added;
    const ClashStatus status = earlier.measurement.status;
    if (was_open && status != clash.measurement.status) clash.previous_status = status;
  }

  void carry_gone(const Clash& earlier, bool was_open) {
    const Coverage::Verdict verdict = was_open ? coverage_.judge(earlier) : Coverage::Verdict{earlier.reason};
    Clash gone = as_gone(earlier, verdict.reason);
    if (was_open) gone.absences = verdict.is_absent ? earlier.absences + 1 : 0;
    if (was_open && gone.absences < most_absences) {
      (verdict.reason.empty() ? report_.resolved : report_.not_retested).push_back(std::move(gone));
    } else if (was_open || gone.decision || !gone.added.empty()) {
      report_.archived.push_back(std::move(gone));
    }
  }

  /// A script may have listed a clash twice, and either entry may have a decision.
  void carry_repeats(Repeats repeats) {
    for (Clash* clash : all_clashes(report_)) {
      const auto found = repeats.find(clash->id);
      if (found == repeats.end()) continue;
      for (const Clash* repeat : found->second) take_history(*clash, *repeat);
      repeats.erase(found);
    }
    for (const auto& [id, entries] : repeats) {
      Clash whole = *entries.front();
      for (const Clash* repeat : entries) take_history(whole, *repeat);
      carry_gone(whole, false);
    }
  }

  const Report& previous_;
  Report& report_;
  Coverage coverage_;
  std::vector<const Clash*> earlier_;
  std::vector<ClashPair> pairs_;
};

/// A group's BCF topic keeps its creation date when the clashes that it began with are gone, so the others carry that.
void keep_group_dates(const Report& previous, Report& report) {
  std::map<std::string_view, std::string_view> dates;
  for (const Clash* clash : all_clashes(previous)) {
    std::string_view& date = dates[clash->group];
    if (date.empty() || (!clash->since.empty() && clash->since < date)) date = clash->since;
  }
  for (Clash& clash : report.clashes) {
    if (!dates[clash.group].empty()) clash.since = dates[clash.group];
  }
}

}  // namespace

void finish_report(const CheckedRun& run, Report& report) {
  describe_project(run.model, report);
  const Report* previous = run.options.previous;
  if (previous != nullptr) {
    Comparison comparison(run, *previous, report);
    if (comparison.is_of_one_project()) {
      comparison.carry_over();
    } else {
      const std::string& name = run.options.previous_name;
      report.warnings.push_back((name.empty() ? "the earlier report" : name) + " is of another project" +
                                (previous->project.name.empty() ? "" : ", " + in_quotes(previous->project.name)) +
                                ": none of its elements is in these models, so nothing of it was carried over");
      previous = nullptr;
    }
  }
  std::vector<JoinedGroup> before;
  if (previous != nullptr) before = groups_so_far(report, previous->groups, false);
  form_groups(run.runs, previous, report);
  if (previous == nullptr) return;
  for (const JoinedGroup& group : previous->joined) {
    if (group.since_check) before.push_back({group.id, group.title, group.clashes});
  }
  record_joined(std::move(before), report);
  take_report_keys(report, *previous);
  keep_group_dates(*previous, report);
}

}  // namespace impinge::detail
