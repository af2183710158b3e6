#include "world/world_data.h"
#include "world_support.h"

namespace impinge::testing {

using namespace detail;

namespace {

ContactEvent without_hit(const ContactEvent& event) { return {event.change, event.a, event.b, event.sensor}; }

class CubeOnFloor : public ::testing::Test {
 protected:
  World world;
  BodyId cube = *world.add(cube_at({0, 0, 0.495}));
  BodyId floor = *world.add(floor_slab());

  void SetUp() override { world.update(); }

  void put_cube(const Pose& pose) {
    ASSERT_TRUE(succeeds(world.set_pose(cube, pose)));
    world.update();
  }

  BodyContacts found() const { return *world.contacts(floor, cube); }
  ContactPatch& stored_patch() { return world.data().patches[world.data().pair_contacts[0].first_patch]; }
};

TEST_F(CubeOnFloor, IsReportedInTheOrderAsked) {
  ASSERT_EQ(found().contacts.size(), 4U);
  const Contact up = found().contacts[0];
  const Contact down = (*world.contacts(cube))[0].contacts[0];
  EXPECT_NEAR(up.depth, 0.005, 1e-12);
  EXPECT_EQ(up.normal, (Vec3{0, 0, 1}));
  EXPECT_NEAR(up.local_b.z, -0.5, 1e-12);
  EXPECT_EQ(down.normal, -up.normal);
  EXPECT_EQ(down.point_a, up.point_b);
  EXPECT_EQ(without_hit(world.events()[0]), (ContactEvent{ContactChange::begin, floor, cube}));
  EXPECT_EQ(world.events()[0].normal, (Vec3{0, 0, 1}));
}

TEST_F(CubeOnFloor, ASmallMoveRefreshesDepthsWithoutTheNarrowPhase) {
  put_cube({{0, 0, 0.4955}});
  EXPECT_EQ(world.counts().reused, 1U);
  EXPECT_EQ(world.counts().tested, 0U);
  EXPECT_NEAR(found().contacts[0].depth, 0.0045, 1e-12);
}

TEST_F(CubeOnFloor, SlowDriftExpiresTheCache) {
  std::size_t tests = 0;
  for (int i = 1; i <= 12; ++i) {
    put_cube({{0.0003 * i, 0, 0.495}});
    tests += world.counts().tested;
  }
  EXPECT_EQ(tests, 3U);
  EXPECT_EQ(found().history[0].age, 12U);
}

TEST_F(CubeOnFloor, ATurnCountsTimesTheRadius) {
  put_cube({{0, 0, 0.495}, Quat::from_axis_angle({0, 0, 1}, 0.00114)});
  EXPECT_EQ(world.counts().tested, 0U);
  put_cube({{0, 0, 0.495}, Quat::from_axis_angle({0, 0, 1}, 0.00117)});
  EXPECT_EQ(world.counts().tested, 1U);
}

TEST_F(CubeOnFloor, ANewShapeClearsTheCache) {
  ASSERT_TRUE(succeeds(world.set_shape(cube, Sphere{0.6})));
  world.update();
  ASSERT_EQ(found().contacts.size(), 1U);
  EXPECT_NEAR(found().contacts[0].depth, 0.105, 1e-12);
  EXPECT_TRUE(world.events().empty());
}

TEST_F(CubeOnFloor, AReusedRecordStartsEmpty) {
  stored_patch().points[0].normal_impulse = 3;
  ASSERT_TRUE(succeeds(world.remove(cube)));
  cube = *world.add(cube_at({0, 0, 0.495}));
  world.update();
  EXPECT_EQ(world.counts().pair_slots, 1U);
  EXPECT_EQ(world.counts().tested, 1U);
  EXPECT_EQ(found().history[0], ContactHistory{});
  EXPECT_EQ(world.events().size(), 2U);
}

TEST_F(CubeOnFloor, ImpulsesStayWithTheirCorners) {
  stored_patch().twist_impulse = 7;
  for (PatchPoint& point : stored_patch().points) point.normal_impulse = 5 + point.local_b.x + 2 * point.local_b.y;
  put_cube({{0.3, 0.1, 0.496}, Quat::from_axis_angle({0, 0, 1}, 0.2)});
  EXPECT_EQ(stored_patch().twist_impulse, 7);
  for (const PatchPoint& point : stored_patch().points) {
    EXPECT_NEAR(point.normal_impulse, 5 + point.local_b.x + 2 * point.local_b.y, 1e-9);
    EXPECT_EQ(point.age, 1U);
  }
}

TEST_F(CubeOnFloor, TheLoadSurvivesAChangeOfPoints) {
  for (PatchPoint& point : stored_patch().points) point.normal_impulse = 2;
  ASSERT_TRUE(succeeds(world.set_shape(cube, Sphere{0.5})));
  world.update();
  EXPECT_EQ(found().history.at(0).normal_impulse, 8);
}

TEST_F(CubeOnFloor, NearPointsAreKeptButNeverReported) {
  put_cube({{0, 0, 0.51}});
  EXPECT_EQ(stored_patch().count, 4U);
  EXPECT_TRUE(found().contacts.empty() && world.contacts().empty());
  EXPECT_EQ(world.events()[0].change, ContactChange::end);
}

TEST_F(CubeOnFloor, AnExactTouchDoesNotFlicker) {
  for (int i = 0; i < 50; ++i) {
    put_cube({{0.0004 * i, 0, 0.5}, Quat::from_axis_angle({0, 0, 1}, 0.0001 * i)});
    ASSERT_TRUE(world.events().empty()) << i;
    ASSERT_EQ(found().contacts[0].kind, ContactKind::touching);
  }
}

TEST(WorldContacts, ReuseHidesNoTouchEvenWithoutMargins) {
  World world = *World::create({.box_margin = 0, .contact_margin = 0});
  ASSERT_TRUE(succeeds(world.add(ball_at({}))));
  const BodyId ball = *world.add(ball_at({1.0004, 0, 0}));
  world.update();
  ASSERT_TRUE(succeeds(world.set_pose(ball, {{0.9999, 0, 0}})));
  world.update();
  EXPECT_EQ(world.events().size(), 1U);
}

TEST(WorldContacts, OnePairMayNeedAnyNumberOfPatches) {
  std::vector<CompoundChild> steps;
  steps.reserve(100);
  for (int i = 0; i < 100; ++i) steps.push_back({Sphere{1}, {Vec3{std::cos(i), std::sin(i), i * 0.02 - 1} * 10}});
  for (CompoundChild& child : steps) child.pose.position = normalized(child.pose.position) * 10.9;
  World world;
  ASSERT_TRUE(succeeds(world.add({.shape = *Compound::create(steps), .motion = BodyMotion::fixed})));
  ASSERT_TRUE(succeeds(world.add({.shape = Sphere{10}})));
  world.update();
  EXPECT_EQ(world.contacts()[0].contacts.size(), 100U);
  EXPECT_TRUE(succeeds(world.validate()));
}

TEST(WorldContacts, ARayReportsAllItsHitsOrOnlyTheNearest) {
  World world;
  const BodyId far = *world.add(ball_at({0, 0, 6}, BodyMotion::fixed));
  const BodyId near = *world.add(ball_at({0, 0, 3}, BodyMotion::fixed));
  BodyDef def{.shape = Ray{{}, {0, 0, 1}, 10}, .motion = BodyMotion::fixed};
  const BodyId ray = *world.add(def);
  world.update();
  EXPECT_EQ(world.contacts(ray)->size(), 2U);

  def.nearest_hit_only = true;
  ASSERT_TRUE(succeeds(world.set_body(ray, def)));
  world.update();
  ASSERT_EQ(world.events().size(), 1U);
  EXPECT_EQ(world.events()[0], (ContactEvent{ContactChange::end, far, ray, true}));
  const Contact hit = world.contacts(ray, near)->contacts[0];
  EXPECT_TRUE(hit.is_ray_hit() && hit.ray_is_a);
  EXPECT_DOUBLE_EQ(hit.penetration_depth(), 2.5);
  EXPECT_EQ(hit.surface_normal(), (Vec3{0, 0, -1}));

  ASSERT_TRUE(succeeds(world.remove(near)));
  world.update();
  ASSERT_EQ(world.events().size(), 2U);
  EXPECT_EQ(without_hit(world.events()[1]), (ContactEvent{ContactChange::begin, far, ray, true}));
}

}  // namespace
}  // namespace impinge::testing
