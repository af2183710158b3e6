#include <sstream>
#include <type_traits>

#include "dynamics/worlds.h"
#include "impinge/dynamics/jacobian.h"

namespace impinge::testing {
namespace {

static_assert(!std::is_convertible_v<BodyId, Attachment>);

TEST(Collision, BothProducersPointTheWayThatIMustMove) {
  for (const bool ground_first : {true, false}) {
    World world;
    if (ground_first) add_fixed(world);
    const BodyId ball = *world.add({.pose = {{1, 2, 0.25}}, .shape = Sphere{0.5}});
    if (!ground_first) add_fixed(world);
    const std::vector<Collision> found = find_contacts(world);
    const std::vector<Collision> on_ground = *find_ground_contacts(world);
    ASSERT_EQ(found.size(), 1U);
    ASSERT_EQ(on_ground.size(), 1U);
    Collision expected{ball, static_world, {1, 2, -0.125}, {0, 0, 1}, 0.25};
    EXPECT_EQ(on_ground[0], expected);
    EXPECT_TRUE(on_ground[0].is_world_j() && on_ground[0].attachment_j().is_world());
    expected.body_j = world.body_at(ground_first ? 0 : 1);
    EXPECT_EQ(found[0], expected);
    EXPECT_EQ(found[0].attachment_j().body(), expected.body_j);
  }
}

TEST(Collision, MovingIByTheAnswerSeparatesThePair) {
  Random random(1);
  for (int i = 0; i < 50; ++i) {
    World world;
    ASSERT_TRUE(world.add({.pose = random.pose(0.2), .shape = cube}));
    ASSERT_TRUE(world.add({.pose = random.pose(0.2), .shape = Sphere{0.3}}));
    const Collision found = find_contacts(world).at(0);
    Pose pose = *world.pose(found.body_i);
    pose.position += found.contact_normal * (found.penetration_depth + 1e-6);
    ASSERT_TRUE(world.set_pose(found.body_i, pose));
    EXPECT_TRUE(find_contacts(world).empty());
  }
}

TEST(Collision, TerrainGivesItsSlopeAndSensorsGiveNothing) {
  const Shape terrain =
      *HeightField::create({.columns = 2, .rows = 2, .spacing_x = 4, .spacing_y = 4, .heights = {0, 3, 0, 3}});
  World world;
  ASSERT_TRUE(world.add({.pose = {{2, 1, 2}}, .shape = Sphere{0.5}}));
  ASSERT_TRUE(world.add({.pose = {{2, 1, 2}}, .shape = cube, .sensor = true}));
  const std::vector<Collision> found = *find_ground_contacts(world, terrain);
  ASSERT_EQ(found.size(), 1U);
  EXPECT_LT(length(found[0].contact_normal - Vec3{-0.6, 0, 0.8}), 1e-12);
  EXPECT_NEAR(found[0].penetration_depth, 0.1, 1e-12);
  EXPECT_TRUE(find_contacts(world).empty());
  EXPECT_FALSE(find_ground_contacts(world, HalfSpace{{0, 0, 0}}));
}

TEST(Collision, Prints) {
  std::ostringstream text;
  text << Collision{{3, 1}, static_world, {1, 2, 3}, {0, 0, 1}, 0.5};
  EXPECT_EQ(text.str(), "Collision(i: body 3.1, j: world, point: (1, 2, 3), normal: (0, 0, 1), depth: 0.5)");
}

TEST(Jacobian, GivesTheRateAtWhichPointsPart) {
  Random random(2);
  World world;
  const auto add = [&](std::uint32_t layer) {
    return *world.add({.pose = random.pose(1),
                       .shape = Cone{0.5, 1},
                       .layers = layer,
                       .mask = 0,
                       .velocity = random.point(1),
                       .angular_velocity = random.point(1)});
  };
  const BodyId i = add(1);
  const BodyId j = add(2);
  const Vec3 point = random.point(1);
  const Vec3 normal = random.direction();
  const double speed = *parting_speed(world, Attachment::to_body(i), Attachment::to_body(j), point, normal);
  const Vec3 on_i = to_local(*world.pose(i), point);
  const Vec3 on_j = to_local(*world.pose(j), point);
  run(world, 1, {.dt = 1e-7, .gravity = {}});
  EXPECT_NEAR(dot(normal, to_world(*world.pose(i), on_i) - to_world(*world.pose(j), on_j)) / 1e-7, speed, 1e-5);
}

TEST(Jacobian, AStaleOrUnknownBodyIsNeverTheWorld) {
  World world;
  const BodyId stale = *world.add({.shape = cube});
  ASSERT_TRUE(world.remove(stale));
  const Attachment live = Attachment::to_body(*world.add({.shape = cube}));
  for (const BodyId id : {stale, BodyId{}, BodyId{7, 0}, static_world}) {
    EXPECT_FALSE(contact_jacobian(world, live, Attachment::to_body(id), {}, {0, 0, 1}));
    EXPECT_FALSE(contact_constraint(world, world.bodies(), Attachment::to_body(id), live, {}, {0, 0, 1}, 0));
    EXPECT_FALSE(inverse_mass_matrix(world, {&id, 1}));
  }
  EXPECT_EQ(contact_jacobian(world, live, Attachment::world(), {}, {0, 0, 1})->j, JacobianRow{});
  EXPECT_FALSE(contact_constraint(world, {}, live, Attachment::world(), {}, {0, 0, 1}, 0));
}

TEST(Jacobian, ConstraintsMakeASlidingBallRoll) {
  World world;
  ASSERT_TRUE(world.add({.pose = {{0, 0, 0.5}}, .shape = Sphere{0.5}}));
  const Collision hit = find_ground_contacts(world)->at(0);
  ContactConstraint constraint = *contact_constraint(world, world.bodies(), hit.attachment_i(), hit.attachment_j(),
                                                     hit.contact_point, hit.contact_normal, hit.penetration_depth);
  std::vector<double> velocity{7, 0, -9, 0, 0, 0};
  ASSERT_TRUE(solve_contacts({&constraint, 1}, *inverse_mass_matrix(world, world.bodies()), velocity));
  const std::array<double, 6> rolling{5, 0, 0, 0, 10, 0};
  for (std::size_t k = 0; k < 6; ++k) EXPECT_NEAR(velocity[k], rolling[k], 1e-9);
}

}  // namespace
}  // namespace impinge::testing
