#include "dynamics/worlds.h"

namespace impinge::testing {
namespace {

/// How the bodies get their weight, if not from the step's gravity alone.
enum class Weight { scale, force };
constexpr std::array own_weights{Weight::scale, Weight::force};

/// Bodies on a floor that leans, so that no axis of the world is up.
class Planet {
 public:
  explicit Planet(Weight weight, double friction = 0.5) : weight_(weight) {
    add_fixed(world, HalfSpace{}, ground_, friction);
  }

  BodyId add(BodyDef body) {
    body.pose = ground_ * body.pose;
    body.gravity_scale = weight_ == Weight::scale ? 100 : 1;
    return bodies_.emplace_back(*world.add(body));
  }

  void run(int steps) {
    const Vec3 pull = rotate(ground_.rotation, {0, 0, -gravity});
    const double share = weight_ == Weight::scale ? 0.01 : 0;
    for (int i = 0; i < steps; ++i) {
      for (const BodyId id : bodies_) {
        if (weight_ == Weight::scale) break;
        ASSERT_TRUE(world.add_force(id, pull * world.mass_properties(id)->mass));
      }
      ASSERT_TRUE(step(world, {.gravity = pull * share, .sleep_speed = 0}));
    }
  }

  /// Of its centre of mass.
  Vec3 place_of(BodyId id) const {
    return to_local(ground_, to_world(*world.pose(id), world.mass_properties(id)->centre));
  }

  World world;

 private:
  Weight weight_;
  Pose ground_{{}, Quat::from_axis_angle({0.6, 0.8, 0}, 2)};
  std::vector<BodyId> bodies_;
};

TEST(Pull, AHeavyLoadStandsHoweverItGetsItsWeight) {
  for (const Weight weight : own_weights) {
    Planet planet(weight);
    planet.add({.pose = {{0, 0, 0.5}}, .shape = cube, .mass = 1});
    const BodyId load = planet.add({.pose = {{0, 0, 1.5}}, .shape = cube, .mass = 1000});
    planet.run(120);
    EXPECT_LT(length(planet.place_of(load) - Vec3{0, 0, 1.5}), 0.003);
  }
}

TEST(Pull, SoDoesAStackOfSmallCubes) {
  for (const Weight weight : own_weights) {
    Planet planet(weight);
    BodyId top;
    for (int i = 0; i < 10; ++i) top = planet.add({.pose = {{0, 0, 0.1 * i + 0.05}}, .shape = Box{{0.05, 0.05, 0.05}}});
    planet.run(200);
    EXPECT_LT(length(planet.place_of(top) - Vec3{0, 0, 0.95}), 0.003);
  }
}

TEST(Pull, ATinyDieComesToRestOnAFace) {
  Random random(1);
  for (int i = 0; i < 40; ++i) {
    Planet planet(own_weights[i % 2]);
    const double half = random.uniform(0.001, 0.003);
    const BodyId die = planet.add({.pose = {{0, 0, 5 * half}, random.rotation()}, .shape = Box{{half, half, half}}});
    planet.run(120);
    EXPECT_NEAR(planet.place_of(die).z, half, 0.01 * half) << i;
  }
}

TEST(Pull, AnElasticBodyKeepsItsEnergy) {
  Random random(2);
  for (int i = 0; i < 40; ++i) {
    Planet planet(own_weights[i % 2], 0);
    const BodyId id = planet.add({.pose = {{0, 0, 1}, random.rotation()},
                                  .shape = assorted_shapes(random.uniform(0.02, 0.3))[i / 2 % 4],
                                  .mass = 1,
                                  .restitution = 1});
    const double height = planet.place_of(id).z;
    planet.run(200);
    EXPECT_NEAR(totals_of(planet.world).kinetic / gravity + planet.place_of(id).z, height, 0.005) << i;
  }
}

TEST(Pull, ABoxIsNotPressedIntoTheFloor) {
  World world;
  add_fixed(world);
  const BodyId box = *world.add({.pose = {{0, 0, 0.5}}, .shape = cube, .mass = 1});
  for (int i = 0; i < 60; ++i) {
    ASSERT_TRUE(world.add_force(box, {0, 0, -1000 * gravity}));
    run(world, 1);
  }
  EXPECT_NEAR(position_of(world, box).z, 0.5, 0.001);
}

}  // namespace
}  // namespace impinge::testing
