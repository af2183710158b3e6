#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "impinge/base/executor.h"
#include "impinge/base/result.h"
#include "impinge/clash/report.h"
#include "impinge/clash/rule.h"
#include "impinge/model/model.h"

namespace impinge {

/// Narrows every rule to the pairs with one element in `a` and the other in `b`, which are then those of the clash.
struct Scope {
  Selection a;  ///< the first side
  Selection b;  ///< the second
};

/// What `check` looks for.
struct CheckOptions {
  std::vector<Rule> rules = {Rule{}};  ///< each needs a name of its own
  std::optional<Scope> scope;          ///< narrows every rule
  Exclusions exclusions;               ///< what is counted but not listed
  const Report* previous = nullptr;    ///< an earlier report, whose decisions and groups carry over
  std::uint64_t budget = 0;            ///< work allowed for one pair's depth; 0 is the default, some seconds
  std::string previous_name;           ///< what a warning calls the earlier report, such as its file's name
};

/// Checks `model` against every rule. The report is the same for any executor. Fails on a rule that makes no sense,
/// such as a selector with a misspelt class.
Result<Report> check(const Model& model, const CheckOptions& options = {}, const Executor& executor = {});

}  // namespace impinge
