// What a body can be told beside its shape and mass, the contact hook, and what a frame reads.

#include <map>

#include "impinge/dynamics/jacobian.h"
#include "impinge/world/drawing.h"
#include "jointed_worlds.h"

namespace impinge::testing {
namespace {

TEST(Controls, AGivenCentreAndInertiaAnswerAnImpulse) {
  World world;
  const BodyId body =
      *world.add({.shape = cube, .mass = 2, .centre_of_mass = Vec3{0.2, 0, 0}, .inertia = Mat3::diagonal({3, 4, 5})});
  ASSERT_TRUE(world.add_impulse(body, {0, 1, 0}, Vec3{0.7, 0, 0}));
  EXPECT_LT(length(world.velocity(body)->angular - Vec3{0, 0, 0.1}), 1e-12);
  run(world, 60, weightless);
  EXPECT_LT(length(to_world(*world.pose(body), {0.2, 0, 0}) - Vec3{0.2, 0.5, 0}), 1e-9);
}

TEST(Controls, BadOnesAreRefusedWithTheirCause) {
  const Shape floor = *Mesh::create(floor_triangles(1), {.surface_only = true});
  const TriangleMaterials three = *TriangleMaterials::create({{}}, {0, 0, 0});
  const std::pair<BodyDef, const char*> cases[] = {
      {{.shape = cube, .inertia = Mat3::diagonal({1, 1, 3})}, "more than the sum of the other two"},
      {{.shape = cube, .inertia = Mat3::diagonal({1, 1, 0})}, "positive"},
      {{.shape = cube, .inertia = Mat3{{1, 2, 0}, {2, 1, 0}, {0, 0, 1}}}, "positive"},
      {{.shape = cube, .inertia = Mat3{{1, 0.1, 0}, {0, 1, 0}, {0, 0, 1}}}, "symmetric"},
      {{.shape = cube, .centre_of_mass = Vec3{NAN, 0, 0}}, "centre_of_mass"},
      {{.shape = cube, .rolling_resistance = -1}, "rolling_resistance"},
      {{.shape = cube, .triangle_materials = three}, "not a box"},
      {{.shape = floor, .motion = BodyMotion::fixed, .triangle_materials = three}, "has 2 triangles"},
      {{.shape = cube, .target = Pose{}}, "only a kinematic body"},
  };
  World world;
  for (const auto& [def, cause] : cases) {
    const Result<BodyId> id = world.add(def);
    ASSERT_FALSE(id) << cause;
    EXPECT_NE(id.error().message.find(cause), std::string::npos) << id.error().message;
  }
  EXPECT_FALSE(TriangleMaterials::create({{}}, {1}));
  EXPECT_FALSE(TriangleMaterials::create({{.restitution = 2}}, {0}));
}

TEST(Controls, BodiesThatAreLockedToAPlaneNeverLeaveIt) {
  World world;
  add_fixed(world, HalfSpace{normalized(Vec3{0, 0.3, 1})});
  Random random(4);
  const AxisLocks flat{.y = true, .rx = true, .rz = true};
  std::vector<std::pair<BodyId, Pose>> starts;
  for (const Shape& shape : assorted_shapes(0.5)) {
    const Pose pose{{random.uniform(-0.3, 0.3), random.uniform(-0.2, 0.2), 1.0 + static_cast<double>(starts.size())},
                    random.rotation()};
    starts.emplace_back(
        *world.add({.pose = pose, .shape = shape, .velocity = random.point(1), .restitution = 0.3, .lock = flat}),
        pose);
  }
  join(world, {.type = JointType::ball, .a = starts[0].first, .b = starts[1].first, .anchor = {0, 0.1, 1.5}});
  run(world, 240);
  for (const auto& [body, start] : starts) {
    const Pose pose = *world.pose(body);
    const Quat turn = pose.rotation * inverse(start.rotation);
    EXPECT_NEAR(pose.position.y, start.position.y, 1e-9);
    EXPECT_NEAR(std::abs(turn.x) + std::abs(turn.z), 0, 1e-9);
    EXPECT_NEAR(pose.position.z, 0.7, 0.7);
  }
}

TEST(Controls, ALockedAxisBearsALoadAndBouncesABall) {
  World world;
  const AxisLocks all_but_x{false, true, true, true, true, true};
  const BodyId tray = *world.add({.shape = Box{{2, 2, 0.1}}, .mass = 1, .lock = all_but_x});
  const BodyId crate = add_box(world, {1, 0, 0.6}, cube.half_extents, 100);
  const BodyId ball = *world.add({.pose = {{-1, 0, 1.2}}, .shape = Sphere{0.1}, .mass = 5, .restitution = 1});
  double highest = 0;
  for (int i = 0; i < 80; ++i) {
    run(world, 1);
    if (i > 30) highest = std::max(highest, position_of(world, ball).z);
  }
  EXPECT_NEAR(highest, 1.2, 0.05);
  EXPECT_EQ(position_of(world, tray).z, 0);
  std::vector<double> only_x(36);
  only_x[0] = 1;
  EXPECT_EQ(*inverse_mass_matrix(world, {&tray, 1}), only_x);
  EXPECT_NEAR(position_of(world, crate).z, 0.6, 3e-3);
}

constexpr AxisLocks slides_along_y{.x = true, .z = true, .rx = true, .ry = true, .rz = true};

TEST(Controls, ALockedAxisStopsAHitAsAWallDoes) {
  for (const double mass : {0.001, 1.0, 1000.0}) {
    World world;
    ASSERT_TRUE(world.add({.pose = {{2, 0, 0}}, .shape = Box{{0.1, 1, 1}}, .mass = mass, .lock = slides_along_y}));
    const BodyId box = *world.add({.shape = cube, .velocity = {10, 0, 0}, .mass = 1});
    run(world, 30, {.gravity = {}});
    EXPECT_LT(length(velocity_of(world, box)), 0.02) << mass;
    EXPECT_NEAR(position_of(world, box).x, 1.4, 0.01) << mass;
  }
}

TEST(Controls, AKinematicBodyStallsAtALockedAxis) {
  for (const double speed : {0.5, 3.0, 40.0}) {
    for (const double between : {0.0, 1.0}) {
      World world;
      ASSERT_TRUE(world.add({.pose = {{2.5, 0, 0}}, .shape = Box{{0.1, 1, 1}}, .lock = slides_along_y}));
      if (between > 0) {
        ASSERT_TRUE(world.add({.pose = {{1.2, 0, 0}}, .shape = cube}));
      }
      const BodyId ram = *world.add({.shape = cube, .motion = BodyMotion::kinematic, .velocity = {speed, 0, 0}});
      run(world, 300, {.gravity = {}});
      EXPECT_NEAR(position_of(world, ram).x, 1.9 - between, 0.03) << speed << ' ' << between;
    }
  }
}

TEST(Controls, AFloorDoesNotBrakeABodyThatALockHoldsUp) {
  World world;
  add_fixed(world);
  const BodyId puck = *world.add(
      {.pose = {{0, 0, 0.499}}, .shape = cube, .velocity = {1, 0, 0}, .lock = {.z = true, .rx = true, .ry = true}});
  run(world, 60);
  EXPECT_NEAR(velocity_of(world, puck).x, 1, 1e-9);
}

TEST(Controls, RollingResistanceHoldsABallOnAGentleSlopeOnly) {
  for (const double slope : {0.04, 0.08}) {
    World world;
    add_fixed(world);
    const BodyId ball = *world.add({.pose = {{0, 0, 0.1}}, .shape = Sphere{0.1}, .rolling_resistance = 0.005});
    run(world, 120, {.gravity = {slope * gravity, 0, -gravity}, .sleep_speed = 0});
    EXPECT_NEAR(velocity_of(world, ball).x, std::max(slope - 0.05, 0.0) * gravity * 2 / 1.4, 0.005);
    if (slope < 0.05) {
      EXPECT_NEAR(position_of(world, ball).x, 0, 1e-3);
    }
  }
}

TEST(Controls, AConveyorWakesAndCarriesInItsOwnFrameHoweverSlowly) {
  World world;
  const BodyId belt =
      add_fixed(world, Box{{5, 5, 0.1}}, {{0, 0, -0.1}, Quat::from_matrix({{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}})});
  const BodyId crate = add_box(world, {0, 0, 0.5}, cube.half_extents);
  run(world, 60);
  BodyDef def = *world.body(belt);
  def.surface_velocity = {0.005, 0, 0};
  ASSERT_TRUE(world.set_body(belt, def));
  run(world, 600);
  EXPECT_LT(length(position_of(world, crate) - Vec3{0, 0.05, 0.5}), 1e-3);
}

TEST(Controls, EachTriangleHasItsOwnFrictionAndBounce) {
  const TriangleMesh floor = floor_triangles(20);
  std::vector<std::uint32_t> indices;
  for (const TriangleIndices& corners : floor.triangles) indices.push_back(floor.vertices[corners[0]].x < 0 ? 0 : 1);
  World world;
  *world.add({.shape = *Mesh::create(floor, {.surface_only = true}),
              .motion = BodyMotion::fixed,
              .triangle_materials = *TriangleMaterials::create({{0, 0.5}, {0.5, 0}}, indices)});
  const BodyId puck = *world.add({.pose = {{-3, 0.3, 0.02}}, .shape = Box{{0.05, 0.05, 0.02}}, .velocity = {3, 0, 0}});
  const BodyId on_ice = *world.add({.pose = {{-5, 5, 0.11}}, .shape = Sphere{0.1}, .velocity = {0, 0, -4}});
  const BodyId on_clay = *world.add({.pose = {{5, 5, 0.11}}, .shape = Sphere{0.1}, .velocity = {0, 0, -4}});
  run(world, 3);
  EXPECT_GT(velocity_of(world, on_ice).z, 1.4);
  EXPECT_NEAR(velocity_of(world, on_clay).z, 0, 0.01);
  run(world, 150);
  EXPECT_NEAR(position_of(world, puck).x, 9 / gravity, 0.08);
}

TEST(Controls, AMoveToATargetCarriesAndPushesAndThenStays) {
  World world;
  add_fixed(world, HalfSpace{}, {}, 0);
  const BodyId cart =
      *world.add({.pose = {{0, 0, 0.3}}, .shape = Box{{1, 1, 0.25}}, .motion = BodyMotion::kinematic, .friction = 1});
  const BodyId rider = add_box(world, {0, 0, 0.75}, {0.2, 0.2, 0.2});
  const BodyId ahead = add_box(world, {1.6, 0, 0.5}, cube.half_extents);
  run(world, 60);
  Pose target;
  for (int i = 1; i <= 120; ++i) {
    target = {{1 - std::cos(i * 0.026), 0, 0.3}};
    ASSERT_TRUE(world.move_to(cart, target));
    run(world, 1);
    ASSERT_EQ(*world.pose(cart), target);
  }
  run(world, 60);
  EXPECT_EQ(*world.pose(cart), target);
  EXPECT_FALSE(world.body(cart)->awake);
  EXPECT_NEAR(position_of(world, rider).x, target.position.x, 0.01);
  EXPECT_GT(position_of(world, ahead).x, target.position.x + 1.49);
  ASSERT_TRUE(world.set_velocity(cart, {0, 1, 0}));
  run(world, 60);
  EXPECT_NEAR(position_of(world, cart).y, 1, 1e-9);
  EXPECT_FALSE(world.move_to(rider, target));
}

TEST(ContactHooks, AOneWayPlatformLetsABodyUpAtAnySpeedAndThenBearsIt) {
  for (const double speed : {7.0, 25.0}) {
    World world;
    *world.add({.pose = {{0, 0, 1}}, .shape = Box{{2, 2, 0.05}}, .motion = BodyMotion::fixed, .user_data = 1});
    const BodyId jumper = *world.add({.shape = Box{{0.2, 0.2, 0.2}}, .velocity = {0, 0, speed}, .user_data = 2});
    const auto one_way = [](ContactEdit& edit) {
      if (edit.user_data_a == 1) edit.enabled = edit.normal.z > 0.7 && edit.depth < 0.05;
    };
    for (int i = 0; i < 400; ++i) {
      ASSERT_TRUE(step(world, {}, one_way));
      for (const ContactEvent& event : world.events())
        ASSERT_EQ(std::pair(event.user_data_a, event.user_data_b), std::pair(std::uint64_t{1}, std::uint64_t{2}));
    }
    EXPECT_NEAR(position_of(world, jumper).z, 1.25, 1e-3) << speed;
    ASSERT_TRUE(world.remove(jumper));
    world.update();
    ASSERT_EQ(world.events().size(), 1U);
    EXPECT_EQ(world.events()[0].user_data_b, 2U);
  }
}

TEST(ContactHooks, AnEditIsUsedAndABadOneIsNamed) {
  World world;
  add_fixed(world);
  const BodyId crate = *world.add({.pose = {{0, 0, 0.5}}, .shape = cube, .velocity = {2, 0, 0}});
  for (int i = 0; i < 30; ++i) ASSERT_TRUE(step(world, {}, [](ContactEdit& edit) { edit.friction = 0; }));
  EXPECT_NEAR(velocity_of(world, crate).x, 2, 1e-9);
  const Result<> stepped = step(world, {}, [](ContactEdit& edit) { edit.friction = NAN; });
  ASSERT_FALSE(stepped);
  EXPECT_EQ(stepped.error().message, "the contact hook: friction: must be finite and within 1e30");
  EXPECT_NEAR(velocity_of(world, crate).x, 2 - 0.5 * gravity / 60, 0.01);
}

TEST(Frames, TheVisitorAndTheListOfMovedBodiesAgreeWithTheCopies) {
  World world = heap(3, 2, 8);
  for (int i = 0; i < 20; ++i) {
    run(world, 9);
    std::map<BodyId, Pose> before;
    for (const BodyId id : world.bodies()) before[id] = *world.pose(id);
    run(world, 1);
    for (const auto& [id, pose] : before) {
      ASSERT_TRUE(pose == *world.pose(id) || std::ranges::binary_search(world.moved(), id));
    }
    std::vector<Vec3> listed, visited;
    for (const BodyContacts& pair : world.contacts()) {
      for (const Contact& contact : pair.contacts) listed.push_back(contact.point_a);
    }
    world.for_each_contact([&](const TouchingPoint& point) { visited.push_back(point.contact.point_a); });
    ASSERT_EQ(visited, listed);
    std::size_t ends = 0;
    for (const BodyId id : world.bodies()) {
      ASSERT_TRUE(world.for_each_contact(id, [&](const TouchingPoint& point) { ends += point.a == id ? 1 : 0; }));
    }
    ASSERT_EQ(ends, 2 * listed.size());
  }
}

TEST(Frames, ADrawingHasEdgesBoxesContactsAndJoints) {
  World world;
  add_fixed(world, Box{{3, 3, 0.5}}, {{0, 0, -0.5}});
  const BodyId crate = add_box(world, {0, 0, 0.499}, cube.half_extents);
  join(world, {.type = JointType::hinge, .b = crate, .limits = JointLimits{0, 1}});
  world.update();
  std::map<DrawnKind, int> lines;
  const auto count = [&](const DrawnLine& line) { ++lines[line.kind]; };
  ASSERT_TRUE(draw(world, count, {.boxes = true}));
  EXPECT_EQ(lines[DrawnKind::fixed], 12);
  EXPECT_EQ(lines[DrawnKind::awake], 12);
  EXPECT_EQ(lines[DrawnKind::box], 24);
  EXPECT_EQ(lines[DrawnKind::contact], 12);
  EXPECT_GT(lines[DrawnKind::joint], 16);
  lines.clear();
  int shapes = 0;
  ASSERT_TRUE(draw(world, count, {.contacts = false, .joints = false, .on_shape = [&](auto&&...) { ++shapes; }}));
  EXPECT_TRUE(shapes == 2 && lines.empty());
}

}  // namespace
}  // namespace impinge::testing
