#include <algorithm>
#include <map>
#include <set>

#include "impinge/dynamics/step.h"
#include "impinge/query/pair.h"
#include "support/executors.h"
#include "world/world_data.h"
#include "world_support.h"

namespace impinge::testing {

using namespace detail;

namespace {

using IndexPair = std::pair<std::uint32_t, std::uint32_t>;

bool spares_some_pairs(BodyId a, BodyId b) { return (a.index + b.index) % 7 != 0; }

// Makes seeded changes of every kind. Two of them with one seed do the same to equal worlds.
class Meddler {
 public:
  Meddler(std::uint64_t seed, const Vec3& centre) : random_(seed), centre_(centre) {}

  void change(World& world) {
    const std::vector<BodyId> ids = world.bodies();
    const int choice = random_.integer(0, 19);
    if (ids.size() < 4 || (choice < 3 && ids.size() < 30)) return add_body(world);
    const BodyId id = pick(ids);
    if (choice < 4) return expect(world.remove(id));
    if (choice < 9) return nudge(world, id, choice == 4 ? 2 : choice == 5 ? 0.0004 : 0.1);
    if (choice == 9) {
      for (const BodyId each : ids) nudge(world, each, 0.2);
      return;
    }
    if (choice < 12)
      return expect(world.set_layers(id, 1U << random_.integer(0, 1), random_.integer(0, 3) | random_.integer(0, 3)));
    if (choice < 15) return expect(world.set_awake(id, choice == 12));
    if (choice == 15) {
      const BodyId other = pick(ids);
      if (other != id) expect(world.set_ignored(id, other, random_.integer(0, 3) > 0));
      return;
    }
    if (choice == 16 && random_.integer(0, 4) == 0)
      return world.set_pair_filter(random_.integer(0, 1) ? spares_some_pairs : PairFilter{});
    BodyDef def = *world.body(id);
    choose_kind(def, choice < 18);
    if (def.motion == BodyMotion::fixed) def.velocity = def.angular_velocity = {};
    expect(world.set_body(id, def));
  }

 private:
  static void expect(const Result<>& result) { EXPECT_TRUE(succeeds(result)); }

  BodyId pick(const std::vector<BodyId>& ids) { return ids[random_.bits() % ids.size()]; }

  void choose_kind(BodyDef& def, bool also_motion) {
    if (also_motion) def.motion = static_cast<BodyMotion>(std::min(2, random_.integer(0, 3)));
    if (also_motion) def.sensor = random_.integer(0, 7) == 0;
    def.nearest_hit_only = random_.integer(0, 1) == 0;
    def.shape = random_solid(random_);
    const int rarity = def.motion == BodyMotion::dynamic ? 9 : random_.integer(0, 9);
    if (rarity == 0) def.shape = HalfSpace{random_.direction(), -2};
    if (rarity == 1 || rarity == 2) def.shape = Ray{random_.point(1), random_.direction(), 5};
  }

  void add_body(World& world) {
    BodyDef def{.pose = {centre_ + random_.point(2), random_.rotation()}, .awake = random_.integer(0, 3) > 0};
    choose_kind(def, true);
    EXPECT_TRUE(succeeds(world.add(def)));
  }

  void nudge(World& world, BodyId id, double reach) {
    const Pose pose = *world.pose(id);
    const Vec3 position = reach > 1 ? centre_ + random_.point(reach) : pose.position + random_.point(reach);
    expect(world.set_pose(id, {position, Quat::from_axis_angle(random_.direction(), reach) * pose.rotation}));
  }

  Random random_;
  Vec3 centre_;
};

bool is_ray_body(const BodyDef& def) { return std::holds_alternative<Ray>(def.shape); }

// The rules of pairing, written again from the public description. `a` has the lower index.
bool should_pair(const WorldState& state, const BodyState& a, const BodyState& b) {
  const auto both = [&](auto test) { return test(a.def) && test(b.def); };
  if (both([](const BodyDef& def) { return def.motion == BodyMotion::fixed && !is_ray_body(def); })) return false;
  if (both([](const BodyDef& def) { return def.sensor || is_ray_body(def); })) return false;
  if (both([](const BodyDef& def) { return std::holds_alternative<HalfSpace>(def.shape); })) return false;
  if ((a.def.layers & b.def.mask) == 0 || (b.def.layers & a.def.mask) == 0) return false;
  return std::count(a.ignored.begin(), a.ignored.end(), b.id.index) == 0 &&
         (!state.has_pair_filter || spares_some_pairs(a.id, b.id));
}

template <typename Visit>
void for_each_allowed_pair(const WorldState& state, Visit visit) {
  for (auto a = state.bodies.begin(); a != state.bodies.end(); ++a) {
    for (auto b = a + 1; b != state.bodies.end(); ++b) {
      if (should_pair(state, *a, *b)) visit(*a, *b);
    }
  }
}

void expect_pairs_of_brute_force(const World& world, const WorldState& before) {
  std::set<IndexPair> emitted;
  for (const BodyPair& pair : world.pairs()) ASSERT_TRUE(emitted.insert(std::minmax(pair.a, pair.b)).second);
  std::size_t close = 0;
  for_each_allowed_pair(before, [&](const BodyState& a, const BodyState& b) {
    if (!overlaps(world.data().proxies[a.id.index].fat_box, world.data().proxies[b.id.index].fat_box)) return;
    ++close;
    const auto is_active = [&](const BodyState& body) {
      return body.changed || body.untested || world.body(body.id)->awake;
    };
    const bool listed = emitted.erase({a.id.index, b.id.index}) == 1;
    // A ray that has lost a pair is also tested again.
    EXPECT_TRUE(listed == (is_active(a) || is_active(b)) || (listed && (is_ray_body(a.def) || is_ray_body(b.def))));
  });
  EXPECT_TRUE(emitted.empty());
  EXPECT_EQ(world.counts().pairs, close);
  EXPECT_EQ(world.counts().move_set, 0U);
}

void expect_contacts_of_brute_force(const World& world, const WorldState& state) {
  std::map<BodyId, double> nearest_hits;
  for_each_allowed_pair(state, [&](const BodyState& a, const BodyState& b) {
    const BodyContacts found = *world.contacts(a.id, b.id);
    const ContactSet direct = *contacts(a.def.shape, a.def.pose, b.def.shape, b.def.pose, 0.01);
    for (const Contact& contact : found.contacts) {
      EXPECT_GE(contact.depth, 0);
      EXPECT_LT(length(contact.point_a - contact.point_b - contact.normal * contact.depth), 1e-8);
    }
    const BodyState& ray = is_ray_body(a.def) ? a : b;
    if (!is_ray_body(ray.def)) {
      const double depth = direct.empty() ? -1 : direct.deepest()->depth;
      EXPECT_NEAR(found.contacts.empty() ? 0 : found.contacts.deepest()->depth, std::max(depth, 0.0), 0.0011);
      return;
    }
    const bool hit = !direct.empty() && direct[0].is_ray_hit();
    EXPECT_TRUE(ray.def.nearest_hit_only || found.contacts.size() == (hit ? 1U : 0U));
    if (hit && ray.def.nearest_hit_only) {
      double& nearest = nearest_hits.try_emplace(ray.id, Aabb::unbounded).first->second;
      nearest = std::min(nearest, direct[0].ray_distance);
    }
  });
  for (const auto& [ray, distance] : nearest_hits) {
    const std::vector<BodyContacts> hits = *world.contacts(ray);
    ASSERT_EQ(hits.size(), 1U);
    EXPECT_NEAR(hits[0].contacts[0].ray_distance, distance, 1e-6);
  }
}

// Follows the events, which must alternate for each pair and add up to the contacts.
class EventLedger {
 public:
  std::size_t begun = 0;

  void follow(const World& world) {
    for (const ContactEvent& event : world.events()) {
      const Key key{event.a, event.b, event.sensor};
      begun += event.change == ContactChange::begin ? 1 : 0;
      EXPECT_TRUE(event.change == ContactChange::begin ? open_.insert(key).second : open_.erase(key) == 1);
    }
    std::set<Key> touching;
    for (const BodyContacts& pair : world.contacts()) {
      EXPECT_FALSE(pair.contacts.empty());
      touching.insert({pair.a, pair.b, pair.sensor});
    }
    EXPECT_TRUE(touching == open_);
  }

 private:
  using Key = std::tuple<BodyId, BodyId, bool>;
  std::set<Key> open_;
};

TEST(RandomChanges, PairsContactsAndEventsEqualBruteForce) {
  for (std::uint64_t seed = 0; seed < 4; ++seed) {
    World world;
    Meddler meddler(seed, seed % 2 ? Vec3{5e6, 5e6, 0} : Vec3{});
    EventLedger ledger;
    for (int step = 0; step < 500 && !HasFailure(); ++step) {
      SCOPED_TRACE(::testing::Message() << "seed " << seed << ", step " << step);
      // Some seeds let changes pile up between updates.
      for (std::uint64_t i = 0; i <= seed / 2 * 3; ++i) {
        meddler.change(world);
        ASSERT_TRUE(succeeds(world.validate()));
        if (i == 1 && step % 3 == 0) world.update_pairs();
      }
      const WorldState before = world.state();
      world.update();
      ASSERT_TRUE(succeeds(world.validate()));
      expect_pairs_of_brute_force(world, before);
      if (step % 4 == 0) expect_contacts_of_brute_force(world, before);
      ledger.follow(world);
    }
    EXPECT_GT(ledger.begun, 100U);
    for (const BodyId id : world.bodies()) ASSERT_TRUE(succeeds(world.remove(id)));
    world.update();
    ledger.follow(world);
  }
}

TEST(RandomChanges, ARestoredOrCopiedWorldContinuesBitForBit) {
  World original;
  World twin;
  Meddler first(9, {});
  Meddler second(9, {});
  for (int step = 0; step < 600; ++step) {
    for (int i = 0; i < 3; ++i) {
      first.change(original);
      second.change(twin);
      if (step % 5 != i) continue;
      const WorldState state = twin.state();
      Result<World> restored = World::restore(state, state.has_pair_filter ? spares_some_pairs : PairFilter{});
      ASSERT_TRUE(succeeds(restored));
      twin = step % 2 ? World(twin) : std::move(*restored);
    }
    for (World* world : {&original, &twin}) {
      if (step % 7 > 3) {
        ASSERT_TRUE(succeeds(impinge::step(*world, {.gravity = {}, .sleep_speed = 1, .sleep_time = 0.03})));
      } else {
        step % 7 == 0 ? world->update_pairs() : world->update();
      }
    }
    ASSERT_TRUE(succeeds(original.validate())) << step;
    ASSERT_TRUE(have_same_state(original, twin)) << step;
    ASSERT_TRUE(std::ranges::equal(original.pairs(), twin.pairs())) << step;
    ASSERT_TRUE(step % 7 == 0 || std::ranges::equal(original.events(), twin.events())) << step;
  }
}

// Few movers, many and nearly all are each looked up in their own way, and so is one with very many partners.
TEST(RandomChanges, ACrowdHasThePairsOfBruteForceWhateverShareOfItMoves) {
  Random random(4);
  World world;
  ASSERT_TRUE(succeeds(world.add({.shape = Box{{4, 4, 0.2}}, .motion = BodyMotion::kinematic})));
  for (int i = 0; i < 600; ++i) {
    const BodyMotion motion = i % 5 == 0 ? BodyMotion::fixed : BodyMotion::kinematic;
    ASSERT_TRUE(succeeds(world.add({.pose = random.pose(4), .shape = Sphere{0.4}, .motion = motion})));
  }
  for (const std::uint32_t one_in : {1U, 200U, 10U, 1U, 3U, 200U}) {
    for (const BodyId id : world.bodies()) {
      if (id.index % one_in != 0) continue;
      ASSERT_TRUE(succeeds(world.set_pose(id, {world.pose(id)->position + random.point(0.3)})));
    }
    const WorldState before = world.state();
    world.update();
    ASSERT_TRUE(succeeds(world.validate()));
    expect_pairs_of_brute_force(world, before);
  }
}

World stirred_crowd(const Executor& executor, std::vector<ContactEvent>& events) {
  Random random(3);
  World world;
  EXPECT_TRUE(succeeds(world.add({.shape = HalfSpace{{0, 0, 1}, -6}, .motion = BodyMotion::fixed})));
  for (int i = 0; i < 1500; ++i)
    EXPECT_TRUE(succeeds(world.add({.pose = random.pose(7), .shape = random_solid(random)})));
  for (int frame = 0; frame < 4; ++frame) {
    for (const BodyId id : world.bodies()) {
      if (frame % 2 == 0 && id.index % 5 != 1) continue;
      const Pose pose = *world.pose(id);
      EXPECT_TRUE(succeeds(world.set_pose(id, {pose.position + random.point(0.1), pose.rotation})));
    }
    world.update(executor);
    events.insert(events.end(), world.events().begin(), world.events().end());
  }
  EXPECT_TRUE(succeeds(world.validate()));
  return world;
}

TEST(RandomChanges, NoExecutorChangesABit) {
  std::vector<ContactEvent> expected;
  const World serial = stirred_crowd({}, expected);
  const OtherThreads pool(2);
  const Backwards backward;
  for (const Executor* executor : std::initializer_list<const Executor*>{&pool, &backward}) {
    std::vector<ContactEvent> events;
    EXPECT_TRUE(have_same_state(serial, stirred_crowd(*executor, events)));
    EXPECT_TRUE(events == expected);
  }
}

}  // namespace
}  // namespace impinge::testing
