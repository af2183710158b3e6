#pragma once

#include <cstdint>
#include <vector>

#include "clash/select/selection.h"
#include "impinge/base/aabb.h"

namespace impinge::detail {

/// A rule with the elements that it selects.
struct SelectedRule : MaskPair {
  const Rule* rule = nullptr;
  const MaskPair* scope = nullptr;  ///< if set, it must hold a pair too, and says which is `a`

  bool covers(std::size_t first, std::size_t second) const {
    return holds_either_way(first, second) && (scope == nullptr || scope->holds_either_way(first, second));
  }

  /// The widest gap that it lists, in metres.
  double reach() const;
};

struct CandidatePair {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
};

/// The world box of each element that `wanted` marks, widened by its precision floor. The others' boxes are empty.
std::vector<Aabb> element_boxes(const Model& model, const ElementMask& wanted, const Executor& executor);

/// Each pair of the rule whose boxes are within its reach, once. If both orders fit, `a` is the earlier element.
std::vector<CandidatePair> candidate_pairs(const SelectedRule& rule, const std::vector<Aabb>& boxes,
                                           const Executor& executor);

}  // namespace impinge::detail
