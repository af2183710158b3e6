#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/disjoint_sets.h"
#include "dynamics/pull.h"

namespace impinge::detail {

/// Which way is up for each island, and how hard its bodies are pressed together. It holds only buffers.
class IslandPulls {
 public:
  struct Pull {
    Vec3 up;  ///< against the sum of its bodies' weights and forces: a unit vector, or zero
    // Of their `pull_strength`.
    double strongest = 0;
    double mean = 0;  ///< by mass
  };

  /// Each of `islands` is named by its lowest member, and `awake` rises.
  void find(const WorldData& world, std::span<const std::uint32_t> awake, DisjointSets& islands, const Vec3& gravity);

  const Pull& operator[](std::uint32_t island) const { return are_alike_ ? of_gravity_ : sums_[island].pull; }

 private:
  struct Sum {
    Pull pull;
    double mass = 0;
    bool has_own = false;
  };

  bool are_alike_ = true;
  Pull of_gravity_;
  std::vector<Sum> sums_;  // by the body that names the island
};

}  // namespace impinge::detail
