#include "summary.h"

#include <algorithm>
#include <map>

#include "common.h"
#include "impinge/clash/names.h"
#include "impinge/clash/tally.h"
#include "impinge/clash/wording.h"
#include "text_table.h"

namespace impinge::app {
namespace {

using Rows = std::vector<std::vector<std::string>>;

std::string unless_zero(std::size_t count) { return count == 0 ? "" : with_thousands(count); }

void add_count(std::vector<std::string>& parts, std::size_t count, std::string_view what) {
  if (count > 0) parts.push_back(with_thousands(count) + ' ' + std::string(what));
}

void print_remainder(std::size_t total, std::size_t shown) {
  if (total > shown) print_line("  and " + with_thousands(total - shown) + " more");
}

std::string describe_progress(const Tally& tally) {
  std::vector<std::string> parts;
  add_count(parts, tally.added, "new");
  add_count(parts, tally.reopened, "reopened");
  add_count(parts, tally.reviewed, "reviewed");
  add_count(parts, tally.approved, "approved");
  return joined(parts, ", ");
}

void print_issues(const Report& report) {
  std::map<IssueKind, std::pair<std::size_t, std::size_t>> counts;
  for (const Group& group : report.groups) {
    ++counts[group.issue].first;
    counts[group.issue].second += group.clashes.size();
  }
  if (counts.empty() || (counts.size() == 1 && counts.contains(IssueKind::move))) return;
  Rows rows;
  for (const auto& [issue, count] : counts) {
    rows.push_back(
        {std::string(describe(issue)), counted(count.first, "group"), counted(count.second, "clash", "clashes")});
  }
  print_table("lrr", rows);
}

void print_scope(const Report& report) {
  std::string line = "Checked " + counted(report.elements - report.unselected, "element") + " in " +
                     counted(report.files.size(), "file");
  if (report.rules.size() == 1) {
    const Rule& rule = report.rules.front().rule;
    line += ", with a tolerance of " + millimetres(rule.tolerance);
    if (rule.mode == RuleMode::clearance) line += " and a clearance of " + millimetres(rule.clearance);
  } else {
    line += ", by " + counted(report.rules.size(), "rule");
  }
  print_line(line + '.');
}

void print_rules(const Report& report) {
  if (report.rules.size() < 2) return;
  std::map<std::string_view, Tally> tallies;
  for (const Clash& clash : report.clashes) tallies[clash.rule].add(clash);
  Rows rows{{"rule", "severity", "elements", "hard", "too close", "touching"}};
  for (const RuleOutcome& outcome : report.rules) {
    const Rule& rule = outcome.rule;
    if (!rule.warn_if_empty && (outcome.elements_a == 0 || outcome.elements_b == 0)) continue;
    const Tally& tally = tallies[rule.name];
    const std::string sides =
        with_thousands(outcome.elements_a) + (rule.b ? " × " + with_thousands(outcome.elements_b) : "");
    rows.push_back({rule.name, std::string(name_of(rule.severity)), sides, with_thousands(tally.hard),
                    unless_zero(tally.clearance), unless_zero(tally.touch)});
  }
  if (rows.size() == 1) return;
  print_heading("By rule");
  print_table("wlrrrr", rows, 1);
}

void print_type_pairs(const Report& report, std::size_t most) {
  std::map<std::string, Tally> tallies;
  for (const Clash& clash : report.clashes) {
    tallies[std::min(clash.a.type, clash.b.type) + " / " + std::max(clash.a.type, clash.b.type)].add(clash);
  }
  if (tallies.empty() || most == 0 || (tallies.size() == 1 && tallies.contains("Mesh / Mesh"))) return;
  std::vector<std::pair<std::string, Tally>> pairs(tallies.begin(), tallies.end());
  std::stable_sort(pairs.begin(), pairs.end(),
                   [](const auto& a, const auto& b) { return a.second.total > b.second.total; });
  Rows rows{{"types", "hard", "too close", "touching"}};
  for (std::size_t i = 0; i < std::min(most, pairs.size()); ++i) {
    const Tally& tally = pairs[i].second;
    rows.push_back({pairs[i].first, unless_zero(tally.hard), unless_zero(tally.clearance), unless_zero(tally.touch)});
  }
  print_heading("By type");
  print_table("wrrr", rows, 1);
  print_remainder(pairs.size(), most);
}

void print_worst(const Report& report, std::size_t most) {
  std::vector<const Clash*> worst;
  for (const Clash& clash : report.clashes) {
    const bool approved = clash.decision && clash.decision->status == DecisionStatus::approved;
    if (!approved && worst.size() < most) worst.push_back(&clash);
  }
  if (worst.empty()) return;
  const Tally tally = tally_of(report);
  print_heading(tally.approved > 0 ? "Worst clashes not yet approved" : "Worst clashes");
  print_clashes(worst, false);
  print_remainder(tally.total - tally.approved, most);
}

/// One line for all elements of a class and a file that have the same remark.
void print_remarks(const std::string& title, const std::vector<ElementRemark>& remarks, std::size_t most) {
  if (remarks.empty()) return;
  print_heading(title);
  std::map<std::string, std::size_t> places;
  std::vector<std::pair<const ElementRemark*, std::size_t>> kinds;
  for (const ElementRemark& remark : remarks) {
    const auto [entry, added] = places.try_emplace(remark.type + '\n' + remark.file + '\n' + remark.text, kinds.size());
    if (added) kinds.emplace_back(&remark, 0);
    ++kinds[entry->second].second;
  }
  std::size_t shown = 0;
  for (std::size_t i = 0; i < std::min(most, kinds.size()); ++i) {
    const auto [remark, count] = kinds[i];
    const std::string name = remark->name.empty() || remark->name == remark->id ? "" : ' ' + in_quotes(remark->name);
    const std::string who =
        count > 1 ? with_thousands(count) + ' ' + remark->type : remark->type + name + ' ' + remark->id;
    print_line("  " + who + " in " + remark->file + ": " + remark->text);
    shown += count;
  }
  if (most > 0) print_remainder(remarks.size(), shown);
}

}  // namespace

void print_counts(const Report& report) {
  const Tally tally = tally_of(report);
  std::vector<std::string> parts{tally.hard == 0 ? "No hard clashes"
                                                 : counted(tally.hard, "hard clash", "hard clashes")};
  add_count(parts, tally.clearance, "too close");
  add_count(parts, tally.touch, "touching");
  const bool idle = tally.total == 0 && report.unselected >= report.elements;
  std::string line = idle ? "Nothing was checked" : joined(parts, ", ");
  if (tally.total > 1) line += " in " + counted(report.groups.size(), "group");
  if (!idle && !report.unchecked.empty())
    line += ", but " + counted(report.unchecked.size(), "element") + " NOT checked";
  if (!idle && report.too_coarse > 0) {
    line += (report.unchecked.empty() ? ", but " : ", and ") +
            counted(report.too_coarse, "element is", "elements are") + " stored TOO COARSELY for the tolerance";
  }
  print_heading(line + '.');
  print_issues(report);
  if (tally.estimates > 0) {
    print_line(counted(tally.estimates, "distance is an estimate", "distances are estimates") + ", not measured.");
  }
  const auto has_caveat = [](const Clash& clash) {
    return !clash.measurement.note.empty() && clash.measurement.distance_kind != DistanceKind::estimate;
  };
  if (const auto capped =
          static_cast<std::size_t>(std::count_if(report.clashes.begin(), report.clashes.end(), has_caveat));
      capped > 0) {
    print_line(counted(capped, "result exists", "results exist") + " only because an open mesh was capped.");
  }
  if (report.compared) {
    print_line("Since the earlier report: " + with_thousands(tally.added) + " new, " +
               with_thousands(tally.total - tally.added) + " active, " + with_thousands(report.resolved.size()) +
               " resolved, " + with_thousands(report.not_retested.size()) + " not retested.");
  }
  Tally decided = tally;
  decided.added = 0;
  if (const std::string progress = describe_progress(decided); !progress.empty())
    print_line("Decisions: " + progress + '.');
}

void print_groups(const Report& report, std::size_t rows) {
  if (report.groups.empty() || rows == 0) return;
  Rows table{{"group", "severity", "clashes", "cause", "where", "progress", "assignee"}};
  std::vector<std::string> fixes;
  for (std::size_t i = 0; i < std::min(rows, report.groups.size()); ++i) {
    const Group& group = report.groups[i];
    table.push_back({group.id, report.rules.size() > 1 ? std::string(name_of(group.severity)) : "",
                     with_thousands(group.clashes.size()), group.title, shortened(describe(group.location), 32),
                     describe_progress(tally_of(report, group)), joined(assignees_of(report, group), ", ")});
    if (group.fix) fixes.push_back("  " + group.id + ": " + group.fix->words);
  }
  print_heading("Worst groups");
  print_table("llrwLlw", table, 1);
  print_remainder(report.groups.size(), rows);
  if (!fixes.empty()) print_heading("Their fixes, checked against every model");
  for (const std::string& fix : fixes) print_line(fix);
}

void print_fix(const Group& group) {
  if (!group.fix) return;
  print_heading("Fix for " + group.id + ": " + group.fix->words);
  Rows rows;
  for (const auto& [role, elements] : {std::pair("the run", &group.fix->elements),
                                       {"must follow", &group.fix->follows},
                                       {"needs an opening", &group.fix->hosts},
                                       {"in the way", &group.fix->blocked_by}}) {
    for (const NamedElement& element : *elements) rows.push_back({role, element.type, element.id, element.name});
  }
  print_table("lllw", rows);
}

void print_topics(const Report& report, std::size_t rows) {
  if (report.topics.empty()) return;
  Rows table{{"title", "status", "assignee", "due"}};
  for (std::size_t i = 0; i < std::min(rows, report.topics.size()); ++i) {
    const Topic& topic = report.topics[i];
    table.push_back({topic.title, topic.status, topic.assignee, topic.due.substr(0, 10)});
  }
  print_heading("BCF topics about no clash");
  print_table("wlwl", table, 1);
  print_remainder(report.topics.size(), rows);
}

void print_clashes(const std::vector<const Clash*>& clashes, bool in_full) {
  Rows table{{"clash", "distance", "thickness", "overlap", "relation", "a", "b", "progress"}};
  std::vector<std::string> footnotes;
  for (const Clash* clash : clashes) {
    const Measurement& measured = clash->measurement;
    const bool is_hard = measured.status == ClashStatus::hard;
    const std::string progress = describe_decision(*clash);
    // A part of an id is enough for the review command.
    const std::string id = in_full ? clash->id : clash->id.substr(0, 9);
    table.push_back({id, describe_distance(measured), is_hard ? millimetres(measured.overlap.thickness) : "",
                     is_hard ? describe_volume(measured.overlap.volume) : "", std::string(name_of(measured.relation)),
                     describe(clash->a), describe(clash->b),
                     progress != "open"                  ? progress
                     : clash->state == ClashState::added ? "new"
                                                         : ""});
    std::vector<std::string> notes = reservations(*clash);
    for (const std::string& more : {in_full ? describe(clash->location) : "", describe_harm(*clash)}) {
      if (!more.empty()) notes.insert(notes.begin(), more);
    }
    if (in_full && clash->decision) {
      if (!clash->decision->assignee.empty()) notes.push_back("assigned to " + clash->decision->assignee);
      if (!clash->decision->due.empty()) notes.push_back("due " + clash->decision->due);
      for (const std::string& comment : comments_on(*clash)) notes.push_back('"' + comment + '"');
    }
    if (!notes.empty()) footnotes.push_back("  " + id + ": " + joined(notes, "; "));
  }
  print_table("lrrRLwwl", table, 1);
  for (const std::string& footnote : footnotes) print_line(in_full ? footnote : shortened(footnote, 200));
}

void print_omissions(const Report& report, std::size_t rows) {
  Rows hidden;
  for (const ExclusionOutcome& outcome : report.exclusions) {
    if (outcome.hidden > 0) hidden.push_back({with_thousands(outcome.hidden), outcome.description});
  }
  if (!hidden.empty()) {
    print_heading("Hidden by exclusions (--no-exclusions lists them)");
    const std::size_t total = hidden.size();
    hidden.resize(std::min(total, rows + 4));
    print_table("rw", hidden);
    print_remainder(total, hidden.size());
  }
  if (report.skins > 0) {
    print_heading(counted(report.skins, "tight fit", "tight fits") +
                  " no thicker than the tolerance, not listed (--touch lists them).");
  }
  if (!report.left_out.empty()) print_heading(report.left_out);
  print_remarks("Checked with a reservation: " + counted(report.notes.size(), "note"), report.notes,
                std::min<std::size_t>(rows, 5));
  print_remarks("NOT checked: " + counted(report.unchecked.size(), "element") + " that could not be built",
                report.unchecked, rows);
  if (report.unselected > 0) print("\nNo rule selects " + counted(report.unselected, "other element") + ".\n");
}

void print_summary(const Report& report, std::size_t rows) {
  print_scope(report);
  print_counts(report);
  print_rules(report);
  print_type_pairs(report, rows);
  const bool has_fix =
      std::any_of(report.groups.begin(), report.groups.end(), [](const Group& g) { return g.fix.has_value(); });
  if (has_fix || report.groups.size() < report.clashes.size()) print_groups(report, rows);
  print_worst(report, rows);
  print_topics(report, rows);
  print_omissions(report, rows);
}

}  // namespace impinge::app
