// Testing the emitted pairs. Each task touches only its own pair's records and patches; freeing patches and raising
// events follow serially, the events in the order of the records.

#include "impinge/query/ray.h"
#include "world/bookkeeping.h"
#include "world/patch_tracking.h"

namespace impinge {
namespace {

constexpr std::size_t pairs_per_task = 128;

// How many pairs ahead the second stage of prefetching looks. The first looks twice as far.
constexpr std::size_t tests_ahead = 5;

// A point that has lost its identity is still the same if it moved by less than this share of the smaller radius.
constexpr double same_point_reach = 0.1;

// The chain that one test finds. Its first patch is held here, so that the usual pair needs no new place in the store.
class FoundChain {
 public:
  explicit FoundChain(ContactStore& store) : store_(store) {}

  void start() {
    count_ = 0;
    rest_ = last_ = no_patch;
    out_of_room_ = false;
  }

  ContactPatch& append() {
    if (count_++ == 0) return first_;
    const std::uint32_t patch = store_.claim();
    if (patch == no_patch) {
      out_of_room_ = true;
      return first_;
    }
    if (last_ == no_patch) rest_ = patch;
    if (last_ != no_patch) store_.set_next(last_, patch);
    last_ = patch;
    return store_[patch];
  }

  // Takes the place of the chain `head`, unless the store has run out of room.
  PairOutcome replace(std::uint32_t& head, double reach) {
    if (count_ == 0) return {std::exchange(head, no_patch)};
    const std::uint32_t place = head != no_patch || out_of_room_ ? head : store_.claim();
    if (out_of_room_ || place == no_patch) return {.released = rest_, .out_of_room = true};

    inherit_history(first_, rest_, store_, head, reach);
    const std::uint32_t old_rest = store_.next(place);
    store_[place] = first_;
    store_.set_next(place, rest_);
    head = place;
    return {old_rest};
  }

 private:
  ContactStore& store_;
  ContactPatch first_;
  std::size_t count_ = 0;
  std::uint32_t rest_ = no_patch;
  std::uint32_t last_ = no_patch;
  bool out_of_room_ = false;
};

// The furthest that a point within `radius` of B's centre has moved against A.
double drift_since(const PoseCache& cache, const PoseCache& now, double radius) {
  const Quat turn = inverse(cache.rotation) * now.rotation;
  return length(now.centre - cache.centre) + 2 * length({turn.x, turn.y, turn.z}) * radius;
}

class PairTester {
 public:
  explicit PairTester(WorldData& world) : world_(world), found_(world.patches), outcomes_(world.scratch.outcomes) {}

  std::size_t tested = 0;
  std::size_t reused = 0;

  void test(const BodyPair& pair) {
    PairContacts& contacts = world_.pair_contacts[pair.record];
    if (contacts.first_patch == no_patch && !overlaps(watched_box(world_, pair.a), watched_box(world_, pair.b))) return;
    const Body& a = world_.bodies[pair.a];
    const Body& b = world_.bodies[pair.b];
    const Pose b_in_a = relative(a.pose, b.pose);
    const PoseCache now{to_world(b_in_a, b.derived.centre), b_in_a.rotation};
    PoseCache& cache = world_.pose_caches[pair.record];
    PairOutcome outcome;
    if (contacts.cache_valid && drift_since(cache, now, b.derived.radius) < world_.settings.reuse_distance) {
      carry_along(contacts.first_patch, b_in_a);
    } else if (b.is_ray()) {
      // The slightest turn can take a ray off its target, so rays have no cache.
      outcome = test_ray(a, b, b_in_a, contacts);
    } else if (outcome = test_solids(a, b, b_in_a, contacts); !outcome.out_of_room) {
      // Written only here, so that slow drift adds up and expires it.
      cache = now;
      contacts.cache_valid = true;
    }
    const bool is_lone = contacts.first_patch != no_patch && world_.patches.next(contacts.first_patch) == no_patch;
    contacts.lone_points = is_lone ? static_cast<std::uint8_t>(world_.patches[contacts.first_patch].count) : 0;
    outcome.touching = chain_touches(world_.patches, contacts.first_patch);
    outcome.pair = pair;
    if (outcome.touching != contacts.touching || outcome.released != no_patch || outcome.out_of_room || b.is_ray()) {
      outcomes_.push(outcome);
    }
  }

  // Each pair is given as `later` first, since only the start of its patch tells how much more there is.
  void prefetch_for(const BodyPair& sooner, const BodyPair& later) const {
    for (const std::uint32_t body : {later.a, later.b}) {
      prefetch(world_.boxes[body]);
      prefetch(world_.bodies[body], sizeof(Pose));
    }
    prefetch(world_.bodies[later.b].derived.centre);
    world_.patches.prefetch_patch(world_.pair_contacts[later.record].first_patch, 1);
    const std::uint32_t patch = world_.pair_contacts[sooner.record].first_patch;
    if (patch != no_patch && world_.patches[patch].count > 1) world_.patches.prefetch_patch(patch, 4);
  }

 private:
  PairOutcome test_solids(const Body& a, const Body& b, const Pose& b_in_a, PairContacts& contacts) {
    found_.start();
    find_manifolds(a.shape, b.shape, b_in_a, world_.kept_gap(), [&](const Manifold& manifold) {
      if (manifold.count > 0) fill_patch(found_.append(), manifold, b_in_a);
    });
    return keep_found(a, b, contacts);
  }

  PairOutcome keep_found(const Body& a, const Body& b, PairContacts& contacts) {
    const PairOutcome outcome =
        found_.replace(contacts.first_patch, same_point_reach * std::min(a.derived.radius, b.derived.radius));
    tested += outcome.out_of_room ? 0 : 1;
    return outcome;
  }

  void carry_along(std::uint32_t head, const Pose& b_in_a) {
    for (std::uint32_t index = head; index != no_patch; index = world_.patches.next(index)) {
      ContactPatch& patch = world_.patches[index];
      refresh_depths(patch, b_in_a);
      for (PatchPoint& point : std::span(patch.points).first(patch.count)) point.age = older(point.age);
    }
    ++reused;
  }

  PairOutcome test_ray(const Body& a, const Body& b, const Pose& b_in_a, PairContacts& contacts) {
    const Ray& ray = *std::get_if<Ray>(&b.shape);
    const Result<RayHit> hit =
        cast_ray({to_world(b_in_a, ray.origin), rotate(b_in_a.rotation, ray.direction), ray.length}, a.shape);
    found_.start();
    if (hit && hit->outcome != RayOutcome::miss) {
      ContactPatch& patch = found_.append();
      patch = {.normal = hit->normal,
               .ray_distance = hit->distance,
               .starts_inside = hit->outcome == RayOutcome::starts_inside,
               .count = 1};
      patch.points[0] = {.local_a = hit->point, .local_b = to_local(b_in_a, hit->point), .feature_a = hit->feature};
    }
    return keep_found(a, b, contacts);
  }

  WorldData& world_;
  FoundChain found_;
  SharedList<PairOutcome>::Writer outcomes_;
};

void run_pair_tests(WorldData& world, std::span<const BodyPair> pairs, const Executor& executor) {
  SharedCount tested;
  SharedCount reused;
  world.scratch.outcomes.reset(world.pairs.slot_count());
  for_each_range(executor, pairs.size(), pairs_per_task, [&](std::size_t first, std::size_t end) {
    PairTester tester(world);
    for (std::size_t i = first; i < end; ++i) {
      tester.prefetch_for(pairs[std::min(i + tests_ahead, end - 1)], pairs[std::min(i + 2 * tests_ahead, end - 1)]);
      tester.test(pairs[i]);
    }
    tested.add(tester.tested);
    reused.add(tester.reused);
  });
  world.tested_count += tested.value();
  world.reused_count += reused.value();
}

// Marks the records whose touching has changed and the rays that must choose their nearest hit, and lists the pairs
// that are still to be tested. The order of the outcomes depends on the threads, and decides only where patches lie.
void commit_outcomes(WorldData& world) {
  WorldScratch& scratch = world.scratch;
  scratch.waiting_pairs.clear();
  for (const PairOutcome& outcome : scratch.outcomes.items()) {
    world.patches.release(outcome.released);
    const BodyPair& pair = outcome.pair;
    if (outcome.out_of_room) {
      scratch.waiting_pairs.push_back(pair);
    } else if (world.proxies[pair.b].ray && world.bodies[pair.b].nearest_hit_only) {
      scratch.marked_bodies.insert(pair.b);
    } else if (outcome.touching != world.pair_contacts[pair.record].touching) {
      scratch.marked_records.insert(pair.record);
    }
  }
}

void choose_nearest_hit(WorldData& world, std::uint32_t ray) {
  std::pair nearest{Aabb::unbounded, BodyId::none};
  world.pairs.for_each_of(ray, [&](std::uint32_t record, std::uint32_t other) {
    const std::uint32_t patch = world.pair_contacts[record].first_patch;
    if (patch != no_patch) nearest = std::min(nearest, {world.patches[patch].ray_distance, other});
  });
  world.pairs.for_each_of(ray, [&](std::uint32_t record, std::uint32_t other) {
    if (world.pair_contacts[record].touching != (other == nearest.second)) world.scratch.marked_records.insert(record);
  });
}

void raise_events(WorldData& world) {
  IndexSet& flipped = world.scratch.marked_records;
  flipped.for_each([&](std::uint32_t record) {
    if (world.pair_contacts[record].touching) world.events.push_back(event_of(world, record, ContactChange::end));
  });
  flipped.for_each([&](std::uint32_t record) {
    bool& touching = world.pair_contacts[record].touching;
    touching = !touching;
    if (touching) world.events.push_back(event_of(world, record, ContactChange::begin));
  });
  flipped.clear();
}

}  // namespace

bool chain_touches(const ContactStore& patches, std::uint32_t head) {
  for (std::uint32_t patch = head; patch != no_patch; patch = patches.next(patch)) {
    for (std::uint32_t i = 0; i < patches[patch].count; ++i) {
      if (patches[patch].points[i].depth >= 0) return true;
    }
  }
  return false;
}

void test_emitted_pairs(WorldData& world, const Executor& executor) {
  world.tested_count = world.reused_count = 0;
  run_pair_tests(world, world.emitted, executor);
  commit_outcomes(world);
  const std::vector<BodyPair>& waiting = world.scratch.waiting_pairs;
  // Doubling the spare room ends the loop even if one pair needs a great many patches.
  for (std::size_t room = 0; !waiting.empty(); commit_outcomes(world)) {
    room = std::max(2 * room, waiting.size() + waiting.size() / 4 + 16);
    world.patches.reserve(room);
    run_pair_tests(world, waiting, executor);
  }
  world.scratch.marked_bodies.for_each([&](std::uint32_t ray) { choose_nearest_hit(world, ray); });
  world.scratch.marked_bodies.clear();
  raise_events(world);
}

}  // namespace impinge
