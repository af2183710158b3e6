#pragma once

#include <optional>
#include <string>
#include <vector>

#include "impinge/clash/check.h"
#include "impinge/report/rule_file.h"

namespace impinge {

/// What a user asks of a check, as flags of the command or as keywords in Python. It wins over a rule file.
struct CheckRequest {
  std::optional<std::string> rules;  ///< a rule file's path, or "disciplines"
  std::optional<std::string> selector_a;
  std::optional<std::string> selector_b;
  std::optional<double> tolerance;
  std::optional<double> clearance;
  bool touch = false;
  bool no_exclusions = false;
  std::vector<ExcludedPair> excluded_types;
  std::vector<ExcludedPair> excluded_elements;
};

/// The rules and exclusions that the request names, with its changes made to them.
Result<RuleFile> rules_for(const CheckRequest& request);

/// Narrows those rules to the request's selectors, and to `files` against `against` if there are any of the latter.
CheckOptions options_for(const CheckRequest& request, const RuleFile& rules, const std::vector<std::string>& files,
                         const std::vector<std::string>& against);

}  // namespace impinge
