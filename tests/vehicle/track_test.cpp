// Cars of their own sizes and masses, and barriers.

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <numbers>

#include "impinge/vehicle/vehicle.h"
#include "support/random.h"

namespace impinge::vehicle {
namespace {

using impinge::testing::Random;

FieldOptions with_barriers(std::vector<std::vector<Vec2>> polylines, double restitution = 0) {
  return {.restitution = restitution, .barriers = *Barriers::create(std::move(polylines))};
}

std::vector<Body> mixed_field(Random& random, int count, double reach) {
  std::vector<Body> cars;
  cars.reserve(count);
  for (int i = 0; i < count; ++i) {
    cars.push_back({{random.uniform(-reach, reach), random.uniform(-reach, reach)},
                    random.uniform(-3, 3),
                    random.uniform(0, 40),
                    random.uniform(-5, 5),
                    random.uniform(200, 9000),
                    Shape{random.uniform(0.4, 1.3), random.uniform(0, 1.4)}});
  }
  return cars;
}

TEST(MixedCars, ALorryAndAKartKeepTheirMomentum) {
  Body lorry{.forward_speed = 20, .lateral_speed = 3, .mass = 9000, .shape = Shape{1.3, 1}};
  Body kart{.position = {0, 1.7}, .forward_speed = 20, .lateral_speed = -1, .shape = Shape{0.5, 1}};
  const Contact contact = *resolve_pair(lorry, kart, {}, 0.5);
  EXPECT_NEAR(contact.depth, 0.1, 1e-12);
  EXPECT_NEAR(contact.point.y, 1.25, 1e-12);
  EXPECT_NEAR(lorry.lateral_speed, 2.4, 1e-12);
  EXPECT_NEAR(kart.lateral_speed, 4.4, 1e-12);
  EXPECT_NEAR(lorry.position.y, -0.075, 1e-12);
}

TEST(MixedCars, EqualCarsAndFarBarriersChangeNoBit) {
  Random random(1);
  std::vector<Body> own = mixed_field(random, 20, 6);
  std::vector<Body> shared = own;
  for (Body& car : shared) car = {car.position, car.heading, car.forward_speed, car.lateral_speed};
  for (Body& car : own) car = {car.position, car.heading, car.forward_speed, car.lateral_speed, 777, Shape{0.8, 1.2}};
  EXPECT_EQ(advance(own, {}, 0.1, with_barriers({{{99, 0}, {99, 1}}}))->contacts,
            advance(shared, {0.8, 1.2}, 0.1)->contacts);
  for (std::size_t i = 0; i < own.size(); ++i) {
    EXPECT_EQ(own[i].position, shared[i].position);
    EXPECT_EQ(own[i].lateral_speed, shared[i].lateral_speed);
  }
}

TEST(MixedCars, HeadingsGiveTheBitsOfTheFirstRelease) {
  std::uint64_t hash = 0;
  for (int i = 1; i <= 300; ++i) {
    const Vec2 way = velocity({.heading = i / 32.0, .forward_speed = 1});
    for (const double part : {way.x, way.y}) hash = hash * 31 + std::bit_cast<std::uint64_t>(part);
  }
  EXPECT_EQ(hash, 0xdfee3edc772c1d8U);
}

TEST(Barrier, ACarSlidesAlongItsJointsOrBounces) {
  std::vector<Vec2> rail;
  for (int x = -10; x < 400; x += 3) rail.push_back({x + 0.0, 3});
  for (const double restitution : {0.0, 0.5}) {
    std::vector<Body> cars{{.forward_speed = 60, .lateral_speed = 9}};
    const FieldOptions track = with_barriers({rail}, restitution);
    const FieldResult first = *advance(cars, {}, 0.25, track);
    ASSERT_EQ(first.barrier_contacts.size(), 1U);
    EXPECT_NEAR(first.barrier_contacts[0].contact.closing_speed, 9, 1e-9);
    for (int i = 0; i < 105; ++i) ASSERT_TRUE(advance(cars, {}, 1.0 / 60, track));
    EXPECT_NEAR(cars[0].position.x, 120, 1e-9);
    EXPECT_NEAR(cars[0].lateral_speed, -9 * restitution, 1e-9);
  }
}

TEST(Barrier, StopsAnySpeedAPostAtTheWaistAndAFunnel) {
  std::vector<Body> cars{{.forward_speed = 1e5}};
  ASSERT_TRUE(advance(cars, {}, 1, with_barriers({{{500, -5}, {500, 5}}})));
  EXPECT_NEAR(cars[0].position.x, 498, 1e-9);

  cars = {{.lateral_speed = 10, .shape = Shape{0.5, 3}}};
  ASSERT_TRUE(advance(cars, {}, 1, with_barriers({{{0, 2}, {0, 9}}})));
  EXPECT_NEAR(cars[0].position.y, 1.5, 1e-9);

  cars = {{.forward_speed = 30}};
  const FieldOptions funnel = with_barriers({{{0, 3}, {60, 0}, {0, -3}}});
  for (int i = 0; i < 300; ++i) EXPECT_LT(advance(cars, {}, 1.0 / 60, funnel)->remaining_depth, 1e-6);
  EXPECT_NEAR(cars[0].position.x, 60 - 1.1 - 0.9 * std::sqrt(401), 0.5);
}

TEST(Barrier, ACarThatItStopsIsNotRunThroughFromBehind) {
  std::vector<Body> cars{{.position = {7.9, 0}, .forward_speed = 40}, {.position = {3.8, 0}, .forward_speed = 40}};
  ASSERT_TRUE(advance(cars, {}, 0.1, with_barriers({{{10, -50}, {10, 50}}})));
  EXPECT_NEAR(cars[0].position.x, 8, 1e-6);
  EXPECT_NEAR(cars[1].position.x, 4, 1e-6);
  EXPECT_NEAR(cars[1].position.y, 0, 1e-6);
}

TEST(Barrier, NoCarOfACrowdLeavesAPenWhateverTheirOrder) {
  constexpr int sides = 7;
  std::vector<Vec2> pen;
  const auto towards = [](double side) {
    return Vec2{std::cos(2 * std::numbers::pi * side / sides), std::sin(2 * std::numbers::pi * side / sides)};
  };
  for (int i = 0; i <= sides; ++i) pen.push_back({12 * towards(i).x, 12 * towards(i).y});
  const FieldOptions track = with_barriers({pen}, 0.3);
  for (std::uint64_t seed = 0; seed < 5; ++seed) {
    Random random(seed);
    std::vector<Body> cars = mixed_field(random, 14, 5);
    const std::vector<Body> start = cars;
    std::vector<Body> backwards(cars.rbegin(), cars.rend());
    for (int step = 0; step < 100; ++step) {
      EXPECT_LT(advance(cars, {}, 1.0 / 60, track)->remaining_depth, 0.01);
      ASSERT_TRUE(advance(backwards, {}, 1.0 / 60, track));
      for (const Body& car : cars) {
        for (const Vec2& disc : discs(car, {})) {
          for (int i = 0; i < sides; ++i) {
            const double reach = disc.x * towards(i + 0.5).x + disc.y * towards(i + 0.5).y + car.shape->radius;
            ASSERT_LT(reach, 12 * std::cos(std::numbers::pi / sides) + 1e-5);
          }
        }
      }
    }
    EXPECT_TRUE(std::equal(cars.begin(), cars.end(), backwards.rbegin()));
    for (std::size_t i = 0; i < cars.size(); ++i) {
      EXPECT_EQ(cars[i].heading, start[i].heading);
      EXPECT_EQ(cars[i].forward_speed, start[i].forward_speed);
    }
  }
}

TEST(Barrier, ACarPlacedAcrossItGoesToTheSideOfItsMiddle) {
  std::vector<Body> cars{{.position = {0.2, 0}}};
  EXPECT_LT(resolve_all(cars, {}, with_barriers({{{0, -5}, {0, 0.1}, {0, 5}}}))->remaining_depth, 1e-12);
  EXPECT_NEAR(cars[0].position.x, 2, 1e-12);
}

TEST(Barrier, BadInputIsRefused) {
  EXPECT_EQ(Barriers::create({{{0, 0}}}).error().message, "barriers[0]: must have at least 2 points");
  EXPECT_EQ(Barriers::create({{{0, 0}, {1e99, 0}}}).error().message, "barriers[0][1]: must be finite and within 1e30");
  EXPECT_EQ(validate(Body{.mass = 0}).error().message, "mass: must be positive (at least 1e-30)");
  EXPECT_EQ(validate(Body{.shape = Shape{0, 1}}).error().message, "shape.radius: must be positive");
}

}  // namespace
}  // namespace impinge::vehicle
