#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "flags.h"
#include "run_options.h"

namespace impinge::app {

struct OpeningsArguments : RunOptions {
  std::vector<std::string> files;
  std::vector<std::string> against;
  std::optional<double> margin;
  std::size_t rows = 10;
};

void add_openings_command(CLI::App& app, int& exit_status);

/// Returns the exit status.
int run_openings(const OpeningsArguments& arguments);

}  // namespace impinge::app
