#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "impinge/base/result.h"
#include "world/prefetch.h"

namespace impinge {

inline constexpr std::uint32_t no_record = 0xffffffff;

/// A pair of bodies, and its place in the list of each.
struct PairRecord {
  /// A and B. A free record has `no_record` for both, and the next free one in `next[0]`.
  std::array<std::uint32_t, 2> bodies{no_record, no_record};
  std::array<std::uint32_t, 2> next{no_record, no_record};
  std::array<std::uint32_t, 2> previous{no_record, no_record};

  bool is_live() const { return bodies[0] != no_record; }
  std::size_t side_of(std::uint32_t body) const { return bodies[1] == body ? 1 : 0; }
};

/// Pair records in a flat array with a free list, so that an index never moves, each linked into a list per body.
/// The order of a body's list is not saved, so no result may depend on it.
class PairTable {
 public:
  void grow(std::size_t body_count) { lists_.resize(body_count); }

  std::size_t body_count() const { return lists_.size(); }
  std::size_t size() const { return live_; }
  std::size_t slot_count() const { return records_.size(); }
  const PairRecord& operator[](std::uint32_t record) const { return records_[record]; }
  std::uint32_t count_of(std::uint32_t body) const { return lists_[body].count; }

  /// Calls `visit(record, other_body)` for each pair of `body`. It must not change the table.
  template <typename Visit>
  void for_each_of(std::uint32_t body, Visit visit) const {
    for (std::uint32_t record = lists_[body].first; record != no_record;) {
      const PairRecord& pair = records_[record];
      const std::size_t side = pair.side_of(body);
      visit(record, pair.bodies[1 - side]);
      record = pair.next[side];
    }
  }

  /// The record of two bodies in either order, or `no_record`. It walks the shorter of their lists.
  std::uint32_t find(std::uint32_t a, std::uint32_t b) const;

  /// Prefetches what a change to a body's list will write.
  void prefetch_list(std::uint32_t body) const { prefetch(lists_[body]); }
  void prefetch_first_of(std::uint32_t body) const { prefetch_record(lists_[body].first); }
  void prefetch_record(std::uint32_t record) const {
    if (record != no_record) prefetch(records_[record]);
  }

  std::uint32_t add(std::uint32_t a, std::uint32_t b);
  void remove(std::uint32_t record);

  /// The free records, of which the last is reused first.
  std::vector<std::uint32_t> free_records() const;

  /// Makes an empty table give out these records next, from the back. They must be the numbers below their count.
  void plan_records(const std::vector<std::uint32_t>& order);

  /// Checks the links, the counts and the free list.
  Result<> validate() const;

 private:
  struct List {
    std::uint32_t first = no_record;
    std::uint32_t count = 0;
  };

  std::vector<PairRecord> records_;
  std::vector<List> lists_;
  std::uint32_t first_free_ = no_record;
  std::size_t live_ = 0;
};

}  // namespace impinge
