#include "review_command.h"

#include <algorithm>

#include "clash/wording.h"
#include "common.h"
#include "files/files.h"
#include "impinge/report/json.h"
#include "impinge/report/write.h"
#include "run_options.h"
#include "summary.h"
#include "text/phrases.h"
#include "text_table.h"

namespace impinge::app {
namespace {

bool decides(const ReviewArguments& arguments) {
  return arguments.change.status || arguments.change.comment || arguments.change.assignee;
}

std::vector<std::string> chosen_ids(const ReviewArguments& arguments, const Report& report) {
  std::vector<std::string> ids = arguments.ids;
  for (std::size_t i = 0; arguments.all && i < report.clashes.size(); ++i) ids.push_back(report.clashes[i].id);
  return ids;
}

/// Returns a line for each thing done, to be printed once it is stored.
Result<std::vector<std::string>> change_report(const ReviewArguments& arguments, Report& report) {
  std::vector<std::string> done;
  for (const std::string& path : arguments.merged) {
    const Result<Report> other = read_report(path);
    if (!other) return other.error();
    done.push_back("Took " + counted(merge_decisions(report, *other), "decision") + " from " + path + '.');
  }
  if (decides(arguments)) {
    DecisionChange change = arguments.change;
    change.time = time_now();
    const Result<std::size_t> changed = decide(report, chosen_ids(arguments, report), change);
    if (!changed) return in_file(arguments.report, changed.error());
    done.push_back("Recorded the decision on " + counted(*changed, "clash", "clashes") + '.');
  }
  if (arguments.drop_not_retested) {
    done.push_back("Dropped " + counted(drop_not_retested(report), "clash", "clashes") + " not retested.");
  }
  return done;
}

int list_report(const ReviewArguments& arguments, const Report& report) {
  if (arguments.ids.empty() && !arguments.all) {
    print_line(arguments.report + ": " + joined(report.files, ", "));
    print_counts(report);
    print_groups(report, arguments.rows);
    return exit_done;
  }
  const Result<std::vector<const Clash*>> clashes = find_clashes(report, chosen_ids(arguments, report));
  if (!clashes) return fail(in_file(arguments.report, clashes.error()));
  print_clashes(*clashes, true);
  return exit_done;
}

}  // namespace

int run_review(const ReviewArguments& arguments) {
  const PipeSignalHeld held;
  if (decides(arguments) && arguments.ids.empty() && !arguments.all) {
    return fail("name the clashes or groups to decide on, or give --all");
  }
  if (const Result<> usable = check_outputs(arguments.outputs, {}); !usable) return fail(usable.error());
  Result<Report> report = read_report(arguments.report);
  if (!report) return fail(report.error());
  const Result<std::vector<std::string>> done = change_report(arguments, *report);
  if (!done) return fail(done.error());

  // A table cannot be read back, so the decisions always go to a JSON report as well.
  const bool has_json = std::any_of(arguments.outputs.begin(), arguments.outputs.end(),
                                    [](const std::string& path) { return lower_extension(path) == ".json"; });
  if (!done->empty() && !has_json) {
    if (const Result<> stored = replace_file(arguments.report, to_json(*report)); !stored) return fail(stored.error());
  }
  if (done->empty() && list_report(arguments, *report) != exit_done) return exit_bad_input;
  for (const std::string& line : *done) print_line(line);
  Progress progress(1);
  return write_outputs(arguments.outputs, progress,
                       [&](const std::string& path) { return write_report(path, *report); });
}

}  // namespace impinge::app
