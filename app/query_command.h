#pragma once

#include <string>

#include "flags.h"

namespace impinge::app {

void add_query_command(CLI::App& app, int& exit_status);

/// Reads standard input if `file` is "-". Returns the exit status.
int run_query(const std::string& file);

}  // namespace impinge::app
