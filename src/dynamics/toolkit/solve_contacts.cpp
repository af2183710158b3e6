// Projected Gauss-Seidel on rows that the caller gives, with a round friction cone.

#include "impinge/dynamics/solver.h"

#include <algorithm>
#include <string>

#include "base/ranges.h"
#include "dynamics/toolkit/solver_contact.h"

namespace impinge {

using namespace detail;
using namespace detail::toolkit;

namespace {

bool all_finite(Numbers numbers) {
  return std::all_of(numbers.begin(), numbers.end(), [](double x) { return std::isfinite(x); });
}

Result<> validate_constraint(const ContactConstraint& contact, std::size_t size) {
  for (const std::vector<double>* row : {&contact.normal, &contact.tangents[0], &contact.tangents[1]}) {
    if (row->size() != size && (row == &contact.normal || !row->empty())) {
      return Error{"a row has " + std::to_string(row->size()) + " entries for " + std::to_string(size) + " velocities"};
    }
    if (!all_finite(*row)) return Error{"a row is not finite"};
  }
  if (!all_finite(contact.impulse)) return Error{"impulse: must be finite"};
  return validate_ranges({{"penetration_depth", contact.penetration_depth, Allowed::any},
                          {"friction", contact.friction, Allowed::not_negative},
                          {"restitution", contact.restitution, Allowed::share}});
}

LeastSpeed least_parting_speed(const ContactConstraint& contact, Numbers velocity, const SolverSettings& settings) {
  const double depth = contact.penetration_depth;
  const double for_depth = (depth > 0 ? settings.recovery * depth : depth) / settings.dt;
  const double speed = row_times(contact.normal, velocity);
  const double for_bounce = -contact.restitution * speed;
  LeastSpeed least{.value = for_depth,
                   .by_depth = (depth > 0 ? settings.recovery : 1) / settings.dt,
                   .is_smooth_by_depth = depth != 0 || settings.recovery == 1};
  if (contact.restitution == 0 || speed > -settings.bounce_speed || speed > for_depth || for_bounce < for_depth) {
    return least;
  }
  const bool bounces = speed < -settings.bounce_speed && speed < for_depth;
  if (bounces) least = {.value = for_bounce, .by_speed = -contact.restitution};
  least.is_smooth_by_depth = least.is_smooth_by_depth && speed != for_depth && for_bounce != for_depth;
  least.is_smooth_by_speed = bounces && for_bounce != for_depth;
  return least;
}

Result<SolverContact> prepare_contact(const ContactConstraint& contact, InverseMass inverse_mass, Numbers velocity,
                                      const SolverSettings& settings) {
  if (const Result<> valid = validate_constraint(contact, velocity.size()); !valid) return valid.error();
  SolverContact prepared{.rows = {contact.normal, contact.tangents[0], contact.tangents[1]},
                         .least_speed = least_parting_speed(contact, velocity, settings),
                         .friction = contact.friction};
  std::array<double, 3> mobility{};
  for (std::size_t k = 0; k < 3; ++k) {
    if (prepared.rows[k].empty()) continue;
    prepared.responses[k].resize(velocity.size());
    inverse_mass(prepared.rows[k], prepared.responses[k]);
    if (!all_finite(prepared.responses[k])) return Error{"the inverse mass is not finite"};
    mobility[k] = row_times(prepared.rows[k], prepared.responses[k]);
    if (mobility[k] < 0) return Error{"the inverse mass is negative along a row"};
  }
  const double mixed = prepared.rows[1].empty() ? 0 : row_times(prepared.responses[2], prepared.rows[1]);
  const double skew = (mobility[1] - mobility[2]) / 2;
  prepared.normal_mobility = mobility[0];
  prepared.slide_mobility = (mobility[1] + mobility[2]) / 2 + std::sqrt(skew * skew + mixed * mixed);
  return prepared;
}

void start_from(const std::array<double, 3>& impulse, SolverContact& contact, std::span<double> velocity) {
  if (contact.normal_mobility == 0) return;
  contact.set_impulse(0, impulse[0], velocity);
  for (std::size_t k = 1; k < 3 && contact.slide_mobility > 0; ++k) {
    if (!contact.rows[k].empty()) contact.set_impulse(k, impulse[k], velocity);
  }
}

/// One projected Gauss-Seidel step. Returns the largest change of speed.
double improve(SolverContact& contact, std::span<double> velocity) {
  if (contact.normal_mobility == 0) return 0;
  const double shortfall = contact.least_speed.value - row_times(contact.rows[0], velocity);
  const double load = std::max(0.0, contact.impulse[0] + shortfall / contact.normal_mobility);
  const double normal_change = contact.set_impulse(0, load, velocity) * contact.normal_mobility;
  if (contact.slide_mobility == 0) return normal_change;

  const double u = contact.impulse[1] - row_times(contact.rows[1], velocity) / contact.slide_mobility;
  const double v = contact.impulse[2] - row_times(contact.rows[2], velocity) / contact.slide_mobility;
  const double size = std::sqrt(u * u + v * v);
  const double kept = size > contact.friction * load ? contact.friction * load / size : 1;
  const double change_u = contact.set_impulse(1, u * kept, velocity);
  const double change_v = contact.set_impulse(2, v * kept, velocity);
  return std::max(normal_change, std::max(change_u, change_v) * contact.slide_mobility);
}

Result<> validate_solver_settings(const SolverSettings& settings) {
  return validate_ranges({{"dt", settings.dt, Allowed::positive},
                          {"recovery", settings.recovery, Allowed::share},
                          {"bounce_speed", settings.bounce_speed, Allowed::not_negative},
                          {"max_iterations", static_cast<double>(settings.max_iterations), Allowed::positive},
                          {"tolerance", settings.tolerance, Allowed::not_negative}});
}

}  // namespace

Result<SolverReport> solve_contacts(std::span<ContactConstraint> contacts, InverseMass inverse_mass,
                                    std::span<double> velocity, const SolverSettings& settings,
                                    ContactDerivatives* derivatives) {
  if (const Result<> valid = validate_solver_settings(settings); !valid) return valid.error();
  if (!all_finite(velocity)) return Error{"velocity: must be finite"};

  std::vector<double> solved(velocity.begin(), velocity.end());
  std::vector<SolverContact> prepared;
  for (const ContactConstraint& contact : contacts) {
    Result<SolverContact> next = prepare_contact(contact, inverse_mass, velocity, settings);
    if (!next) return Error{"contact " + std::to_string(prepared.size()) + ": " + next.error().message};
    start_from(contact.impulse, prepared.emplace_back(*std::move(next)), solved);
  }

  SolverReport report;
  while (!report.converged && report.iterations < settings.max_iterations) {
    report.residual = 0;
    for (SolverContact& contact : prepared) report.residual = std::max(report.residual, improve(contact, solved));
    report.converged = report.residual <= settings.tolerance;
    ++report.iterations;
  }
  if (!all_finite(solved)) return Error{"the velocities grew without bound: is the inverse mass positive definite?"};

  if (derivatives != nullptr) {
    // The last iteration's change understates how far the solution still is.
    *derivatives = report.converged ? differentiate(prepared, solved, 100 * settings.tolerance)
                                    : ContactDerivatives{.why_not = "the solver has not converged"};
  }
  std::copy(solved.begin(), solved.end(), velocity.begin());
  for (std::size_t k = 0; k < contacts.size(); ++k) contacts[k].impulse = prepared[k].impulse;
  return report;
}

Result<SolverReport> solve_contacts(std::span<ContactConstraint> contacts, std::span<const double> inverse_mass,
                                    std::span<double> velocity, const SolverSettings& settings,
                                    ContactDerivatives* derivatives) {
  const std::size_t size = velocity.size();
  if (inverse_mass.size() != size * size) {
    return Error{"the inverse mass has " + std::to_string(inverse_mass.size()) + " entries, not " +
                 std::to_string(size * size)};
  }
  const auto multiply_by_matrix = [&](Numbers impulse, std::span<double> change) {
    for (std::size_t k = 0; k < size; ++k) change[k] = row_times(inverse_mass.subspan(k * size, size), impulse);
  };
  return solve_contacts(contacts, InverseMass(multiply_by_matrix), velocity, settings, derivatives);
}

}  // namespace impinge
