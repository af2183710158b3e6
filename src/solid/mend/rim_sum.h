#pragma once

#include <cstdlib>
#include <map>
#include <utility>
#include <vector>

#include "solid/mend/caps.h"
#include "solid/mend/patches.h"

namespace impinge::detail {

/// The rims of some patches, added up: on a closed surface every edge is run along as often one way as the other.
class RimSum {
 public:
  struct Tally {
    int net = 0;
    int uses = 0;
  };

  void add(const Patch& patch, int times) {
    for (const EdgeUse& use : patch.rim) {
      Tally& tally = tallies_[{use.low, use.high}];
      tally.net += use.ascending ? times : -times;
      tally.uses += times;
    }
  }

  /// The imbalance on the edges that the patch shares with others, if `times` more of it were added.
  int imbalance_with(const Patch& patch, int times) {
    shift(patch, times);
    int imbalance = 0;
    for (const EdgeUse& use : patch.rim) {
      const Tally& tally = tallies_[{use.low, use.high}];
      if (tally.uses > 2) imbalance += std::abs(tally.net);
    }
    shift(patch, -times);
    return imbalance;
  }

  void shift(const Patch& patch, int times) {
    for (const EdgeUse& use : patch.rim) tallies_[{use.low, use.high}].net += use.ascending ? times : -times;
  }

  std::vector<OpenEdge> open_edges() const {
    std::vector<OpenEdge> open;
    for (const auto& [ends, tally] : tallies_) {
      const OpenEdge edge = tally.net > 0 ? OpenEdge{ends.first, ends.second} : OpenEdge{ends.second, ends.first};
      open.insert(open.end(), static_cast<std::size_t>(std::abs(tally.net)), edge);
    }
    return open;
  }

 private:
  std::map<std::pair<std::uint32_t, std::uint32_t>, Tally> tallies_;
};

}  // namespace impinge::detail
