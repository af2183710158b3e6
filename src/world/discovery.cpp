// Finding the pairs of the move set. Threads only gather; records are closed and opened afterwards in sorted order, so
// neither the threads nor the shape of the trees can affect a result.

#include <algorithm>

#include "world/bookkeeping.h"

namespace impinge {
namespace {

// Roughly how much work a thread takes at a time.
constexpr std::size_t movers_per_task = 128;
constexpr std::size_t records_per_task = 4096;
constexpr std::size_t items_per_share = 1024;

class PairSearch {
 public:
  explicit PairSearch(WorldData& world) : world_(world), scratch_(world.scratch), movers_(world.scratch.bodies) {}

  void run(const Executor& executor) {
    world_.move_set.list_into(movers_);
    const MovingTree& tree = world_.moving_bodies.tree();
    const auto in_tree =
        std::count_if(movers_.begin(), movers_.end(), [&](std::uint32_t body) { return tree.contains(body); });
    most_moved_ = 2 * static_cast<std::size_t>(in_tree) > tree.size();
    mend_tree(world_.moving_bodies.tree(), most_moved_);
    mend_tree(world_.fixed_bodies.tree(), false);
    do {
      scratch_.new_pairs.reset(world_.bodies.size());
      scratch_.parted_records.reset(world_.bodies.size());
      gather(executor);
    } while (scratch_.new_pairs.overflowed() || scratch_.parted_records.overflowed());
  }

 private:
  void mend_tree(MovingTree& tree, bool refit) {
    if (tree.is_worn()) return tree.rebuild([&](std::uint32_t body) { return world_.proxies[body].fat_box; });
    if (refit) return tree.refit();
    for (const std::uint32_t body : movers_) {
      if (tree.contains(body)) tree.tighten(body);
    }
  }

  void gather(const Executor& executor) {
    for_each_range(executor, movers_.size(), movers_per_task, [&](std::size_t first, std::size_t end) {
      for (std::size_t i = first; i < end; ++i) look_around(movers_[i]);
    });
    if (!most_moved_) return;

    for_each_range(executor, world_.pairs.slot_count(), records_per_task, [&](std::size_t first, std::size_t end) {
      for (auto record = static_cast<std::uint32_t>(first); record < end; ++record) {
        const PairRecord& pair = world_.pairs[record];
        if (pair.is_live()) review(record, pair.bodies[0], pair.bodies[1]);
      }
    });
    const MovingTree& tree = world_.moving_bodies.tree();
    const std::size_t shares = tree.size() / items_per_share + 1;
    executor.for_each(shares, [&](std::size_t share) {
      tree.for_each_self_pair(share, shares, [&](std::uint32_t a, std::uint32_t b) {
        if (world_.move_set.contains(a) || world_.move_set.contains(b)) propose(a, b);
        return true;
      });
    });
  }

  // Of two bodies in the move set, the lower index sees to their pair.
  bool is_in_charge(std::uint32_t body, std::uint32_t other) const {
    return body < other || !world_.move_set.contains(other);
  }

  void look_around(std::uint32_t body) {
    if (!most_moved_) {
      world_.pairs.for_each_of(body, [&](std::uint32_t record, std::uint32_t other) {
        if (is_in_charge(body, other)) review(record, body, other);
      });
    }
    const auto meet = [&](std::uint32_t other) {
      if (is_in_charge(body, other)) propose(body, other);
      return true;
    };
    const BodyProxy& proxy = world_.proxies[body];
    if (!proxy.fixed) world_.fixed_bodies.for_each_overlap(proxy.fat_box, meet);
    if (most_moved_ && world_.moving_bodies.tree().contains(body)) {
      for (const std::uint32_t other : world_.moving_bodies.unbounded()) meet(other);
    } else {
      world_.moving_bodies.for_each_overlap(proxy.fat_box, meet);
    }
  }

  bool belong_together(std::uint32_t a, std::uint32_t b) const {
    return overlaps(world_.proxies[a].fat_box, world_.proxies[b].fat_box) && rules_allow(world_, a, b);
  }

  void review(std::uint32_t record, std::uint32_t a, std::uint32_t b) {
    if (!belong_together(a, b)) scratch_.parted_records.push(record);
  }

  void propose(std::uint32_t a, std::uint32_t b) {
    if (world_.pairs.find(a, b) != no_record || !belong_together(a, b)) return;
    if (!leads_pair(world_, a, b)) std::swap(a, b);
    scratch_.new_pairs.push(std::uint64_t{b} << 32 | a);
  }

  WorldData& world_;
  WorldScratch& scratch_;
  std::vector<std::uint32_t>& movers_;
  bool most_moved_ = false;
};

void close_parted_pairs(WorldData& world) {
  IndexSet& parted = world.scratch.marked_records;
  for (const std::uint32_t record : world.scratch.parted_records.items()) parted.insert(record);
  if (world.pair_filter) {
    world.move_set.for_each([&](std::uint32_t body) {
      world.pairs.for_each_of(body, [&](std::uint32_t record, std::uint32_t other) {
        if (!parted.contains(record) && !may_collide(world, body, other)) parted.insert(record);
      });
    });
  }
  parted.for_each([&](std::uint32_t record) { close_pair(world, record); });
  parted.clear();
}

void open_found_pairs(WorldData& world) {
  const std::span<std::uint64_t> found = world.scratch.new_pairs.items();
  std::sort(found.begin(), found.end());
  for (const std::uint64_t key : found) {
    const auto a = static_cast<std::uint32_t>(key);
    const auto b = static_cast<std::uint32_t>(key >> 32);
    if (!world.pair_filter || may_collide(world, a, b)) open_pair(world, a, b);
  }
}

}  // namespace

void discover_pairs(WorldData& world, const Executor& executor) {
  if (world.move_set.empty()) return;
  PairSearch(world).run(executor);
  close_parted_pairs(world);
  open_found_pairs(world);
  world.move_set.clear();
}

}  // namespace impinge
