#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "impinge/base/function_ref.h"
#include "impinge/base/result.h"
#include "impinge/base/vec3.h"

// The contact solver for a simulator that has its own coordinates, such as joint angles. It needs no `World`.

namespace impinge {

/// One contact between the things i and j. Each row is J = J_i - J_j, with one entry for each velocity of the system,
/// so that J·v is how fast i's point moves past j's along the row's direction.
struct ContactConstraint {
  /// Along the direction in which i must move to separate from j. The solver makes J·v ≥ 0.
  std::vector<double> normal;

  /// Along two unit directions at right angles to the normal and to each other. Leave one empty in a plane, and both
  /// for no friction.
  std::array<std::vector<double>, 2> tangents;

  /// Metres, positive when penetrating. If it is negative, the contact lets just that gap close within `dt`.
  double penetration_depth = 0;

  double friction = 0.5;   ///< Coulomb's coefficient, the same in every direction
  double restitution = 0;  ///< from 0 to 1

  /// On i, in N·s, along the normal and the two tangents. The solver starts from these and leaves its answer here.
  std::array<double, 3> impulse{};
};

/// How `solve_contacts` treats depths and hits, and when it stops.
struct SolverSettings {
  double dt = 1.0 / 60;              ///< the seconds for which the velocities will be used
  double recovery = 0.2;             ///< the share of a penetration to undo within `dt`, from 0 to 1
  double bounce_speed = 0.5;         ///< m/s; a slower hit does not bounce
  std::size_t max_iterations = 200;  ///< at least 1
  double tolerance = 1e-9;           ///< m/s; see `SolverReport::residual`
};

/// How a call of `solve_contacts` ended.
struct SolverReport {
  std::size_t iterations = 0;  ///< how many it took
  double residual = 0;         ///< the most that the last iteration changed the speed along any row, in m/s
  bool converged = false;      ///< the residual is within the tolerance
};

/// How the result of `solve_contacts` changes with some inputs. Each matrix is row after row, with a column an input.
struct ResultDerivative {
  std::vector<double> velocity;  ///< a row for each velocity

  /// Three rows for each contact. Empty if the impulses are not unique, as under a box that rests on four corners.
  std::vector<double> impulse;
};

/// The derivatives of a converged solution, by the implicit function theorem. One that does not exist at this point is
/// absent: a contact may be about to open, slip or bounce, or share its load with others in more ways than one.
struct ContactDerivatives {
  std::optional<ResultDerivative> by_velocity;  ///< by each velocity as it came in
  std::optional<ResultDerivative> by_depth;     ///< by each contact's `penetration_depth`
  std::optional<ResultDerivative> by_friction;  ///< by each contact's `friction`; from above, where that is 0
  std::string why_not;                          ///< why the first of them that is absent is so
};

/// Writes M⁻¹ · `impulse` to `velocity_change`, where M is the system's mass matrix.
using InverseMass = FunctionRef<void(std::span<const double> impulse, std::span<double> velocity_change)>;

/// Adds M⁻¹ Jᵀ · impulse to `velocity` for each contact, choosing impulses that only push, and friction that opposes
/// the slip. `velocity` comes in with the effect of all other forces over `dt`. `inverse_mass` is called once a row.
///
/// Fails, and writes nothing, if sizes disagree, a number is out of range or M⁻¹ is negative along a row. A contact
/// whose normal row nothing can move gets no impulse. If `derivatives` is given, it is filled in too.
Result<SolverReport> solve_contacts(std::span<ContactConstraint> contacts, InverseMass inverse_mass,
                                    std::span<double> velocity, const SolverSettings& settings = {},
                                    ContactDerivatives* derivatives = nullptr);

/// The same, with M⁻¹ as a symmetric matrix, row after row.
Result<SolverReport> solve_contacts(std::span<ContactConstraint> contacts, std::span<const double> inverse_mass,
                                    std::span<double> velocity, const SolverSettings& settings = {},
                                    ContactDerivatives* derivatives = nullptr);

/// Two directions for `ContactConstraint::tangents`. With the unit `normal` after them they are right-handed.
inline std::array<Vec3, 2> contact_tangents(const Vec3& normal) {
  const Vec3 first = perpendicular(normal);
  return {first, cross(normal, first)};
}

}  // namespace impinge
