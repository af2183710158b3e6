#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "flags.h"
#include "impinge/clash/review.h"

namespace impinge::app {

struct ReviewArguments {
  std::string report;
  std::vector<std::string> ids;
  bool all = false;
  DecisionChange change;
  std::optional<Regrouping> regrouping;
  std::vector<std::string> merged;
  bool drop_not_retested = false;
  std::vector<std::string> outputs;
  std::vector<std::string> only;
  std::size_t rows = 50;
};

int run_review(const ReviewArguments& arguments);

void add_review_command(CLI::App& app, int& exit_status);

}  // namespace impinge::app
