#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "flags.h"
#include "impinge/clash/review.h"
#include "impinge/report/request.h"
#include "run_options.h"

namespace impinge::app {

struct ClashArguments : RunOptions {
  CheckRequest request;
  std::vector<std::string> files;
  std::vector<std::string> against;
  std::optional<std::string> previous;
  std::vector<Gate> gates;
  std::size_t rows = 10;
};

int run_clash(const ClashArguments& arguments);

void add_clash_command(CLI::App& app, int& exit_status);

}  // namespace impinge::app
