#pragma once

#include <vector>

#include "clash/judge/pair_judge.h"
#include "clash/select/candidates.h"
#include "clash/select/exclusions.h"

namespace impinge::detail {

/// A pair that a rule lists, unless an exclusion hides it.
struct Finding {
  std::size_t rule = 0;
  CandidatePair pair;
  Measurement measurement;
  std::optional<Link> link;      ///< the relation that explains it
  bool is_in_provision = false;  ///< provisions for voids explain it
  Harm harm;
};

struct Findings {
  std::vector<Finding> listed;
  std::size_t skins = 0;  ///< pairs that were taken for tight fits, and that no rule lists
};

/// Judges the candidates of every rule, each pair once for rules that ask the same of it. A finding that `excluder`
/// hides may lack its figures.
Result<Findings> find_all(const std::vector<SelectedRule>& rules, const std::vector<Aabb>& boxes,
                          const Excluder& excluder, const PairJudge& judge, const Executor& executor);

}  // namespace impinge::detail
