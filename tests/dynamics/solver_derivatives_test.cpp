#include <gtest/gtest.h>

#include "impinge/dynamics/solver.h"
#include "support/random.h"

namespace impinge {
namespace {

struct ContactProblem {
  std::vector<ContactConstraint> contacts;
  std::vector<double> inverse_mass;
  std::vector<double> velocity;

  /// The velocities, and then the impulses.
  std::vector<double> solve(ContactDerivatives* derivatives = nullptr) const {
    ContactProblem copy = *this;
    const SolverSettings settings{.dt = 0.1, .max_iterations = 20000, .tolerance = 1e-13};
    EXPECT_TRUE(solve_contacts(copy.contacts, inverse_mass, copy.velocity, settings, derivatives));
    for (const ContactConstraint& c : copy.contacts) {
      copy.velocity.insert(copy.velocity.end(), c.impulse.begin(), c.impulse.end());
    }
    return copy.velocity;
  }

  template <typename Input>
  void expect_differences(const ResultDerivative& given, std::size_t columns, Input input) const {
    std::vector<double> rows = given.velocity;
    rows.insert(rows.end(), given.impulse.begin(), given.impulse.end());
    constexpr double h = 1e-6;
    for (std::size_t j = 0; j < columns; ++j) {
      ContactProblem changed = *this;
      input(changed, j) += h;
      const std::vector<double> ahead = changed.solve();
      input(changed, j) -= 2 * h;
      const std::vector<double> behind = changed.solve();
      for (std::size_t i = 0; i < rows.size() / columns; ++i) {
        const double slope = (ahead[i] - behind[i]) / (2 * h);
        ASSERT_NEAR(rows[i * columns + j], slope, 1e-4 * (1 + std::abs(slope))) << "row " << i << ", column " << j;
      }
    }
  }

  ContactDerivatives checked_derivatives() const {
    ContactDerivatives found;
    solve(&found);
    using Problem = ContactProblem;
    if (found.by_velocity) {
      expect_differences(
          *found.by_velocity, velocity.size(), [](Problem & p, auto j) -> auto& { return p.velocity[j]; });
    }
    if (found.by_depth) {
      expect_differences(
          *found.by_depth, contacts.size(),
          [](Problem & p, auto j) -> auto& { return p.contacts[j].penetration_depth; });
    }
    if (found.by_friction) {
      expect_differences(
          *found.by_friction, contacts.size(), [](Problem & p, auto j) -> auto& { return p.contacts[j].friction; });
    }
    EXPECT_EQ(found.why_not.empty(), found.by_velocity && found.by_depth && found.by_friction);
    return found;
  }
};

std::vector<double> diagonal_of(const std::vector<double>& entries) {
  std::vector<double> matrix(entries.size() * entries.size());
  for (std::size_t i = 0; i < entries.size(); ++i) matrix[i * entries.size() + i] = entries[i];
  return matrix;
}

ContactProblem falling_particle(const Vec3& velocity, double depth) {
  return {{{.normal = {0, 0, 1}, .tangents = {{{1, 0, 0}, {0, 1, 0}}}, .penetration_depth = depth}},
          diagonal_of({1, 1, 1}),
          {velocity.x, velocity.y, velocity.z}};
}

ContactProblem box_on_four_corners(double sliding_speed) {
  ContactProblem box{{}, diagonal_of({1, 1, 1, 3, 3, 1.5}), {sliding_speed, 0, -1, 0, 0, 0}};
  for (const Vec3& corner : {Vec3{1, 1, -0.2}, Vec3{-1, -1, -0.2}, Vec3{1, -1, -0.2}, Vec3{-1, 1, -0.2}}) {
    const auto row = [&](const Vec3& way) {
      const Vec3 turn = cross(corner, way);
      return std::vector{way.x, way.y, way.z, turn.x, turn.y, turn.z};
    };
    box.contacts.push_back({row({0, 0, 1}), {row({1, 0, 0}), row({0, 1, 0})}, 0.01});
  }
  return box;
}

TEST(SolverDerivatives, AgreeWithFiniteDifferences) {
  testing::Random random(5);
  int whole = 0;
  for (int trial = 0; trial < 60; ++trial) {
    SCOPED_TRACE(trial);
    const auto numbers = [&](double low, double high) {
      std::vector<double> row(12);
      for (double& entry : row) entry = random.uniform(low, high);
      return row;
    };
    ContactProblem problem{{}, diagonal_of(numbers(0.5, 3)), numbers(-2, 2)};
    for (int k = 0; k < 3; ++k) {
      ContactConstraint contact{
          numbers(-1, 1), {}, random.uniform(-0.05, 0.05), random.uniform(0.05, 1), random.integer(0, 1) * 0.5};
      for (std::vector<double>& tangent : contact.tangents) {
        if (random.integer(0, 3) > 0) tangent = numbers(-1, 1);
      }
      problem.contacts.push_back(contact);
    }
    const ContactDerivatives found = problem.checked_derivatives();
    whole += found.by_velocity && found.by_depth && found.by_friction && !found.by_depth->impulse.empty() ? 1 : 0;
  }
  EXPECT_GE(whole, 58);
}

TEST(SolverDerivatives, AreAbsentAtAKink) {
  const ContactDerivatives grazing = falling_particle({1, 0, -1}, -0.1).checked_derivatives();
  EXPECT_FALSE(grazing.by_velocity || grazing.by_depth);
  EXPECT_EQ(grazing.why_not, "contact 0 is at the point of opening or slipping");

  const ContactDerivatives on_the_cone = falling_particle({0.5, 0, -2}, -0.1).checked_derivatives();
  EXPECT_FALSE(on_the_cone.by_velocity || on_the_cone.by_friction);

  const ContactDerivatives flush = falling_particle({3, 1, -1}, 0).checked_derivatives();
  EXPECT_TRUE(flush.by_velocity && flush.by_friction && !flush.by_depth);

  ContactProblem at_bounce_speed = falling_particle({3, 1, -0.5}, 0.01);
  at_bounce_speed.contacts[0].restitution = 0.5;
  EXPECT_FALSE(at_bounce_speed.checked_derivatives().by_velocity);
}

TEST(SolverDerivatives, ABoxOnFourCornersHasThemByItsVelocityButNotByOneDepth) {
  for (const double speed : {0.0, 0.1, 3.0}) {
    SCOPED_TRACE(speed);
    const ContactDerivatives found = box_on_four_corners(speed).checked_derivatives();
    EXPECT_TRUE(found.by_velocity && found.by_velocity->impulse.empty()) << found.why_not;
    EXPECT_FALSE(found.by_depth);
    EXPECT_EQ(found.by_friction.has_value(), speed < 1);
  }
}

TEST(SolverDerivatives, NeedAConvergedSolution) {
  ContactProblem box = box_on_four_corners(3);
  ContactDerivatives found;
  ASSERT_TRUE(solve_contacts(box.contacts, box.inverse_mass, box.velocity, {.max_iterations = 1}, &found));
  EXPECT_FALSE(found.by_velocity || found.by_depth || found.by_friction);
  EXPECT_EQ(found.why_not, "the solver has not converged");
}

}  // namespace
}  // namespace impinge
