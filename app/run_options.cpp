#include "run_options.h"

#include "common.h"
#include "impinge/report/narrow.h"

namespace impinge::app {

Result<> check_outputs(const RunOptions& run, const std::vector<std::filesystem::path>& inputs) {
  if (const Result<Report> part = narrowed({}, run.write.only); !part) return Error{"--only: " + part.error().message};
  for (const std::string& output : run.outputs) {
    if (const Result<> usable = check_report_path(output, inputs); !usable) return usable.error();
  }
  return {};
}

PipeSignalHeld::PipeSignalHeld() {
  sigset_t pipe_signal;
  sigemptyset(&pipe_signal);
  sigaddset(&pipe_signal, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &pipe_signal, &before_);
}

PipeSignalHeld::~PipeSignalHeld() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

Result<FinishedRun*> load_and_check(FunctionRef<Result<Model>()> load, const CheckOptions& options,
                                    Progress& progress) {
  progress.stage("Reading");
  Result<Model> model = load();
  if (model) progress.stage("Checking");
  Result<Report> report = model ? check(*model, options, progress) : model.error();
  progress.clear();
  if (!report) return report.error();
  for (const std::string& warning : report->warnings) warn(warning);
  [[maybe_unused]] static const FinishedRun* volatile kept = nullptr;  // so that a leak checker can see it
  auto* finished = new FinishedRun{*std::move(model), *std::move(report)};
  kept = finished;
  return finished;
}

int print_written(const std::vector<WrittenReport>& files) {
  int status = exit_done;
  if (!files.empty()) print("\n");
  for (const WrittenReport& file : files) {
    if (!file.outcome) {
      status = fail(file.outcome.error());
      continue;
    }
    std::string line = "Wrote " + printable(file.path.string());
    if (file.decisions > 0) line += ", and kept " + counted(file.decisions, "decision") + " that it held";
    if (file.archived > 0) line += " (" + with_thousands(file.archived) + " in the archive)";
    if (file.topics > 0) line += ", and kept " + counted(file.topics, "other topic");
    print(line + '\n');
  }
  return status;
}

}  // namespace impinge::app
