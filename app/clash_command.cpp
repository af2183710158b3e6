#include "clash_command.h"

#include <cstdio>

#include "common.h"
#include "impinge/clash/names.h"
#include "impinge/report/json.h"
#include "impinge/report/write.h"
#include "summary.h"

namespace impinge::app {
namespace {

Result<CheckPlan> plan_for(const ClashArguments& arguments) {
  CheckRequest request = arguments.request;
  for (const auto& [flag, text] : {std::pair("--a: ", request.selector_a), {"--b: ", request.selector_b}}) {
    if (const Result<> parsed = check_selector(text.value_or("")); !parsed) return Error{flag + parsed.error().message};
  }
  if (arguments.files.empty() && !arguments.against.empty() && !request.rules) {
    return Error{"no model to check: --against takes every file after it, so name the others before it"};
  }
  request.models.files.assign(arguments.files.begin(), arguments.files.end());
  request.against.files.assign(arguments.against.begin(), arguments.against.end());
  request.mesh_unit = arguments.mesh_unit;
  request.alignment = arguments.alignment;
  Result<CheckPlan> plan = plan_check(request);
  if (plan && plan->inputs.files.size() < arguments.files.size()) warn("a file that is given twice is read once");
  return plan;
}

int apply_gates(const Report& report, const std::vector<Gate>& gates) {
  int status = exit_done;
  for (const Gate gate : gates) {
    const std::size_t failures = count_failures(report, gate);
    if (failures == 0) continue;
    const std::string what =
        gate == Gate::unchecked ? counted(failures, "element") : counted(failures, "clash", "clashes");
    const bool all_new = gate == Gate::added && !report.compared;
    std::fflush(stdout);
    std::fprintf(stderr, "failed on %s: %s%s\n", std::string(name_of(gate)).c_str(), what.c_str(),
                 all_new ? " (without --previous, every clash is new)" : "");
    status = exit_gate_failed;
  }
  return status;
}

}  // namespace

int run_clash(const ClashArguments& arguments) {
  const PipeSignalHeld held;
  Result<CheckPlan> plan = plan_for(arguments);
  if (!plan) return fail(plan.error());
  std::vector<std::filesystem::path> inputs = plan->inputs.files;
  if (arguments.request.rules) inputs.emplace_back(*arguments.request.rules);
  if (const Result<> usable = check_outputs(arguments, inputs); !usable) return fail(usable.error());
  const Result<Report> previous = arguments.previous ? read_report(*arguments.previous) : Report{};
  if (!previous) return fail(previous.error());
  if (arguments.previous) plan->options.previous = &*previous;
  plan->options.previous_name = file_name_of(arguments.previous.value_or(""));

  Progress progress(arguments.threads);
  const Result<FinishedRun*> finished = load_and_check([&] { return plan->load(progress); }, plan->options, progress);
  if (!finished) return fail(finished.error());
  FinishedRun* done = *finished;
  // The files come first, so that the summary and the gates count the decisions that they held.
  progress.stage("Writing");
  const std::vector<WrittenReport> files = write_reports({arguments.outputs.begin(), arguments.outputs.end()},
                                                         done->report, &done->model, arguments.write, progress);
  progress.clear();
  print_summary(done->report, arguments.rows);
  const int written = print_written(files);
  return written != exit_done ? written : apply_gates(done->report, arguments.gates);
}

}  // namespace impinge::app
