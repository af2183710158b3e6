// The broad phase: fattened boxes in a dynamic BVH, where only the bodies that left theirs, the move set, look for
// pairs (Catto, "Dynamic Bounding Volume Hierarchies", GDC 2019). Threads only gather; records are closed and opened
// afterwards in sorted order, so neither the threads nor the shape of the trees can affect a result.

#include <algorithm>
#include <bit>
#include <numeric>

#include "world/bookkeeping.h"
#include "world/buffers/grow_to.h"

namespace impinge::detail {
namespace {

// Roughly how much work a thread takes at a time.
constexpr std::size_t movers_per_task = 128;
constexpr std::size_t records_per_task = 2048;
constexpr std::size_t items_per_share = 1024;

// How many places ahead in a list its memory is asked for.
constexpr std::size_t pairs_ahead = 8;

class PairSearch {
 public:
  explicit PairSearch(WorldData& world) : world_(world), scratch_(world.scratch), movers_(world.scratch.bodies) {}

  void run(const Executor& executor) {
    const std::size_t in_tree = list_movers();
    most_moved_ = 2 * in_tree > world_.moving_bodies.tree().size();
    mend_tree(world_.moving_bodies.tree(), most_moved_);
    mend_tree(world_.fixed_bodies.tree(), false);
    list_pairs_of(world_, world_.move_set, scratch_.movers_pairs);
    scratch_.known_partners.gather(world_.pairs, world_.move_set, scratch_.movers_pairs);
    do {
      scratch_.new_pairs.reset(world_.body_slots());
      scratch_.parted_records.reset(world_.body_slots());
      review_old_pairs(executor);
      find_new_pairs(executor);
    } while (scratch_.new_pairs.overflowed() || scratch_.parted_records.overflowed());
  }

 private:
  // Those in the moving tree come in its order, so that neighbours walk much the same nodes. Returns their count.
  std::size_t list_movers() {
    const MovingTree& tree = world_.moving_bodies.tree();
    IndexSet& slots = scratch_.marked_slots;
    slots.grow(4 * world_.proxies.capacity() + 4);
    movers_.clear();
    movers_.reserve(world_.proxies.capacity());
    world_.move_set.for_each(
        [&](std::uint32_t body) { tree.contains(body) ? slots.insert(tree.slot_of(body)) : movers_.push_back(body); });
    const std::size_t in_tree = slots.size();
    slots.for_each([&](TreeSlot slot) { movers_.push_back(tree.item_at(slot)); });
    slots.clear();
    return in_tree;
  }

  void mend_tree(MovingTree& tree, bool refit) {
    if (tree.is_worn()) return tree.rebuild([&](std::uint32_t body) { return world_.proxies[body].fat_box; });
    if (refit) return tree.refit();
    for (const std::uint32_t body : movers_) {
      if (tree.contains(body)) tree.tighten(body);
    }
  }

  void review_old_pairs(const Executor& executor) {
    const std::span<const BodyPair> pairs = scratch_.movers_pairs;
    for_each_range(executor, pairs.size(), records_per_task, [&](std::size_t first, std::size_t end) {
      SharedList<std::uint32_t>::Writer parted(scratch_.parted_records);
      for (std::size_t i = first; i < end; ++i) {
        const BodyPair& coming = pairs[std::min(i + 2 * pairs_ahead, end - 1)];
        prefetch(world_.proxies[coming.a]);
        prefetch(world_.proxies[coming.b]);
        if (!belong_together(pairs[i].a, pairs[i].b)) parted.push(pairs[i].record);
      }
    });
  }

  // Takes bodies that a tree has found close to a mover, and passes on the pairs that are new. It holds a few back, to
  // give their proxies time to arrive.
  class Proposals {
   public:
    explicit Proposals(const PairSearch& search) : search_(search), found_(search.scratch_.new_pairs) {}
    Proposals(const Proposals&) = delete;
    Proposals& operator=(const Proposals&) = delete;
    ~Proposals() { decide(); }

    void add(std::uint32_t mover, std::uint32_t other) {
      const WorldData& world = search_.world_;
      if (search_.scratch_.known_partners.has(world.pairs, mover, other)) return;
      prefetch(world.proxies[mover]);
      prefetch(world.proxies[other]);
      waiting_[count_++] = {mover, other};
      if (count_ == waiting_.size()) decide();
    }

   private:
    void decide() {
      for (auto [a, b] : std::span(waiting_).first(std::exchange(count_, 0))) {
        if (!search_.belong_together(a, b)) continue;
        if (!leads_pair(search_.world_, a, b)) std::swap(a, b);
        found_.push(std::uint64_t{b} << 32 | a);
      }
    }

    const PairSearch& search_;
    SharedList<std::uint64_t>::Writer found_;
    std::array<std::array<std::uint32_t, 2>, 32> waiting_{};
    std::size_t count_ = 0;
  };

  void find_new_pairs(const Executor& executor) {
    for_each_range(executor, movers_.size(), movers_per_task, [&](std::size_t first, std::size_t end) {
      Proposals proposals(*this);
      for (std::size_t i = first; i < end; i += box_group_size) {
        look_around(std::span(movers_).subspan(i, std::min(box_group_size, end - i)), proposals);
      }
    });
    if (!most_moved_) return;

    const MovingTree& tree = world_.moving_bodies.tree();
    const std::size_t shares = tree.size() / items_per_share + 1;
    executor.for_each(shares, [&](std::size_t share) {
      Proposals proposals(*this);
      tree.for_each_self_pair(share, shares, [&](std::uint32_t a, std::uint32_t b) {
        if (!world_.move_set.contains(a)) std::swap(a, b);
        if (world_.move_set.contains(a)) proposals.add(a, b);
        return true;
      });
    });
  }

  void look_around(std::span<const std::uint32_t> group, Proposals& proposals) const {
    for (const std::uint32_t body : group) {
      prefetch(world_.proxies[body]);
      scratch_.known_partners.prefetch_for(body);
    }
    const auto meet = [&](std::uint32_t body, std::uint32_t other) {
      // Of two bodies in the move set, the lower index sees to their pair.
      if (body < other || !world_.move_set.contains(other)) proposals.add(body, other);
    };
    const auto search = [&](const BodyIndex& index, auto takes_part) {
      std::array<std::uint32_t, box_group_size> bodies;
      std::array<Aabb, box_group_size> boxes;
      std::size_t count = 0;
      for (const std::uint32_t body : group) {
        if (!takes_part(body)) continue;
        bodies[count] = body;
        boxes[count++] = world_.proxies[body].fat_box;
      }
      index.for_each_overlap_of(std::span(boxes).first(count),
                                [&](std::uint32_t place, std::uint32_t other) { meet(bodies[place], other); });
    };
    const BodyIndex& moving = world_.moving_bodies;
    const auto is_in_self_walk = [&](std::uint32_t body) { return most_moved_ && moving.tree().contains(body); };
    search(world_.fixed_bodies, [&](std::uint32_t body) { return !world_.proxies[body].fixed; });
    search(moving, [&](std::uint32_t body) { return !is_in_self_walk(body); });
    for (const std::uint32_t other : moving.unbounded()) {
      for (const std::uint32_t body : group) {
        if (is_in_self_walk(body)) meet(body, other);
      }
    }
  }

  bool belong_together(std::uint32_t a, std::uint32_t b) const {
    return overlaps(world_.proxies[a].fat_box, world_.proxies[b].fat_box) && rules_allow(world_, a, b);
  }

  WorldData& world_;
  WorldScratch& scratch_;
  std::vector<std::uint32_t>& movers_;
  bool most_moved_ = false;
};

void close_parted_pairs(WorldData& world) {
  IndexSet& parted = world.scratch.marked_records;
  for (const std::uint32_t record : world.scratch.parted_records.items()) parted.insert(record);
  for (std::size_t i = 0; world.pair_filter && i < world.scratch.movers_pairs.size(); ++i) {
    const auto [a, b, record] = world.scratch.movers_pairs[i];
    if (!parted.contains(record) && !may_collide(world, a, b)) parted.insert(record);
  }
  std::vector<std::uint32_t>& records = world.scratch.records;
  parted.list_into(records);
  parted.clear();
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (i + 2 * pairs_ahead < records.size()) {
      world.pairs.prefetch_to_remove(records[i + 2 * pairs_ahead], records[i + pairs_ahead]);
      prefetch(world.pair_contacts[records[i + 2 * pairs_ahead]]);
    }
    close_pair(world, records[i]);
  }
}

// Bucket sort: deals the keys into about as many buckets, by B, which leaves next to nothing to compare.
std::span<const std::uint64_t> sorted_new_pairs(WorldScratch& scratch) {
  const std::span<const std::uint64_t> keys = scratch.new_pairs.items();
  grow_to(scratch.sorted_pairs, scratch.new_pairs.room());
  grow_to(scratch.bucket_places, scratch.new_pairs.room());
  if (keys.empty()) return {};
  const std::uint64_t least = std::ranges::min(keys), most = std::ranges::max(keys);
  const int shift = static_cast<int>(std::bit_width((most - least) / keys.size()));
  const auto bucket_of = [&](std::uint64_t key) { return (key - least) >> shift; };

  const std::span<std::uint32_t> places(scratch.bucket_places.data(), bucket_of(most) + 1);
  std::fill(places.begin(), places.end(), 0);
  for (const std::uint64_t key : keys) ++places[bucket_of(key)];
  std::exclusive_scan(places.begin(), places.end(), places.begin(), std::uint32_t{0});
  std::uint64_t* sorted = scratch.sorted_pairs.data();
  for (const std::uint64_t key : keys) sorted[places[bucket_of(key)]++] = key;
  std::uint32_t first = 0;
  for (const std::uint32_t end : places) {
    if (end - first > 1) std::sort(sorted + first, sorted + end);
    first = end;
  }
  return {sorted, keys.size()};
}

void open_found_pairs(WorldData& world) {
  const std::span<const std::uint64_t> found = sorted_new_pairs(world.scratch);
  const auto bodies_at = [&](std::size_t i) {
    const std::uint64_t key = found[std::min(i, found.size() - 1)];
    return std::array{static_cast<std::uint32_t>(key), static_cast<std::uint32_t>(key >> 32)};
  };
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (std::size_t side = 0; side < 2; ++side) {
      world.pairs.prefetch_to_add(bodies_at(i + 2 * pairs_ahead)[side], bodies_at(i + pairs_ahead)[side]);
    }
    const auto [a, b] = bodies_at(i);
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

}  // namespace impinge::detail
