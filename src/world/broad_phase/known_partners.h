#pragma once

#include <span>
#include <vector>

#include "impinge/world/contacts.h"
#include "world/broad_phase/pair_table.h"
#include "world/buffers/index_set.h"

namespace impinge::detail {

/// The partners of each body in the move set, copied side by side. Most neighbours that a mover meets are old ones, and
/// walking a list for each would miss the cache at every link.
class KnownPartners {
 public:
  /// `pairs` is every pair with a body in `movers`.
  void gather(const PairTable& table, const IndexSet& movers, std::span<const BodyPair> pairs);

  bool has(const PairTable& table, std::uint32_t mover, std::uint32_t other) const {
    if (starts_[mover] == not_copied) return table.find(mover, other) != no_record;
    const std::uint32_t* partner = &partners_[starts_[mover]];
    while (*partner != other && *partner != BodyId::none) ++partner;
    return *partner == other;
  }

  void prefetch_for(std::uint32_t mover) const {
    if (starts_[mover] != not_copied) prefetch(partners_[starts_[mover]]);
  }

 private:
  static constexpr std::uint32_t not_copied = 0xffffffff;

  std::vector<std::uint32_t> starts_;    // by body index
  std::vector<std::uint32_t> partners_;  // each mover's end with `BodyId::none`
};

}  // namespace impinge::detail
