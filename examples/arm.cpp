// A two-link arm falls onto a table. The arm has its own coordinates, two joint angles, and brings its own Jacobians
// and inverse mass to the contact solver.

#include <cmath>
#include <cstdio>

#include "impinge/dynamics/solver.h"
#include "impinge/query/pair.h"

using namespace impinge;

namespace {

/// Links of 1 m that swing in the x-z plane from a shoulder at the origin, with 1 kg at the elbow and at the hand.
struct Arm {
  std::array<double, 2> angles{0.3, -0.9};  // the upper link's from +x, and the lower's from the upper
  std::array<double, 2> rates{};

  Vec3 elbow() const { return {std::cos(angles[0]), 0, std::sin(angles[0])}; }
  Vec3 hand() const { return elbow() + Vec3{std::cos(angles[0] + angles[1]), 0, std::sin(angles[0] + angles[1])}; }

  /// How fast a `point` of the lower link moves along `direction`, per unit rate of each joint.
  std::vector<double> jacobian(const Vec3& point, const Vec3& direction) const {
    const Vec3 axis{0, -1, 0};
    return {dot(cross(axis, point), direction), dot(cross(axis, point - elbow()), direction)};
  }

  std::array<double, 4> inverse_mass() const {
    const double c = std::cos(angles[1]);
    const double det = 2 - c * c;
    return {1 / det, -(1 + c) / det, -(1 + c) / det, (3 + 2 * c) / det};
  }

  /// Gravity, the Coriolis terms and some damping in the joints.
  void accelerate(double dt) {
    const double s = std::sin(angles[1]);
    const double shoulder = -9.81 * (elbow().x + hand().x) + s * rates[1] * (2 * rates[0] + rates[1]) - 2 * rates[0];
    const double joint = -9.81 * (hand().x - elbow().x) - s * rates[0] * rates[0] - 2 * rates[1];
    const auto inverse = inverse_mass();
    rates[0] += dt * (inverse[0] * shoulder + inverse[1] * joint);
    rates[1] += dt * (inverse[2] * shoulder + inverse[3] * joint);
  }
};

}  // namespace

int main() {
  const Shape hand = Sphere{0.05};
  const Shape table = HalfSpace{{0, 0, 1}, -1.2};
  const SolverSettings settings{.dt = 0.002};
  Arm arm;
  ContactConstraint constraint{.friction = 1};

  for (int i = 0; i < 2500; ++i) {
    arm.accelerate(settings.dt);

    // The table is A and the hand is B, so the normal is the way that the hand must move.
    const Contact contact = closest_points(table, {}, hand, {arm.hand()});
    constraint.normal = arm.jacobian(contact.point_b, contact.normal);
    constraint.tangents[0] = arm.jacobian(contact.point_b, {1, 0, 0});
    constraint.penetration_depth = contact.depth;
    const auto solved = solve_contacts({&constraint, 1}, arm.inverse_mass(), arm.rates, settings);
    if (!solved) return std::puts(solved.error().message.c_str()), 1;

    for (const int joint : {0, 1}) arm.angles[joint] += arm.rates[joint] * settings.dt;
  }
  std::printf("the hand rests at z = %.3f m, and the table bears %.0f N\n", arm.hand().z,
              constraint.impulse[0] / settings.dt);
}
