#include <limits>

#include "world_support.h"

namespace impinge::testing {
namespace {

// A floor, two cubes stacked on it, a removed ball with its end event pending, and a ball that ignores the floor.
WorldState stacked_state() {
  World world;
  const BodyId floor = *world.add(floor_slab());
  EXPECT_TRUE(world.add(cube_at({0, 0, 0.49})) && world.add(cube_at({0, 0, 1.48})));
  const BodyId gone = *world.add(ball_at({5, 0, 0.4}));
  EXPECT_TRUE(succeeds(world.set_ignored(floor, *world.add(ball_at({9, 0, 0})))));
  world.update();
  EXPECT_TRUE(succeeds(world.remove(gone)));
  return world.state();
}

TEST(Saving, DamageIsRefusedWithItsCause) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  struct Damage {
    const char* cause;
    void (*apply)(WorldState&);
  };
  const std::vector<Damage> damages{
      {"contact_margin", [](WorldState& s) { s.settings.contact_margin = nan; }},
      {"impulse_duration", [](WorldState& s) { s.impulse_duration = -1; }},
      {"pair filter", [](WorldState& s) { s.has_pair_filter = true; }},
      {"body 4000000000: its number is out of range", [](WorldState& s) { s.bodies[1].id.index = 4000000000; }},
      {"body 1: it is listed twice", [](WorldState& s) { s.free_bodies[0].index = 1; }},
      {"out of order", [](WorldState& s) { std::swap(s.bodies[0], s.bodies[1]); }},
      {"body 2: friction", [](WorldState& s) { s.bodies[2].def.friction = -1; }},
      {"motion", [](WorldState& s) { s.bodies[2].def.motion = static_cast<BodyMotion>(9); }},
      {"outside its fat box", [](WorldState& s) { s.bodies[1].def.pose.position.x = 3; }},
      {"fat box is empty or not finite", [](WorldState& s) { s.bodies[1].fat_box.min.x = nan; }},
      {"quaternion", [](WorldState& s) { s.bodies[1].def.pose.rotation.w = 1.1; }},
      {"static, but awake", [](WorldState& s) { s.bodies[0].def.awake = true; }},
      {"but is not awake",
       [](WorldState& s) {
         s.bodies[1].def = {.pose = s.bodies[1].def.pose, .shape = Sphere{0.1}, .awake = false, .velocity = {1, 0, 0}};
       }},
      {"rest time", [](WorldState& s) { s.bodies[1].rest_time = nan; }},
      {"move set", [](WorldState& s) { s.bodies[1].in_move_set = true; }},
      {"ignores a body that is out of range", [](WorldState& s) { s.bodies[0].ignored = {99}; }},
      {"repeated",
       [](WorldState& s) {
         s.bodies[0].ignored = {4, 4};
       }},
      {"still referred to",
       [](WorldState& s) {
         s.bodies[0].ignored = {3, 4};
       }},
      {"filtered from each other",
       [](WorldState& s) {
         s.bodies[0].ignored = {1, 4};
       }},
      {"pair with body 0 is missing", [](WorldState& s) { s.bodies[0].ignored.clear(); }},
      {"pair 0: there is no body 3", [](WorldState& s) { s.pairs[0].pair.b = 3; }},
      {"with itself", [](WorldState& s) { s.pairs[0].pair.a = s.pairs[0].pair.b; }},
      {"already have a pair",
       [](WorldState& s) {
         s.pairs[1].pair = {0, 1, 1};
       }},
      {"wrong order", [](WorldState& s) { std::swap(s.pairs[0].pair.a, s.pairs[0].pair.b); }},
      {"pair 0: it is listed twice", [](WorldState& s) { s.free_records = {0}; }},
      {"too many points", [](WorldState& s) { s.pairs[0].patches[0].count = 5; }},
      {"normal", [](WorldState& s) { s.pairs[0].patches[0].normal = {}; }},
      {"point is not finite", [](WorldState& s) { s.pairs[0].patches[0].points[2].normal_impulse = nan; }},
      {"belongs to no ray", [](WorldState& s) { s.pairs[0].patches[0].ray_distance = 1; }},
      {"disagrees with its depths", [](WorldState& s) { s.pairs[0].touching = false; }},
      {"pose cache",
       [](WorldState& s) {
         s.pairs[0].cache = PoseCache{{}, {0, 0, 0, 0}};
       }},
      {"not an end", [](WorldState& s) { s.pending_events[0].change = ContactChange::begin; }},
      {"never was", [](WorldState& s) { s.pending_events[0].b.generation = 5; }}};
  const WorldState sound = stacked_state();
  ASSERT_TRUE(succeeds(World::restore(sound)));
  for (const Damage& damage : damages) {
    WorldState state = sound;
    damage.apply(state);
    EXPECT_TRUE(fails_with(World::restore(state), damage.cause));
  }
}

TEST(Saving, APendingEndSurvives) {
  World world = *World::restore(stacked_state());
  world.update();
  ASSERT_EQ(world.events().size(), 1U);
  EXPECT_EQ(world.events()[0], (ContactEvent{ContactChange::end, {0, 0}, {3, 0}}));
  EXPECT_EQ(world.counts().tested, 0U);
}

TEST(Saving, RollingBackPastANewFilterLeavesLaterSnapshotsExact) {
  World world;
  ASSERT_TRUE(world.add(floor_slab()));
  const BodyId box = *world.add(cube_at({0, 0, 0.49}));
  const WorldSnapshot before = world.snapshot();
  world.set_pair_filter([](BodyId, BodyId) { return true; });
  world.update();
  ASSERT_TRUE(world.set_awake(box, false));
  const WorldSnapshot after = world.snapshot();
  world.roll_back(before);
  world.roll_back(after);
  EXPECT_EQ(world.counts().awake, 0U);
  EXPECT_EQ(world.counts().move_set, 0U);
}

}  // namespace
}  // namespace impinge::testing
