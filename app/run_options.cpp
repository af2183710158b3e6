#include "run_options.h"

#include "common.h"
#include "files/files.h"
#include "impinge/report/write.h"
#include "rules/model_paths.h"

namespace impinge::app {

Result<> check_outputs(const std::vector<std::string>& outputs, const std::vector<std::filesystem::path>& inputs) {
  for (const std::string& output : outputs) {
    if (const Result<ReportFormat> format = report_format(output); !format) return format.error();
    std::error_code ignored;
    if (std::filesystem::is_directory(output, ignored)) return in_file(output, {"it is a folder", ErrorCode::io});
    for (const std::filesystem::path& input : inputs) {
      if (is_same_file(input, output)) return in_file(output, {"it is an input, which the output would replace"});
    }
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

Result<const FinishedRun*> load_and_check(FunctionRef<Result<Model>()> load, const CheckOptions& options,
                                          Progress& progress) {
  progress.stage("Reading");
  Result<Model> model = load();
  if (model) progress.stage("Checking");
  Result<Report> report = model ? check(*model, options, progress) : model.error();
  progress.clear();
  if (!report) return report.error();
  for (const std::string& warning : report->warnings) warn(warning);
  [[maybe_unused]] static const FinishedRun* volatile kept = nullptr;  // so that a leak checker can see it
  const auto* finished = new FinishedRun{*std::move(model), *std::move(report)};
  kept = finished;
  return finished;
}

int write_outputs(const std::vector<std::string>& outputs, Progress& progress,
                  FunctionRef<Result<>(const std::string& path)> write) {
  int status = exit_done;
  if (!outputs.empty()) print("\n");
  for (const std::string& path : outputs) {
    std::fflush(stdout);
    progress.stage("Writing " + path);
    const Result<> written = write(path);
    progress.clear();
    if (written) {
      print("Wrote " + printable(path) + '\n');
    } else {
      status = fail(written.error());
    }
  }
  return status;
}

}  // namespace impinge::app
