#pragma once

#include <span>
#include <vector>

#include "clash/select/candidates.h"

namespace impinge::detail {

/// A pair to measure, in the order in which it will be.
struct AskedPair {
  CandidatePair pair;
  std::uint32_t question = 0;  ///< the first rule that asks the same of it
  std::size_t task = 0;        ///< the caller's own number for it
};

/// Reorders `asked` into sets of twins: the same two meshes in the same relative pose, to a nanometre, asked the same.
/// Each set is in the order of its elements' keys.
std::vector<std::span<const AskedPair>> gather_twins(const Model& model, std::vector<AskedPair>& asked);

}  // namespace impinge::detail
