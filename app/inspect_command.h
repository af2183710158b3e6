#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "flags.h"

namespace impinge::app {

struct InspectRequest {
  std::vector<std::string> files;
  std::vector<std::string> outputs;
  std::optional<double> mesh_unit;
  Alignment alignment = Alignment::automatic;
  std::size_t threads = 0;
  bool list = false;
};

void add_inspect_command(CLI::App& app, int& exit_status);

/// Returns the exit status.
int run_inspect(const InspectRequest& request);

}  // namespace impinge::app
