#include "impinge/dynamics/solver.h"

#include <gtest/gtest.h>

#include "support/random.h"

namespace impinge {
namespace {

/// A particle of 2 kg on the ground.
const std::vector<double> particle_inverse_mass{0.5, 0, 0, 0, 0.5, 0, 0, 0, 0.5};

ContactConstraint particle_contact() { return {.normal = {0, 0, 1}, .tangents = {{{1, 0, 0}, {0, 1, 0}}}}; }

Vec3 solve_particle(ContactConstraint& contact, const Vec3& before) {
  std::array<double, 3> velocity{before.x, before.y, before.z};
  const auto report = solve_contacts({&contact, 1}, particle_inverse_mass, velocity, {.dt = 0.1});
  EXPECT_TRUE(report && report->converged);
  return {velocity[0], velocity[1], velocity[2]};
}

TEST(Solver, FrictionIsRoundAndSticksInsideItsCone) {
  ContactConstraint contact = particle_contact();
  EXPECT_LT(length(solve_particle(contact, {3, 4, -2}) - Vec3{2.4, 3.2, 0}), 1e-12);
  EXPECT_NEAR(contact.impulse[0], 4, 1e-12);
  EXPECT_LT(length(solve_particle(contact, {0.6, -0.7, -2})), 1e-12);
}

TEST(Solver, NeverPulls) {
  ContactConstraint contact = particle_contact();
  contact.impulse = {9, 1, 1};
  EXPECT_LT(length(solve_particle(contact, {1, 2, 3}) - Vec3{1, 2, 3}), 1e-12);
  EXPECT_EQ(contact.impulse[0], 0);
}

TEST(Solver, BouncesClosesGapsAndUndoesPenetration) {
  ContactConstraint contact = particle_contact();
  contact.penetration_depth = -0.1;
  EXPECT_NEAR(solve_particle(contact, {0, 0, -5}).z, -1, 1e-12);
  contact.penetration_depth = 0.1;
  EXPECT_NEAR(solve_particle(contact, {0, 0, -5}).z, 0.2, 1e-12);
  contact.restitution = 0.6;
  EXPECT_NEAR(solve_particle(contact, {0, 0, -5}).z, 3, 1e-12);
  contact.penetration_depth = -0.6;
  EXPECT_NEAR(solve_particle(contact, {0, 0, -5}).z, -5, 1e-12);
}

TEST(Solver, FrictionOpposesTheSlipWhateverTheMassMatrix) {
  const std::vector<double> inverse_mass{3, 1, 0.2, 1, 1, 0, 0.2, 0, 1};
  ContactConstraint contact = particle_contact();
  std::vector<double> velocity{5, 7, -1};
  ASSERT_TRUE(solve_contacts({&contact, 1}, inverse_mass, velocity)->converged);
  const Vec3 friction{contact.impulse[1], contact.impulse[2], 0};
  const Vec3 slip = normalized(Vec3{velocity[0], velocity[1], 0});
  EXPECT_LT(length(friction + slip * (0.5 * contact.impulse[0])), 1e-8);
  EXPECT_NEAR(velocity[2], 0, 1e-8);
}

TEST(Solver, RandomFrictionlessSystemsAreComplementary) {
  testing::Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    std::vector<double> velocity(8);
    for (double& v : velocity) v = random.uniform(-1, 1);
    std::vector<ContactConstraint> contacts(5, {.normal = std::vector<double>(8)});
    for (ContactConstraint& contact : contacts) {
      for (double& entry : contact.normal) entry = random.uniform(-1, 1);
    }
    const auto diagonal = [](std::span<const double> impulse, std::span<double> change) {
      for (std::size_t k = 0; k < impulse.size(); ++k) change[k] = impulse[k] / static_cast<double>(k + 1);
    };
    ASSERT_TRUE(solve_contacts(contacts, diagonal, velocity, {.max_iterations = 20000})->converged);
    for (const ContactConstraint& contact : contacts) {
      double speed = 0;
      for (std::size_t k = 0; k < 8; ++k) speed += contact.normal[k] * velocity[k];
      ASSERT_NEAR(std::min(speed, contact.impulse[0]), 0, 1e-7);
    }
  }
}

// Two links of 1 m with 1 kg at the end of each. The upper lies along +x and the lower hangs from it, so that the
// shoulder alone lifts the hand and both joints move it sideways: M = [3 1; 1 1], up = (1, 0), sideways = (1, 1).
TEST(Solver, ATwoLinkArmStopsItsHandOnTheTable) {
  const std::vector<double> inverse_mass{0.5, -0.5, -0.5, 1.5};
  ContactConstraint hand{.normal = {1, 0}, .tangents = {{{1, 1}, {}}}, .friction = 0.25};
  std::vector<double> rates{-1, 3};
  ASSERT_TRUE(solve_contacts({&hand, 1}, inverse_mass, rates)->converged);
  // Both masses fell at 1 m/s. The hand slid at 2 m/s, and loses a quarter of the 2 N·s that stops them.
  EXPECT_NEAR(hand.impulse[0], 2, 1e-9);
  EXPECT_NEAR(rates[0], 0, 1e-9);
  EXPECT_NEAR(rates[1], 1.5, 1e-9);
}

TEST(Solver, SaysWhenContactsContradictEachOther) {
  std::vector<ContactConstraint> squeeze{{.normal = {1}, .penetration_depth = 1},
                                         {.normal = {-1}, .penetration_depth = 1}};
  std::vector<double> velocity{0};
  EXPECT_FALSE(solve_contacts(squeeze, std::vector<double>{1}, velocity)->converged);
}

TEST(Solver, RefusesBadInputAndWritesNothing) {
  std::vector<ContactConstraint> contacts{particle_contact(), {.normal = {0, 1}}};
  std::vector<double> velocity{0, 0, -1};
  const auto refusal = [&](const std::vector<double>& matrix) {
    return solve_contacts(contacts, matrix, velocity).error().message;
  };
  EXPECT_EQ(refusal(particle_inverse_mass), "contact 1: a row has 2 entries for 3 velocities");
  EXPECT_EQ(refusal({1, 2}), "the inverse mass has 2 entries, not 9");
  EXPECT_EQ(refusal({1, 0, 0, 0, 1, 0, 0, 0, -1}), "contact 0: the inverse mass is negative along a row");
  contacts[0].friction = -1;
  EXPECT_EQ(refusal(particle_inverse_mass), "contact 0: friction: must not be negative");
  EXPECT_EQ(velocity[2], -1);
}

}  // namespace
}  // namespace impinge
