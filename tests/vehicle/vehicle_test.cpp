#include "impinge/vehicle/vehicle.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <numbers>

#include "base/sin_cos.h"
#include "support/random.h"
#include "vehicle/car.h"

namespace impinge::vehicle {

using namespace detail;

namespace {

using testing::Random;
constexpr Shape saloon{0.9, 1.1};
constexpr double pi = std::numbers::pi;

auto bits(const Body& body) {
  return std::bit_cast<std::array<std::uint64_t, 5>>(
      std::array{body.position.x, body.position.y, body.heading, body.forward_speed, body.lateral_speed});
}

Body random_car(Random& random, double reach) {
  return {{random.uniform(-reach, reach), random.uniform(-reach, reach)},
          random.uniform(-7, 7),
          random.uniform(-5, 30),
          random.uniform(-3, 3)};
}

/// On a coarse grid, so that ties and coincident discs are common.
Body tied_car(Random& random) {
  return {{1.1 * random.integer(-1, 1), 1.1 * random.integer(-1, 1)},
          pi / 2 * random.integer(-2, 2),
          10.0 * random.integer(0, 1),
          -1.0 * random.integer(-1, 1)};
}

std::vector<Body> heap(Random& random, std::size_t count, double reach) {
  std::vector<Body> field(count);
  for (Body& car : field) car = random_car(random, reach);
  return field;
}

double brute_depth(const Body& a, const Body& b) {
  double depth = 0;
  for (const Vec2& p : discs(a, saloon)) {
    for (const Vec2& q : discs(b, saloon)) depth = std::max(depth, 2 * saloon.radius - length(p - q));
  }
  return depth;
}

double brute_depth(const std::vector<Body>& field) {
  double depth = 0;
  for (std::size_t i = 0; i < field.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) depth = std::max(depth, brute_depth(field[i], field[j]));
  }
  return depth;
}

void expect_state(const Body& car, const Vec2& position, double lateral_speed) {
  EXPECT_NEAR(length(car.position - position), 0, 1e-12);
  EXPECT_NEAR(car.lateral_speed, lateral_speed, 1e-12);
}

TEST(SinCos, AgreesWithTheStandardLibrary) {
  Random random(1);
  for (int i = 0; i < 20000; ++i) {
    const double angle = random.uniform(-1, 1) * (i % 2 ? 7 : 1e4);
    const double slack = 4e-16 + 5e-17 * std::abs(angle);
    ASSERT_NEAR(sin_cos(angle).sin, std::sin(angle), slack);
    ASSERT_NEAR(sin_cos(angle).cos, std::cos(angle), slack);
  }
}

TEST(Vehicle, DiscsAndCoastingFollowTheHeading) {
  Body car{{1, 2}, pi / 2, 10, 2};
  EXPECT_NEAR(length(discs(car, saloon)[0] - Vec2{1, 3.1}), 0, 1e-15);
  EXPECT_NEAR(length(discs(car, saloon)[1] - Vec2{1, 0.9}), 0, 1e-15);
  coast(car, 0.5);
  expect_state(car, {0, 7}, 2);
}

TEST(Vehicle, BetweenIsTheDeepestOverlap) {
  Random random(2);
  for (int i = 0; i < 5000; ++i) {
    const std::vector<Body> pair = heap(random, 2, 3);
    const auto contact = between(pair[0], pair[1], saloon);
    ASSERT_NEAR(contact ? contact->depth : 0, brute_depth(pair), 1e-14);
    ASSERT_EQ(is_touching_any(pair[0], pair, saloon), contact.has_value());
    if (!contact) continue;
    const Vec2 disc_a = contact->point - contact->normal * (saloon.radius - contact->depth / 2);
    const auto centres = discs(pair[0], saloon);
    ASSERT_LT(std::min(length(disc_a - centres[0]), length(disc_a - centres[1])), 1e-14);
  }
}

TEST(Vehicle, NoseToTailExchangesNothingAndMovesTheChaser) {
  Body a{{0, 0}, 0, 40};
  Body b{{3.7, 0}, 0, 25};
  const Contact contact = resolve_pair(a, b, saloon).value_or(Contact{});
  EXPECT_EQ(contact.normal, (Vec2{1, 0}));
  EXPECT_EQ(contact.closing_speed, 15);
  expect_state(a, {-0.3, 0}, 0);
  expect_state(b, {3.7, 0}, 0);
}

TEST(Vehicle, DoorToDoorExchangesAllAndSharesByBlame) {
  for (const double restitution : {0.0, 0.5, 1.0}) {
    Body a{{0, 0}, 0, 20, 4};
    Body b{{0, 1.3}, 0, 25, -1};
    ASSERT_TRUE(resolve_pair(a, b, saloon, restitution));
    expect_state(a, {0, -0.4}, 1.5 - 2.5 * restitution);
    expect_state(b, {0, 1.4}, 1.5 + 2.5 * restitution);
  }
}

TEST(Vehicle, PartingCarsTakeHalfEachAndNoImpulse) {
  Body a{{0, 0}, 0, 20, -1};
  Body b{{0, 1.4}, 0, 20, 2};
  ASSERT_TRUE(resolve_pair(a, b, saloon));
  expect_state(a, {0, -0.2}, -1);
  expect_state(b, {0, 1.6}, 2);
}

TEST(Vehicle, CoincidentDiscsPartAlongTheBodiesOrSideways) {
  const Contact in_line = between({{0, 0}}, {{2.2, 0}}, saloon).value_or(Contact{});
  EXPECT_EQ(in_line.normal, (Vec2{1, 0}));
  EXPECT_EQ(in_line.depth, 1.8);
  Body a{{5, 5}};
  Body b = a;
  ASSERT_TRUE(resolve_pair(a, b, saloon));
  expect_state(a, {5, 4.1}, 0);
  expect_state(b, {5, 5.9}, 0);
}

TEST(Vehicle, SwappingGivesTheSameBitsAndKeepsHeadingAndForwardSpeed) {
  Random random(3);
  for (int i = 0; i < 20000; ++i) {
    const Body a = i % 2 ? tied_car(random) : random_car(random, 3);
    const Body b = i % 2 ? tied_car(random) : random_car(random, 3);
    if (bits(a) == bits(b)) continue;
    std::array<Body, 2> one{a, b};
    std::array<Body, 2> other{a, b};
    const auto forth = resolve_pair(one[0], one[1], saloon, 0.3);
    const auto back = resolve_pair(other[1], other[0], saloon, 0.3);
    ASSERT_EQ(forth, between(a, b, saloon));
    ASSERT_EQ(forth, back ? std::optional(reversed(*back)) : std::nullopt);
    ASSERT_EQ(bits(one[0]), bits(other[0]));
    ASSERT_EQ(bits(one[1]), bits(other[1]));
    ASSERT_EQ(bits({a.position, one[0].heading, one[0].forward_speed, a.lateral_speed}), bits(a));
    ASSERT_TRUE(forth || (bits(one[0]) == bits(a) && bits(one[1]) == bits(b)));
  }
}

TEST(VehicleField, ClearsDenseHeapsInOneCall) {
  Random random(4);
  for (int i = 0; i < 200; ++i) {
    const std::vector<Body> before = heap(random, 12, 4);
    std::vector<Body> field = before;
    const auto result = resolve_all(field, saloon);
    ASSERT_TRUE(result);
    ASSERT_LT(brute_depth(field), 1e-3);
    ASSERT_NEAR(result->remaining_depth, brute_depth(field), 1e-12);
    for (std::size_t k = 0; k < field.size(); ++k) {
      ASSERT_EQ(field[k].heading, before[k].heading);
      ASSERT_EQ(field[k].forward_speed, before[k].forward_speed);
      ASSERT_LT(length(field[k].position - before[k].position), 15);
    }
    const auto& found = result->contacts;
    for (std::size_t k = 0; k < found.size(); ++k) {
      ASSERT_LT(found[k].a, found[k].b);
      ASSERT_TRUE(k == 0 || std::pair(found[k - 1].a, found[k - 1].b) < std::pair(found[k].a, found[k].b));
    }
  }
}

TEST(VehicleField, LaterPassesMovePositionsOnly) {
  Random random(5);
  std::vector<Body> once = heap(random, 20, 4);
  std::vector<Body> fully = once;
  const auto cut_short = resolve_all(once, saloon, {.max_passes = 1});
  ASSERT_TRUE(cut_short && resolve_all(fully, saloon));
  EXPECT_GT(cut_short->remaining_depth, 0.1);
  EXPECT_NEAR(cut_short->remaining_depth, brute_depth(once), 1e-12);
  for (std::size_t k = 0; k < once.size(); ++k) EXPECT_EQ(once[k].lateral_speed, fully[k].lateral_speed);
}

TEST(VehicleField, TheOrderOfTheCarsChangesNothing) {
  Random random(6);
  std::vector<Body> field = heap(random, 30, 8);
  std::vector<Body> backwards(field.rbegin(), field.rend());
  ASSERT_TRUE(resolve_all(field, saloon) && resolve_all(backwards, saloon));
  std::reverse(backwards.begin(), backwards.end());
  EXPECT_EQ(field, backwards);
}

TEST(VehicleField, ClearsCarsParkedOnOneSpot) {
  std::vector<Body> field(8, Body{{5e5, 5e6}});
  ASSERT_TRUE(resolve_all(field, saloon));
  EXPECT_LT(brute_depth(field), 1e-3);
}

TEST(VehicleField, RefusesBadInputAndWritesNothing) {
  std::vector<Body> field{{{0, 0}}, {{0, 1}}, {{0, 9}, NAN}};
  EXPECT_EQ(resolve_all(field, saloon).error().message, "car 2: heading: must be finite and within 1e30");
  EXPECT_EQ(field[1].position.y, 1);
  field.pop_back();
  EXPECT_FALSE(resolve_all(field, {0, 1}));
  EXPECT_FALSE(resolve_all(field, saloon, {.restitution = 2}));
  EXPECT_FALSE(resolve_all(field, saloon, {.max_passes = 0}));
  EXPECT_TRUE(resolve_all({}, saloon)->contacts.empty());
}

TEST(Advance, WritesNothingIfACarWouldLeaveTheRange) {
  std::vector<Body> cars{{.forward_speed = 1e20}};
  EXPECT_FALSE(advance(cars, {}, 1e20));
  EXPECT_EQ(cars[0].position.x, 0);
}

TEST(Advance, CarsThatMeetHeadOnNeverPass) {
  for (int i = 0; i < 20; ++i) {
    std::vector<Body> cars{{.forward_speed = 90},
                           {.position = {20 + 0.3 * i, 0}, .heading = 3.141592653589793, .forward_speed = 90}};
    std::size_t knocks = 0;
    for (int frame = 0; frame < 10; ++frame) knocks = advance(cars, {}, 1.0 / 30)->contacts.size();
    EXPECT_EQ(knocks, 1U);
    EXPECT_LT(cars[0].position.x, cars[1].position.x);
  }
}

}  // namespace
}  // namespace impinge::vehicle
