#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "flags.h"

namespace impinge::app {

struct SimulateRequest {
  std::string scene;
  std::uint64_t steps = 0;
  std::vector<std::string> outputs;
  std::size_t threads = 0;
  bool events = false;
};

void add_simulate_command(CLI::App& app, int& exit_status);

/// Returns the exit status.
int run_simulate(const SimulateRequest& request);

}  // namespace impinge::app
