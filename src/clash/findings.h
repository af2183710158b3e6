#pragma once

#include <vector>

#include "clash/select/candidates.h"
#include "impinge/clash/measurement.h"

namespace impinge {

/// A pair that a rule lists, unless an exclusion hides it.
struct Finding {
  std::size_t rule = 0;
  CandidatePair pair;
  Measurement measurement;
};

/// Measures the candidates of every rule, each pair once for rules that ask the same of it.
Result<std::vector<Finding>> find_all(const Model& model, const std::vector<SelectedRule>& rules,
                                      const std::vector<Aabb>& boxes, std::uint64_t budget, const Executor& executor);

}  // namespace impinge
