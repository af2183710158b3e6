#pragma once

#include <csignal>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "impinge/base/result.h"
#include "impinge/clash/check.h"
#include "impinge/load/load.h"
#include "impinge/report/write.h"
#include "progress.h"

namespace impinge::app {

/// What `clash` and `ifcclash` both take.
struct RunOptions {
  std::vector<std::string> outputs;
  std::optional<double> mesh_unit;
  Alignment alignment = Alignment::automatic;
  WriteOptions write;
  std::size_t threads = 0;
};

/// Refuses, before the work starts, an output that cannot be written or is one of the `inputs`, and a wrong filter.
Result<> check_outputs(const RunOptions& run, const std::vector<std::filesystem::path>& inputs);

/// While it lives, a reader that closes the pipe, as `head` does, cannot end the program before its files are written.
class PipeSignalHeld {
 public:
  PipeSignalHeld();
  PipeSignalHeld(const PipeSignalHeld&) = delete;
  PipeSignalHeld& operator=(const PipeSignalHeld&) = delete;
  ~PipeSignalHeld();

 private:
  sigset_t before_{};
};

struct FinishedRun {
  Model model;
  Report report;
};

/// Reads the models, checks them and prints the warnings. The result lives until the program ends: freeing a large
/// model piece by piece would only make the user wait.
Result<FinishedRun*> load_and_check(FunctionRef<Result<Model>()> load, const CheckOptions& options, Progress& progress);

/// Says how each file fared, and returns the exit status.
int print_written(const std::vector<WrittenReport>& files);

}  // namespace impinge::app
