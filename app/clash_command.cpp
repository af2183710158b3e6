#include "clash_command.h"

#include <cstdio>

#include "clash/select/selector.h"
#include "common.h"
#include "impinge/clash/names.h"
#include "impinge/report/json.h"
#include "impinge/report/write.h"
#include "rules/model_paths.h"
#include "summary.h"
#include "text/phrases.h"

namespace impinge::app {
namespace {

/// Settles the models to read, and the two sides that `--against`, `--a` and `--b` make of them.
Result<CheckOptions> choose_sides(const ClashArguments& arguments, RuleFile& file) {
  for (const auto& [flag, text] : {std::pair("--a: ", arguments.selector_a), {"--b: ", arguments.selector_b}}) {
    const Result<Selector> parsed = Selector::parse(text.value_or(""));
    if (!parsed) return Error{flag + parsed.error().message};
  }
  ModelPaths models;
  if (arguments.files.empty()) {
    for (const std::filesystem::path& path : file.models) models.add(path);
  }
  for (const std::string& path : arguments.files) models.add(path);
  const std::vector<std::string> files(models.all().begin(), models.all().end());
  if (files.empty() && !arguments.against.empty()) {
    return Error{"no model to check: --against takes every file after it, so name the others before it"};
  }
  if (files.empty()) return Error{"no model to check: name one or more files, or list them in the rule file"};
  if (files.size() < arguments.files.size()) warn("a file that is given twice is read once");
  std::vector<std::string> against = arguments.against;
  for (std::string& path : against) path = models.add(path);
  file.models = models.all();
  return options_for(arguments, file, files, against);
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
  Result<RuleFile> file = rules_for(arguments);
  if (!file) return fail(file.error());
  Result<CheckOptions> options = choose_sides(arguments, *file);
  if (!options) return fail(options.error());
  std::vector<std::filesystem::path> inputs = file->models;
  if (arguments.rules) inputs.emplace_back(*arguments.rules);
  if (const Result<> usable = check_outputs(arguments, inputs); !usable) return fail(usable.error());
  const Result<Report> previous = arguments.previous ? read_report(*arguments.previous) : Report{};
  if (!previous) return fail(previous.error());
  if (arguments.previous) options->previous = &*previous;
  options->previous_name = file_name_of(arguments.previous.value_or(""));

  RunOptions run = arguments;
  if (!run.mesh_unit) run.mesh_unit = file->mesh_unit;
  Progress progress(run.threads);
  const LoadOptions reading{run.mesh_unit.value_or(1), run.alignment, {}, file->sources};
  const Result<FinishedRun*> finished =
      load_and_check([&] { return load_model(file->models, reading, progress); }, *options, progress);
  if (!finished) return fail(finished.error());
  FinishedRun* done = *finished;
  // The files come first, so that the summary and the gates count the decisions that they held.
  progress.stage("Writing");
  const std::vector<WrittenReport> files =
      write_reports({run.outputs.begin(), run.outputs.end()}, done->report, &done->model, run.write, progress);
  progress.clear();
  print_summary(done->report, arguments.rows);
  const int written = print_written(files);
  return written != exit_done ? written : apply_gates(done->report, arguments.gates);
}

}  // namespace impinge::app
