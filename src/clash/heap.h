#pragma once

#include "clash/judge/pair_judge.h"
#include "clash/select/candidates.h"
#include "clash/select/exclusions.h"

namespace impinge::detail {

/// Refuses a model in which hundreds of elements all clash with each other, as after an export that lost their
/// placements, since the results would grow as the square of their number. It judges only a sample of pairs.
Result<> refuse_a_heap(const std::vector<SelectedRule>& rules, const std::vector<Aabb>& boxes, const Excluder& excluder,
                       const PairJudge& judge);

}  // namespace impinge::detail
