#pragma once

#include <vector>

#include "clash/judge/pair_judge.h"
#include "clash/openings/host.h"

namespace impinge::detail {

/// Services that go through a host in one place. It is in the host's frame.
struct ServicePassage {
  std::vector<std::size_t> services;
  HoleFrame frame;
  Hole hole;                   ///< what they need
  std::vector<Hole> outlines;  ///< of each by itself, with its insulation and no margin
  bool has_hole = false;       ///< the host's own shape leaves some of their way free
};

/// Where `services` go right through the host. Holes that would come within 50 mm of each other are one.
std::vector<ServicePassage> passages_through(HostBody& host, const PairJudge& judge,
                                             const std::vector<std::size_t>& services, double margin);

/// Those of `services` that go into what is left of the host and out again, in a place that none of `passages` has.
std::vector<std::size_t> passing_elsewhere(const HostBody& host, const PairJudge& judge,
                                           const std::vector<std::size_t>& services,
                                           const std::vector<ServicePassage>& passages);

}  // namespace impinge::detail
