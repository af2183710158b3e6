#include "review_command.h"

#include <algorithm>
#include <cctype>
#include <set>

#include "common.h"
#include "impinge/clash/wording.h"
#include "impinge/files/paths.h"
#include "impinge/report/json.h"
#include "impinge/report/narrow.h"
#include "impinge/report/write.h"
#include "run_options.h"
#include "summary.h"
#include "text_table.h"

namespace impinge::app {
namespace {

bool decides(const ReviewArguments& arguments) {
  return arguments.change.status || arguments.change.comment || arguments.change.assignee || arguments.change.due;
}

bool regroups(const ReviewArguments& arguments) { return arguments.regrouping || arguments.change.title; }

bool asks_for_state(std::string_view filter) {
  std::string key;
  for (const unsigned char c : filter.substr(0, filter.find('='))) {
    if (std::isspace(c) == 0) key += static_cast<char>(std::tolower(c));
  }
  return key == "state";
}

/// What is listed and what is changed are the same: the named clashes, as far as they are in the narrowed `part`.
Result<std::vector<std::string>> chosen_ids(const ReviewArguments& arguments, const Report& part) {
  std::vector<std::string> ids = arguments.ids;
  if (!arguments.only.empty() && !ids.empty()) {
    const Result<std::vector<const Clash*>> named = find_clashes(part, ids);
    if (!named) return in_file(arguments.report, {named.error().message + " (among those that pass --only)"});
    // The first id says which group the others join.
    ids = {find_clashes(part, {ids.front()})->front()->id};
    for (const Clash* clash : *named) ids.push_back(clash->id);
  }
  if (!arguments.all) return ids;
  for (const Clash& clash : part.clashes) ids.push_back(clash.id);
  // Clashes that the check did not find are chosen only by their state.
  if (std::ranges::none_of(arguments.only, asks_for_state)) return ids;
  for (const auto* list : {&part.not_retested, &part.resolved}) {
    for (const Clash& clash : *list) ids.push_back(clash.id);
  }
  return ids;
}

/// Drops the clashes that were not retested and are in `part`, and returns their number.
std::size_t drop_not_retested_of(Report& report, const Report& part) {
  std::set<std::string_view> ids;
  for (const Clash& clash : part.not_retested) ids.insert(clash.id);
  std::vector<Clash> others = report.not_retested;
  std::erase_if(others, [&](const Clash& clash) { return ids.contains(clash.id); });
  std::erase_if(report.not_retested, [&](const Clash& clash) { return !ids.contains(clash.id); });
  const std::size_t dropped = drop_not_retested(report);
  report.not_retested = std::move(others);
  return dropped;
}

/// Returns a line for each thing done, to be printed once it is stored.
Result<std::vector<std::string>> change_report(const ReviewArguments& arguments, Report& report) {
  std::vector<std::string> done;
  for (const std::string& path : arguments.merged) {
    const Result<MergedFile> merged = merge_file(report, path);
    if (!merged) return merged.error();
    std::string line = "Took " + counted(merged->decisions, "decision");
    if (merged->archived > 0) line += " (" + with_thousands(merged->archived) + " into the archive)";
    if (merged->topics > 0) line += " and " + counted(merged->topics, "topic") + " about no clash";
    done.push_back(line.append(" from ").append(path).append("."));
    if (merged->claimed == 0) continue;
    done.push_back(counted(merged->claimed, "clash is", "clashes are") +
                   " said to be closed: the next check will tell.");
  }
  // Chosen once: a decision may change what passes the filters.
  const Report part = *narrowed(report, arguments.only);
  const Result<std::vector<std::string>> ids = chosen_ids(arguments, part);
  if (!ids) return ids.error();
  if (decides(arguments)) {
    DecisionChange change = arguments.change;
    change.time = time_now();
    const Result<std::size_t> changed = decide(report, *ids, change);
    if (!changed) return in_file(arguments.report, changed.error());
    done.push_back("Recorded the decision on " + counted(*changed, "clash", "clashes") + '.');
  }
  if (regroups(arguments)) {
    DecisionChange change = arguments.change;
    change.time = time_now();
    const Regrouping how = arguments.regrouping.value_or(Regrouping::name);
    const Result<std::string> group = regroup(report, *ids, how, change);
    if (!group) return in_file(arguments.report, group.error());
    done.push_back(how == Regrouping::reset ? "The next check will group them."
                                            : "They are in the group " + *group + '.');
  }
  if (arguments.drop_not_retested) {
    done.push_back("Dropped " + counted(drop_not_retested_of(report, part), "clash", "clashes") + " not retested.");
  }
  return done;
}

int list_report(const ReviewArguments& arguments, const Report& report) {
  if (arguments.ids.empty() && !arguments.all) {
    print_line(arguments.report + ": " + joined(report.files, ", "));
    print_counts(report);
    print_groups(report, arguments.rows);
    print_topics(report, arguments.rows);
    return exit_done;
  }
  const Result<std::vector<std::string>> ids = chosen_ids(arguments, report);
  if (!ids) return fail(ids.error());
  const Result<std::vector<const Clash*>> clashes = find_clashes(report, *ids);
  if (!clashes) return fail(in_file(arguments.report, clashes.error()));
  print_clashes(*clashes, true);
  for (const Group& group : report.groups) {
    const auto is_member = [&](const Clash* clash) { return clash->group == group.id; };
    if (group.fix && std::any_of(clashes->begin(), clashes->end(), is_member)) print_fix(group);
  }
  return exit_done;
}

}  // namespace

int run_review(const ReviewArguments& arguments) {
  const PipeSignalHeld held;
  if ((decides(arguments) || regroups(arguments)) && arguments.ids.empty() && !arguments.all) {
    return fail("name the clashes or groups to decide on, or give --all");
  }
  RunOptions run{arguments.outputs};
  run.write = {.only = arguments.only, .take_over = false};
  if (const Result<> usable = check_outputs(run, {}); !usable) return fail(usable.error());

  // A table cannot be read back, so changes go to the report itself unless another JSON file is named.
  const auto is_the_report = [&](const std::string& path) { return is_same_file(path, arguments.report); };
  const auto is_json = [](const std::string& path) { return lower_extension(path) == ".json"; };
  const bool changes =
      decides(arguments) || regroups(arguments) || !arguments.merged.empty() || arguments.drop_not_retested;
  const bool in_place = changes && (std::erase_if(run.outputs, is_the_report) > 0 ||
                                    std::none_of(run.outputs.begin(), run.outputs.end(), is_json));
  Result<Report> report = in_place ? Report{} : read_report(arguments.report);
  if (!report) return fail(report.error());
  Result<std::vector<std::string>> done = std::vector<std::string>();
  const auto change = [&](Report& stored) -> Result<> {
    done = change_report(arguments, stored);
    if (in_place && !run.outputs.empty()) *report = stored;
    return done ? Result<>() : done.error();
  };
  if (const Result<> changed = in_place ? update_report(arguments.report, change) : change(*report); !changed) {
    return fail(changed.error());
  }
  if (!changes && list_report(arguments, *narrowed(*report, arguments.only)) != exit_done) return exit_bad_input;
  const std::vector<WrittenReport> files =
      write_reports({run.outputs.begin(), run.outputs.end()}, *report, nullptr, run.write);
  const auto stores = [&](const WrittenReport& file) { return file.outcome && is_json(file.path.string()); };
  if (in_place || std::any_of(files.begin(), files.end(), stores)) {
    for (const std::string& line : *done) print_line(line);
  }
  return print_written(files);
}

}  // namespace impinge::app
