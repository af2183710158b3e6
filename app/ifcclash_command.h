#pragma once

#include <string>

#include "flags.h"
#include "run_options.h"

namespace impinge::app {

struct IfcClashArguments : RunOptions {
  std::string sets;
  bool exclusions = false;
};

int run_ifcclash(const IfcClashArguments& arguments);

void add_ifcclash_command(CLI::App& app, int& exit_status);

}  // namespace impinge::app
