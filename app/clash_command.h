#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "impinge/clash/review.h"
#include "run_options.h"

namespace CLI {
class App;
}

namespace impinge::app {

struct ClashArguments : RunOptions {
  std::vector<std::string> files;
  std::vector<std::string> against;
  std::optional<std::string> selector_a;
  std::optional<std::string> selector_b;
  std::optional<std::string> rules;
  std::optional<std::string> previous;
  std::optional<double> tolerance;
  std::optional<double> clearance;
  bool touch = false;
  bool no_exclusions = false;
  std::vector<ExcludedPair> excluded_types;
  std::vector<ExcludedPair> excluded_elements;
  std::vector<Gate> gates;
  std::size_t rows = 10;
};

int run_clash(const ClashArguments& arguments);

void add_clash_command(CLI::App& app, int& exit_status);

}  // namespace impinge::app
