#include "session.h"

#include <fnmatch.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "describe.h"
#include "impinge/clash/names.h"
#include "impinge/clash/review.h"
#include "impinge/report/json.h"
#include "impinge/report/openings.h"
#include "impinge/report/request.h"
#include "impinge/report/rule_file.h"
#include "impinge/report/write.h"
#include "impinge/text/phrases.h"

namespace impinge::web {
namespace {

using namespace phrases;
namespace fs = std::filesystem;

std::vector<std::string> names_at(const Json& request, const char* key) {
  return request.value(key, std::vector<std::string>());
}

/// A page gets its files with no folders. This moves each to where the rule file looks for it, in that file's order,
/// since the first model sets the coordinates.
Result<std::vector<fs::path>> place_models(std::vector<std::string> names, const std::string& rules) {
  const Result<RuleFile> file = read_rule_file(rules);
  if (!file) return file.error();
  std::vector<fs::path> paths;
  for (const fs::path& wanted : file->models) {
    const std::string pattern = wanted.filename().string();
    const auto is_other = [&](const std::string& name) {
      return name != pattern && (pattern.find('*') == pattern.npos || fnmatch(pattern.c_str(), name.c_str(), 0) != 0);
    };
    const auto fitting = std::stable_partition(names.begin(), names.end(), is_other);
    if (fitting == names.end() && std::ranges::find(paths, wanted) == paths.end()) {
      return Error{rules + ": it names the model " + in_quotes(wanted.string()) + ", which is not loaded"};
    }
    std::sort(fitting, names.end());
    for (auto name = fitting; name != names.end(); ++name) {
      if (wanted.has_parent_path()) fs::create_directories(wanted.parent_path());
      fs::rename(*name, paths.emplace_back(wanted.parent_path() / *name));
    }
    names.erase(fitting, names.end());
  }
  paths.insert(paths.end(), names.begin(), names.end());
  return paths;
}

/// Returns a sentence on what each file brought.
Result<std::vector<std::string>> merge_files(Report& report, const std::vector<std::string>& paths) {
  std::vector<std::string> notes;
  for (const std::string& path : paths) {
    const Result<MergedFile> merged = merge_file(report, path);
    if (!merged) return merged.error();
    std::string note = "Took " + counted(merged->decisions, "decision");
    if (merged->topics > 0) note += " and " + counted(merged->topics, "topic") + " about no clash";
    note += " from " + path + '.';
    if (merged->claimed > 0) note += ' ' + counted(merged->claimed, "clash is", "clashes are") + " said to be closed.";
    notes.push_back(note);
  }
  return notes;
}

bool share_a_text(const std::vector<std::string>& a, const std::vector<std::string>& b) {
  return std::ranges::find_first_of(a, b) != a.end();
}

bool share_an_element(const Report& a, const Report& b) {
  std::set<std::string_view> ids;
  for (const Clash& clash : a.clashes) ids.insert({clash.a.id, clash.b.id});
  return std::ranges::any_of(b.clashes,
                             [&](const Clash& clash) { return ids.contains(clash.a.id) || ids.contains(clash.b.id); });
}

/// An id alone does not tell: a comparison may change it, and projects from one template share theirs.
bool is_same_project(const Report& a, const Report& b) {
  const bool same_name = a.project.name == b.project.name;
  if (same_name && a.project.guids.empty() && b.project.guids.empty()) return true;
  return (a.project.id == b.project.id || share_a_text(a.project.guids, b.project.guids)) &&
         (same_name || share_a_text(a.files, b.files) || share_an_element(a, b));
}

BcfOptions bcf_options(const Json& request) {
  BcfOptions options;
  if (request.value("bcf", "") == "3.0") options.version = BcfVersion::v3_0;
  return options;
}

}  // namespace

Result<Json> Session::answer(const Json& request) {
  const std::string task = request.at("task");
  if (task == "model") return describe_model(request, progress_);
  if (task == "rules") return describe_rules(request);
  if (task == "report") return describe_report(request);
  if (task == "reply") return describe_reply(request);
  if (task == "check") return check_models(request);
  if (!report_) return Error{"nothing has been checked yet"};
  if (task == "merge") return merge(request);
  if (task == "write") return write(request);
  if (task == "openings") return schedule_openings(request);
  return Error{"the engine has no task " + in_quotes(task)};
}

Result<Json> Session::check_models(const Json& request) {
  const std::string rules = request.at("rules");
  const Result<std::vector<fs::path>> paths = place_models(names_at(request, "models"), rules);
  if (!paths) return paths.error();
  Result<CheckPlan> plan = plan_check({.models = {*paths}, .rules = rules});
  if (!plan) return plan.error();

  // Replies go into the earlier report, so that this check settles what they say is closed.
  const std::string earlier = request.value("previous", "");
  Result<Report> previous = earlier.empty() ? Report{} : read_report(earlier);
  if (!previous) return previous.error();
  Result<std::vector<std::string>> notes = std::vector<std::string>();
  if (!earlier.empty()) {
    notes = merge_files(*previous, names_at(request, "replies"));
    if (!notes) return notes.error();
    plan->options.previous = &*previous;
    plan->options.previous_name = earlier == request.value("replaces", "") ? "the open report" : earlier;
  }

  progress_.begin("Reading the models");
  plan->reading.progress = [&](const LoadProgress& reading) { progress_.show_reading(reading); };
  Result<Model> model = plan->load();
  if (!model) return model.error();
  for (const fs::path& path : *paths) fs::remove(path);
  progress_.begin("Checking");
  Result<Report> report = check(*model, plan->options, progress_);
  if (!report) return report.error();
  if (earlier.empty()) notes = merge_files(*report, names_at(request, "replies"));
  if (!notes) return notes.error();
  if (!earlier.empty() && !report->compared && !notes->empty()) {
    *notes = {"Nothing was taken from " + joined(names_at(request, "replies"), ", ") +
              ", as the earlier report is of another project."};
  }

  const bool is_against_open = !earlier.empty() && earlier == request.value("replaces", "");
  bool continues = is_against_open && report->compared;
  if (!is_against_open && request.contains("replaces")) {
    const Result<Report> open = read_report(request["replaces"].get<std::string>());
    if (!open) return open.error();
    continues = is_same_project(*open, *report);
    if (continues) take_over(*report, *open);
  }
  model_ = *std::move(model);
  report_ = *std::move(report);
  return Json{{"notes", *notes}, {"continues", continues}};
}

Result<Json> Session::merge(const Json& request) {
  // One bad file must not leave the others half taken.
  Report merged = *report_;
  const Result<std::vector<std::string>> notes = merge_files(merged, names_at(request, "files"));
  if (!notes) return notes.error();
  report_ = std::move(merged);
  return Json{{"notes", *notes}};
}

Result<Json> Session::write(const Json& request) {
  const fs::path path = request.at("file").get<std::string>();
  progress_.begin(request.at("stage"));
  const WriteOptions options{bcf_options(request), {request.value("whole", false)}, names_at(request, "only")};
  Result<> written;
  if (request.at("of") == "openings") {
    if (!schedule_) return Error{"the openings have not been scheduled yet"};
    written = write_openings(path, *schedule_, *model_, options.bcf, progress_);
  } else {
    // The page may yet undo what it has decided.
    Report decided = *report_;
    if (const auto merged = merge_files(decided, names_at(request, "decisions")); !merged) return merged.error();
    written = write_reports({path}, decided, &*model_, options, progress_).front().outcome;
  }
  return written ? Result<Json>(Json::object()) : written.error();
}

Result<Json> Session::schedule_openings(const Json& request) {
  const Result<double> margin = parse_length(request.at("margin").get<std::string>());
  if (!margin) return margin.error();
  progress_.begin("Finding openings");
  Result<OpeningSchedule> schedule = find_openings(*model_, {.margin = *margin}, progress_);
  if (!schedule) return schedule.error();
  schedule_ = *std::move(schedule);
  return Json{{"openings", schedule_->openings.size()}};
}

}  // namespace impinge::web
