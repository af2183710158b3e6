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
#include "impinge/report/bcf.h"
#include "progress.h"

namespace impinge::app {

/// What `clash` and `ifcclash` both take.
struct RunOptions {
  std::vector<std::string> outputs;
  std::optional<double> mesh_unit;
  Alignment alignment = Alignment::automatic;
  BcfVersion bcf_version = BcfVersion::v2_1;
  std::size_t threads = 0;
};

/// Refuses, before the work starts, an output with an unknown extension, one that is a folder, and one of the `inputs`.
Result<> check_outputs(const std::vector<std::string>& outputs, const std::vector<std::filesystem::path>& inputs);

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
Result<const FinishedRun*> load_and_check(FunctionRef<Result<Model>()> load, const CheckOptions& options,
                                          Progress& progress);

/// Tries every output, so that one failure loses no other. `write` stores one. Returns the exit status.
int write_outputs(const std::vector<std::string>& outputs, Progress& progress,
                  FunctionRef<Result<>(const std::string& path)> write);

}  // namespace impinge::app
