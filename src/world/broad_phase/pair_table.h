#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "impinge/base/result.h"
#include "spatial/prefetch.h"
#include "world/buffers/index_set.h"

namespace impinge::detail {

inline constexpr std::uint32_t no_record = 0xffffffff;

struct PairRecord {
  /// A and B. A free record has `no_record` for both.
  std::array<std::uint32_t, 2> bodies{no_record, no_record};
};

/// Pair records in a flat array with a free list, so that an index never moves, each linked into a list per body.
/// The order of a body's list is not saved, so no result may depend on it.
class PairTable {
 public:
  void grow(std::size_t body_count) { lists_.resize(body_count); }

  std::size_t body_count() const { return lists_.size(); }
  std::size_t size() const { return live_.size(); }
  const IndexSet& live_records() const { return live_; }
  std::size_t slot_count() const { return records_.size(); }
  const PairRecord& operator[](std::uint32_t record) const { return records_[record]; }
  std::uint32_t count_of(std::uint32_t body) const { return lists_[body].count; }

  /// Calls `visit(record, other_body)` for each pair of `body`. It must not change the table.
  template <typename Visit>
  void for_each_of(std::uint32_t body, Visit visit) const {
    for (End end = lists_[body].first; end != no_end; end = links_[end].next) visit(end / 2, body_at(end ^ 1));
  }

  /// Adds to `records` those that have a body in `bodies`.
  void mark_records_of(const IndexSet& bodies, IndexSet& records) const;

  /// The record of two bodies in either order, or `no_record`. It walks the shorter of their lists.
  std::uint32_t find(std::uint32_t a, std::uint32_t b) const;

  std::uint32_t add(std::uint32_t a, std::uint32_t b);
  void remove(std::uint32_t record);

  /// Prefetch for an `add`, or a `remove`, in two stages, as the first finds out where the second must look.
  void prefetch_to_add(std::uint32_t later_body, std::uint32_t sooner_body) const {
    prefetch(lists_[later_body]);
    prefetch_links(lists_[sooner_body].first);
  }
  void prefetch_to_remove(std::uint32_t later_record, std::uint32_t sooner_record) const;

  /// The free records, of which the last is reused first.
  std::vector<std::uint32_t> free_records() const;

  /// Makes an empty table give out these records next, from the back. They must be the numbers below their count.
  void plan_records(const std::vector<std::uint32_t>& order);

  /// What a snapshot keeps of a record.
  struct Slot {
    PairRecord record;
    std::uint32_t next_free = no_record;
  };
  Slot slot(std::uint32_t record) const { return {records_[record], links_[2 * record].next}; }
  std::uint32_t first_free() const { return first_free_; }

  /// A roll-back makes room, removes the records that differ, cuts the table to its old size, and puts them back.
  void make_room(std::size_t count);
  void cut_to(std::size_t count, std::uint32_t first_free);
  void put(std::uint32_t record, const Slot& slot);

  /// Checks the links, the counts and the free list.
  Result<> validate() const;

 private:
  /// One of a record's two bodies: `2 * record` for A, and one more for B.
  using End = std::uint32_t;
  static constexpr End no_end = 0xffffffff;

  /// An end's place in its body's list. At A of a free record, `next` is the next free record.
  struct Links {
    End next = no_end;
    End previous = no_end;
  };

  struct List {
    End first = no_end;
    std::uint32_t count = 0;
  };

  std::uint32_t body_at(End end) const { return records_[end / 2].bodies[end % 2]; }
  void set_free(std::uint32_t record);
  void link(std::uint32_t record, const PairRecord& bodies);

  void prefetch_links(End end) const {
    if (!links_.empty()) prefetch(links_[end == no_end ? 0 : end].next);
  }

  // Every update reads all the records, so the links are kept out of their way.
  std::vector<PairRecord> records_;
  std::vector<Links> links_;  // by end
  std::vector<List> lists_;   // by body index
  std::uint32_t first_free_ = no_record;
  IndexSet live_;
};

}  // namespace impinge::detail
