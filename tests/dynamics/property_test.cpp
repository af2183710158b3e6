#include <numbers>

#include "dynamics/worlds.h"
#include "impinge/query/pair.h"
#include "query/cells/nearest_point.h"
#include "support/meshes.h"

namespace impinge::testing {
namespace {

struct Totals {
  double energy = 0;
  Vec3 momentum;
};

/// Heights count from `floor`.
Totals totals_of(const World& world, double pull = 0, double floor = 0) {
  Totals totals;
  for (const BodyId id : world.bodies()) {
    const BodyDef body = *world.body(id);
    if (body.motion != BodyMotion::dynamic) continue;
    const MassProperties mass = *world.mass_properties(id);
    const Vec3 spin = rotate(inverse(body.pose.rotation), body.angular_velocity);
    totals.energy += (mass.mass * length_squared(body.velocity) + dot(spin, mass.inertia * spin)) / 2 +
                     mass.mass * pull * (to_world(body.pose, mass.centre).z - floor);
    totals.momentum += body.velocity * mass.mass;
  }
  return totals;
}

Mesh room_of(double half) {
  TriangleMesh walls = box_triangles({-half, -half, -half}, {half, half, half});
  for (TriangleIndices& t : walls.triangles) std::swap(t[0], t[1]);
  return *Mesh::create(walls);
}

/// Eight bodies up to `size` in radius, with densities up to 100 apart, thrown at each other from 2 `size` out.
void throw_bodies(World& world, double size, std::uint64_t seed) {
  Random random(seed);
  for (int i = 0; i < 8; ++i) {
    const Vec3 corner{i % 2 - 0.5, i / 2 % 2 - 0.5, i < 4 ? -0.5 : 0.5};
    const std::vector<Shape> shapes = assorted_shapes(size * random.uniform(0.2, 1));
    ASSERT_TRUE(world.add({.pose = {corner * (4 * size), random.rotation()},
                           .shape = shapes[random.bits() % shapes.size()],
                           .velocity = (random.point(0.1) - corner) * (random.uniform(0, 60) * std::sqrt(size)),
                           .angular_velocity = random.point(8 / std::sqrt(size)),
                           .density = std::pow(10, random.uniform(2, 4)),
                           .friction = random.uniform(0, 1),
                           .restitution = std::clamp(random.uniform(-0.5, 1.2), 0.0, 1.0)}));
  }
}

constexpr std::array sizes{0.005, 0.1, 1.0, 50.0};

void shake_room(double size, double dt, std::uint64_t seed) {
  SCOPED_TRACE(::testing::Message() << "size " << size << ", seed " << seed);
  World world;
  const double half = 4 * size;
  add_fixed(world, room_of(half));
  throw_bodies(world, size, seed);
  double least = totals_of(world, gravity, -half).energy;
  for (int i = 0; i < 200; ++i) {
    run(world, 1, {.dt = dt});
    const double energy = totals_of(world, gravity, -half).energy;
    ASSERT_LT(energy, 1.02 * least) << "step " << i;
    least = std::min(least, energy);
  }
  for (const BodyId id : world.bodies()) EXPECT_LT(max_coordinate(abs(position_of(world, id))), half);
  EXPECT_TRUE(world.validate());
}

TEST(Property, NothingLeavesARoomAndEnergyNeverGrows) {
  for (const double size : sizes) {
    for (std::uint64_t seed = 1; seed <= 20; ++seed) shake_room(size, std::sqrt(size) / 60, seed);
  }
}

TEST(Property, NorDoesItForSmallBodiesInLongSteps) {
  for (std::uint64_t seed = 1; seed <= 30; ++seed) shake_room(0.005, 1.0 / 60, seed);
}

TEST(Property, NorInACrowd) {
  World world = heap(6, 8, 4);
  for (const BodyId id : world.bodies()) {
    BodyDef def = *world.body(id);
    def.restitution = 1;
    def.friction = 0;
    ASSERT_TRUE(world.set_body(id, def));
  }
  double least = totals_of(world, gravity).energy;
  for (int i = 0; i < 150; ++i) {
    run(world, 1);
    ASSERT_LT(totals_of(world, gravity).energy, 1.005 * least) << i;
    least = std::min(least, totals_of(world, gravity).energy);
  }
}

TEST(Property, HitsInEmptySpaceKeepMomentum) {
  for (const double size : sizes) {
    for (std::uint64_t seed = 1; seed <= 10; ++seed) {
      World world;
      throw_bodies(world, size, seed);
      const Totals before = totals_of(world);
      run(world, 60, {.dt = std::sqrt(size) / 60, .gravity = {}});
      EXPECT_LT(length(totals_of(world).momentum - before.momentum), 1e-9 * length(before.momentum));
      EXPECT_LT(totals_of(world).energy, 1.001 * before.energy) << size << ' ' << seed;
    }
  }
}

TEST(Hits, NoBallPassesADoorABatOrAGate) {
  Random random(4);
  for (const double speed : {5.0, 40.0, 900.0}) {
    for (const BodyMotion motion : {BodyMotion::dynamic, BodyMotion::kinematic}) {
      World world;
      const Box sheet{{0.01, 1, 1}};
      const BodyId gate =
          *world.add({.pose = {{0.5, 0, 0}}, .shape = sheet, .motion = BodyMotion::fixed, .sensor = true});
      const BodyId ball = *world.add({.shape = Sphere{0.02}, .awake = false});
      const BodyId door = *world.add(
          {.pose = {{-random.uniform(1, 2), 0, 0}}, .shape = sheet, .motion = motion, .velocity = {speed, 0, 0}});
      int gate_events = 0;
      for (int i = 0; i < 60; ++i) {
        run(world, 1, {.gravity = {}});
        ASSERT_GT(position_of(world, ball).x, position_of(world, door).x) << speed;
        for (const ContactEvent& event : world.events()) gate_events += event.a == ball && event.b == gate ? 1 : 0;
      }
      EXPECT_EQ(gate_events, 2) << speed;
    }
  }
}

TEST(Hits, ASwungBatHitsABall) {
  World world;
  ASSERT_TRUE(
      world.add({.shape = Box{{1, 0.01, 0.1}}, .motion = BodyMotion::kinematic, .angular_velocity = {0, 0, 50}}));
  const BodyId ball = *world.add({.pose = {{0.3, 0.7, 0}}, .shape = Sphere{0.03}});
  run(world, 4, {.gravity = {}});
  EXPECT_GT(length(velocity_of(world, ball)), 30);
}

TEST(Hits, ABouncePassesAlongARow) {
  for (const double gap : {0.0, 0.001, 0.02}) {
    World world;
    const auto add_ball = [&](double x, double speed) {
      return *world.add({.pose = {{x, 0, 0}}, .shape = Sphere{0.1}, .velocity = {speed, 0, 0}, .restitution = 1});
    };
    BodyId last = add_ball(-0.6, 2);
    for (int i = 0; i < 5; ++i) last = add_ball(i * (0.2 + gap), 0);
    run(world, 40, {.gravity = {}});
    for (const BodyId id : world.bodies()) EXPECT_NEAR(velocity_of(world, id).x, id == last ? 2 : 0, 1e-6) << gap;
  }
}

TEST(Hits, ABallBouncesOffALightCrateOnTheFloor) {
  World world;
  add_fixed(world);
  ASSERT_TRUE(world.add({.pose = {{0, 0, 0.5}}, .shape = cube, .mass = 1}));
  const BodyId ball = *world.add({.pose = {{0, 0, 2.1}}, .shape = Sphere{0.1}, .mass = 1, .restitution = 0.8});
  run(world, 49);
  EXPECT_NEAR(position_of(world, ball).z, 1.1 + 0.64, 0.03);
}

TEST(Hits, ALandingTellsItsSpeedAndImpulseOnce) {
  Random random(5);
  for (int i = 0; i < 40; ++i) {
    World world;
    add_fixed(world);
    const double drop = random.uniform(0.5, 3);
    const double restitution = i % 2 * 0.5;
    ASSERT_TRUE(world.add({.pose = {{1, 2, 0.5 + drop}}, .shape = cube, .mass = 2, .restitution = restitution}));
    while (world.events().empty()) run(world, 1);
    const ContactEvent hit = world.events()[0];
    const double speed = std::sqrt(2 * gravity * drop);
    EXPECT_NEAR(hit.speed, speed, 0.07);
    EXPECT_NEAR(hit.impulse, 2 * (1 + restitution) * speed, 0.4);
    EXPECT_EQ(hit.normal, (Vec3{0, 0, 1}));
    EXPECT_LT(length(hit.point - Vec3{1, 2, 0}), 0.01);
    EXPECT_TRUE(world.validate());
    for (int later = 0; later < 30 && restitution == 0; ++later) {
      run(world, 1);
      ASSERT_TRUE(world.events().empty()) << drop;
    }
  }
}

TEST(Loads, SmallStacksAndHeavyLoadsStand) {
  for (const auto& [half, top_density] : {std::pair{0.002, 1.0}, {0.05, 1.0}, {0.5, 1000.0}}) {
    World world;
    add_fixed(world);
    const int count = top_density > 1 ? 2 : 10;
    BodyId top;
    for (int i = 1; i <= count; ++i) {
      top = *world.add({.pose = {Vec3{0.01 * (i % 3), 0, 2.0 * i - 1} * half},
                        .shape = Box{{half, half, half}},
                        .density = i == count ? top_density : 1});
    }
    const Vec3 start = position_of(world, top);
    run(world, 200, {.sleep_speed = 0});
    EXPECT_LT(length(position_of(world, top) - start), 0.003 * count * half) << half;
  }
}

TEST(Levels, AFlushSeamCatchesNothingAndALipDoes) {
  const Vec3 half{1, 1, 0.1};
  for (const Shape& tile : {Shape{Box{half}}, Shape{*Mesh::create(box_triangles(-half, half))}}) {
    for (const double lip : {0.0, 0.003}) {
      World world;
      add_fixed(world, tile, {{0, 0, -0.1}}, 0);
      add_fixed(world, tile, {{2, 0, lip - 0.1}}, 0);
      const BodyId id = *world.add({.pose = {{0, 0, 0.05}}, .shape = Box{{0.3, 0.3, 0.05}}, .velocity = {1, 0, 0}});
      run(world, 100);
      EXPECT_NEAR(velocity_of(world, id).x, lip == 0 ? 1 : 0, 0.01) << type_name(tile);
    }
  }
}

TEST(Levels, ACrateThatJustOverhangsIsNotPushedOffByTheSide) {
  const Mesh table = *Mesh::create(box_triangles({-1, -1, -0.2}, {1, 1, 0}));
  Random random(1);
  for (int i = 0; i < 500; ++i) {
    const Vec3 place{0.7 + random.uniform(-5e-5, 5e-5), 0, 0.05 - random.uniform(0, 2e-4)};
    const Quat tilt = Quat::from_axis_angle(random.direction(), random.uniform(0, 4e-4));
    const ContactSet found = *contacts(table, {}, Box{{0.3, 0.3, 0.05}}, {place, tilt}, 0.01);
    ASSERT_LT(found.deepest()->depth, 1e-3) << i;
  }
}

TEST(Levels, ABodyKeepsTheShapeThatWasGiven) {
  World world;
  const Mesh room = room_of(2);
  const BodyId id = add_fixed(world, room);
  ASSERT_TRUE(world.add({.shape = cube}));
  world.update();
  EXPECT_TRUE(world.contacts().empty());
  BodyDef def = *world.body(id);
  EXPECT_EQ(&std::get<Mesh>(def.shape).data(), &room.data());
  def.motion = BodyMotion::dynamic;
  ASSERT_TRUE(world.set_body(id, def));
  world.update();
  EXPECT_EQ(world.contacts().size(), 1U) << "a dynamic body is a solid";
}

/// A mesh of 64 sides about the z axis, from the four corners of its section, in millimetres.
Mesh turned_part(const std::array<Vec3, 4>& section) {
  TriangleMesh bush;
  constexpr std::uint32_t sides = 64;
  for (std::uint32_t i = 0; i < sides; ++i) {
    const Quat turn = Quat::from_axis_angle({0, 0, 1}, 2 * std::numbers::pi * i / sides);
    for (const Vec3& corner : section) bush.vertices.push_back(rotate(turn, corner / 1000));
    const std::uint32_t next = 4 * ((i + 1) % sides);
    for (std::uint32_t k = 0; k < 4; ++k) add_quad(bush, 4 * i + k, next + k, next + (k + 1) % 4, 4 * i + (k + 1) % 4);
  }
  return *Mesh::create(bush);
}

Mesh bush_with_hole() { return turned_part({{{4.05, 0, 0}, {12, 0, 0}, {12, 0, 9}, {4.05, 0, 9}}}); }

TEST(Levels, ATiltedMeshPegHasItsProvenDepth) {
  const Mesh bush = bush_with_hole();
  const Mesh peg = turned_part({{{1, 0, -25}, {4, 0, -25}, {4, 0, 25}, {1, 0, 25}}});
  Random random(1);
  for (int i = 0; i < 30; ++i) {
    const Quat tilt =
        Quat::from_axis_angle(normalized(Vec3{random.uniform(-1, 1), 1, 0}), random.uniform(-0.008, 0.008));
    const Pose pose{{random.uniform(2e-4, 4e-4), random.uniform(-2e-4, 2e-4), i % 2 == 0 ? 0.01 : 0.027},
                    tilt * Quat::from_axis_angle({0, 0, 1}, random.uniform(0, 1))};
    const ContactSet found = *contacts(bush, {}, peg, pose);
    ASSERT_FALSE(found.empty());
    const double proven = closest_points(bush, {}, peg, pose).depth;
    // The shortest way out may lead into the corner of two facets, and is then longer than that off either.
    std::vector<Plane> walls;
    for (const Contact& contact : found) walls.push_back({contact.normal, contact.depth});
    const std::optional<detail::NearestPoint> way_out = detail::nearest_in_front(walls, 1e-9, 1);
    ASSERT_TRUE(way_out) << i;
    EXPECT_NEAR(length(way_out->point), proven, 0.02 * proven) << i;
    EXPECT_NEAR(found.deepest()->depth, proven, 0.1 * proven) << i;
  }
}

TEST(Levels, APegThatLeansIntoTheWallOfItsHoleIsShallow) {
  for (const double height : {0.027, 0.01}) {
    const ContactSet found = *contacts(bush_with_hole(), {}, Cylinder{0.004, 0.025}, {{0.0003, 0, height}});
    ASSERT_FALSE(found.empty());
    EXPECT_NEAR(found.deepest()->depth, 0.000255, 5e-6);
  }
}

TEST(Levels, APegDropsIntoItsHole) {
  std::vector<CompoundChild> walls;
  for (int i = 0; i < 8; ++i) {
    const Quat turn = Quat::from_axis_angle({0, 0, 1}, i * std::numbers::pi / 4);
    walls.push_back({Box{{0.002, 0.003, 0.009}}, {rotate(turn, {0.00605, 0, 0}), turn}});
  }
  for (const double height : {0.0345, 0.036, 0.04}) {
    World world;
    add_fixed(world);
    add_fixed(world, *Compound::create(walls));
    const BodyId peg = *world.add({.pose = {{0, 0, height}}, .shape = Cylinder{0.004, 0.025}});
    run(world, 30);
    EXPECT_NEAR(position_of(world, peg).z, 0.025, 1e-4);
  }
}

}  // namespace
}  // namespace impinge::testing
