#include "dynamics/worlds.h"

namespace impinge::testing {
namespace {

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

/// The deepest overlap at the last update, as a share of the smaller body's radius.
double deepest_share(const World& world) {
  const auto radius_of = [&](BodyId id) { return bounding_radius(world.body(id)->shape, {}); };
  double deepest = 0;
  world.for_each_contact([&](const TouchingPoint& point) {
    deepest = std::max(deepest, point.contact.depth / std::min(radius_of(point.a), radius_of(point.b)));
  });
  return deepest;
}

void shake_room(double size, double dt, std::uint64_t seed, double most_overlap = 0.1) {
  SCOPED_TRACE(::testing::Message() << "size " << size << ", seed " << seed);
  World world;
  const double half = 4 * size;
  add_fixed(world, room_of(half));
  throw_bodies(world, size, seed);
  double least = totals_of(world, -half).energy();
  for (int i = 0; i < 200; ++i) {
    run(world, 1, {.dt = dt});
    const double energy = totals_of(world, -half).energy();
    ASSERT_LT(energy, 1.01 * least) << "step " << i;
    ASSERT_LT(deepest_share(world), most_overlap) << "step " << i;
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
  for (const double size : {0.005, 0.01, 0.05}) {
    for (std::uint64_t seed = 1; seed <= 15; ++seed) shake_room(size, 1.0 / 60, seed, 0.03);
  }
}

TEST(Property, NorWhereABodyIsWedgedOrCarried) {
  // A light body under a heavy one, an ellipsoid that rocks, and a speck between a heavy body and a wall.
  for (const std::uint64_t seed : {157U, 193U, 486U, 4414U}) shake_room(0.005, 1.0 / 60, seed, 0.03);
  for (const std::uint64_t seed : {224U, 260U, 894U}) shake_room(0.01, 1.0 / 60, seed, 0.03);
  // A large body beside a small one that spins, and a box that falls over on to its second edge.
  for (const std::uint64_t seed : {490U, 718U}) shake_room(0.2, 1.0 / 60, seed);
  shake_room(0.4, 1.0 / 60, 1046);
  // A heavy body that waits at a light one, and one that a light one wedges up.
  shake_room(50, std::sqrt(50) / 60, 10367);
  shake_room(1, 1.0 / 60, 10098);
  shake_room(0.3, 1.0 / 60, 10226);
  // A body that goes deep beside another face of the room, and two that swing into each other.
  shake_room(0.3, 1.0 / 60, 11507);
  for (const std::uint64_t seed : {161U, 415U}) shake_room(1, 1.0 / 60, seed);
  // Compounds that spin into a ball.
  for (const std::uint64_t seed : {133U, 168U, 244U, 1532U}) shake_room(1, 1.0 / 60, seed);
}

TEST(Property, NorInACrowd) {
  World world = heap(6, 8, 4);
  for (const BodyId id : world.bodies()) {
    BodyDef def = *world.body(id);
    def.restitution = 1;
    def.friction = 0;
    ASSERT_TRUE(world.set_body(id, def));
  }
  double least = totals_of(world).energy();
  for (int i = 0; i < 150; ++i) {
    run(world, 1);
    ASSERT_LT(totals_of(world).energy(), 1.005 * least) << i;
    least = std::min(least, totals_of(world).energy());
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
      EXPECT_LT(totals_of(world).kinetic, 1.001 * before.kinetic) << size << ' ' << seed;
    }
  }
}

}  // namespace
}  // namespace impinge::testing
