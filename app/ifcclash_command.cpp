#include "ifcclash_command.h"

#include "common.h"
#include "impinge/files/paths.h"
#include "impinge/report/ifcclash.h"
#include "impinge/report/write.h"
#include "summary.h"

namespace impinge::app {

int run_ifcclash(const IfcClashArguments& arguments) {
  const PipeSignalHeld held;
  Result<ClashSets> sets = read_clash_sets(arguments.sets);
  if (!sets) return fail(sets.error());
  // The output repeats the sets, so it may take their place.
  if (const Result<> usable = check_outputs(arguments, sets->models); !usable) return fail(usable.error());
  for (const std::string& warning : sets->warnings) warn(arguments.sets + ": " + warning);
  if (sets->rules.empty()) warn(arguments.sets + ": it holds no set, so nothing was checked");

  Progress progress(arguments.threads);
  CheckOptions options{{}, std::nullopt, arguments.exclusions ? Exclusions{} : Exclusions::none()};
  const auto load = [&] {
    Result<Model> model = load_clash_sets(*sets, {arguments.mesh_unit.value_or(1), arguments.alignment}, progress);
    options.rules = sets->rules;
    return model;
  };
  FinishedRun nothing;
  const Result<FinishedRun*> finished = sets->rules.empty() ? &nothing : load_and_check(load, options, progress);
  if (!finished) return fail(finished.error());
  FinishedRun* done = *finished;
  const Result<std::string> json = to_ifcclash_json(*sets, done->report);
  if (!json) return fail(json.error());
  if (arguments.outputs.empty()) {
    const std::size_t unchecked = done->report.unchecked.size();
    if (unchecked > 0) warn(counted(unchecked, "element") + " could not be built: see \"unchecked\" in the output");
    print(*json);
    return exit_done;
  }
  print_summary(done->report, 5);
  WriteOptions writing = arguments.write;
  writing.take_over = false;
  std::vector<WrittenReport> files;
  for (const std::string& path : arguments.outputs) {
    files.push_back(lower_extension(path) == ".json"
                        ? WrittenReport{path, write_output(path, *json)}
                        : write_reports({path}, done->report, &done->model, writing, progress).front());
  }
  progress.clear();
  return print_written(files);
}

}  // namespace impinge::app
