#include <algorithm>

#include "bindings.h"
#include "held_world.h"
#include "impinge/dynamics/jacobian.h"
#include "interruptible.h"

namespace impinge::python {
namespace {

Attachment to_attachment(Object body) {
  return body.is_none() ? Attachment::world() : Attachment::to_body(to_body(body));
}

std::vector<BodyId> to_bodies(Object bodies) {
  std::vector<BodyId> ids;
  for (const py::handle body : bodies) ids.push_back(to_body(body));
  return ids;
}

std::vector<double> to_list(py::handle value, std::string_view name) {
  const Doubles array = to_doubles(value, name);
  if (array.ndim() != 1) raise({std::string(name) + " must be a flat array"});
  return {array.data(), array.data() + array.size()};
}

py::array from_list(std::span<const double> values) {
  return Doubles(static_cast<py::ssize_t>(values.size()), values.data());
}

py::list from_collisions(const std::vector<Collision>& collisions) {
  py::list list;
  for (const Collision& c : collisions) {
    list.append(py::make_tuple(from_body(c.body_i), c.is_world_j() ? py::none() : from_body(c.body_j),
                               from_vec(c.contact_point), from_vec(c.contact_normal), c.penetration_depth));
  }
  return list;
}

py::object world_collisions(HeldWorld& held, Object filter, Object threads) {
  const Interruptible pool(threads);
  return from_collisions(
      held.updating(filter, [&](World& world) { return pool.run([&] { return find_contacts(world, pool); }); }));
}

py::object ground_collisions(HeldWorld& held, Object ground, Object pose) {
  const Shape& shape = to_shape(ground);
  const Pose place = to_pose(pose, "pose");
  return from_collisions(checked(find_ground_contacts(held.read(), shape, place)));
}

py::object jacobian_rows(HeldWorld& held, Object i, Object j, Object point, Object direction) {
  const Attachment first = to_attachment(i);
  const Attachment second = to_attachment(j);
  const Vec3 at = to_vec(point, "point");
  const Vec3 along = to_vec(direction, "direction");
  const ContactJacobian rows = checked(contact_jacobian(held.read(), first, second, at, along));
  const double speed = checked(parting_speed(held.read(), first, second, at, along));
  return py::make_tuple(from_points({rows.i.linear, rows.i.angular, rows.j.linear, rows.j.angular}), speed);
}

py::object make_constraint(HeldWorld& held, Object bodies, Object i, Object j, Object point, Object normal,
                           Object depth) {
  const std::vector<BodyId> ids = to_bodies(bodies);
  const Attachment first = to_attachment(i);
  const Attachment second = to_attachment(j);
  const Vec3 at = to_vec(point, "contact_point");
  const Vec3 along = to_vec(normal, "contact_normal");
  const double deep = to_number(depth, "penetration_depth");
  const ContactConstraint made = checked(contact_constraint(held.read(), ids, first, second, at, along, deep));
  return py::make_tuple(from_list(made.normal),
                        py::make_tuple(from_list(made.tangents[0]), from_list(made.tangents[1])),
                        made.penetration_depth, made.friction, made.restitution);
}

py::object inverse_mass_of(HeldWorld& held, Object bodies) {
  const std::vector<BodyId> ids = to_bodies(bodies);
  return from_list(checked(inverse_mass_matrix(held.read(), ids)));
}

ContactConstraint to_constraint(py::handle given) {
  const auto number = [&](const char* name) { return to_number(given.attr(name), name); };
  const Vec3 impulse = to_vec(given.attr("impulse"), "impulse");
  ContactConstraint constraint{.normal = to_list(given.attr("normal"), "normal"),
                               .penetration_depth = number("penetration_depth"),
                               .friction = number("friction"),
                               .restitution = number("restitution"),
                               .impulse = {impulse.x, impulse.y, impulse.z}};
  std::size_t count = 0;
  const py::object tangents = given.attr("tangents");
  if (!py::isinstance<py::iterable>(tangents)) raise({"tangents must be a list of rows"});
  for (const py::handle row : tangents) {
    if (count == 2) raise({"a contact has at most two tangents"});
    constraint.tangents[count++] = to_list(row, "a tangent");
  }
  return constraint;
}

Result<SolverReport> solve_by_callback(std::span<ContactConstraint> contacts, Object inverse_mass,
                                       std::span<double> velocity, const SolverSettings& settings,
                                       ContactDerivatives* derivatives) {
  std::optional<py::error_already_set> raised;
  const auto apply = [&](std::span<const double> impulse, std::span<double> change) {
    std::fill(change.begin(), change.end(), 0);
    if (raised) return;
    try {
      const std::vector<double> answer = to_list(inverse_mass(from_list(impulse)), "what inverse_mass returns");
      if (answer.size() != change.size()) raise({"inverse_mass must return one number for each velocity"});
      std::copy(answer.begin(), answer.end(), change.begin());
    } catch (const py::error_already_set& error) {
      raised.emplace(error);
    }
  };
  Result<SolverReport> report = solve_contacts(contacts, InverseMass(apply), velocity, settings, derivatives);
  if (raised) throw py::error_already_set(*raised);
  return report;
}

Result<SolverReport> solve_by_matrix(std::span<ContactConstraint> contacts, Object inverse_mass,
                                     std::span<double> velocity, const SolverSettings& settings,
                                     ContactDerivatives* derivatives) {
  const Doubles matrix = to_rows(inverse_mass, "inverse_mass", static_cast<py::ssize_t>(velocity.size()));
  const std::span<const double> entries(matrix.data(), matrix.size());
  return without_gil([&] { return solve_contacts(contacts, entries, velocity, settings, derivatives); });
}

py::object from_derivatives(const ContactDerivatives& all) {
  const auto by = [](const std::optional<ResultDerivative>& one) -> py::object {
    if (!one) return py::none();
    return py::make_tuple(from_list(one->velocity), from_list(one->impulse));
  };
  return py::make_tuple(by(all.by_velocity), by(all.by_depth), by(all.by_friction), from_text(all.why_not));
}

py::object solve(Object given, Object inverse_mass, Object start, const py::dict& options) {
  const auto number = [&](const char* name) { return to_number(options[name], name); };
  const SolverSettings settings{number("dt"), number("recovery"), number("bounce_speed"),
                                to_count(options["max_iterations"], "max_iterations"), number("tolerance")};
  std::vector<ContactConstraint> constraints;
  for (const py::handle constraint : given) constraints.push_back(to_constraint(constraint));
  std::vector<double> velocity = to_list(start, "velocity");
  const auto solver = PyCallable_Check(inverse_mass.ptr()) != 0 ? solve_by_callback : solve_by_matrix;
  // A long solve goes in rounds, each from the impulses of the last, so that Ctrl-C is seen between two.
  const std::vector<double> before = velocity;
  const bool wants_derivatives = to_flag(options["derivatives"]);
  ContactDerivatives derivatives;
  SolverReport report;
  do {
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    const std::size_t done = report.iterations;
    SolverSettings round = settings;
    round.max_iterations = std::min<std::size_t>(settings.max_iterations - done, 1000);
    velocity = before;
    report = checked(solver(constraints, inverse_mass, velocity, round, wants_derivatives ? &derivatives : nullptr));
    report.iterations += done;
  } while (!report.converged && report.iterations < settings.max_iterations);
  std::vector<Vec3> impulses;
  impulses.reserve(constraints.size());
  for (const ContactConstraint& c : constraints) impulses.push_back({c.impulse[0], c.impulse[1], c.impulse[2]});
  return py::make_tuple(from_list(velocity), from_points(impulses), report.iterations, report.residual,
                        report.converged, wants_derivatives ? from_derivatives(derivatives) : py::none());
}

py::object tangents_of(Object normal) {
  const Vec3 given = to_vec(normal, "normal");
  if (!is_finite(given) || length(given) == 0) raise({"normal must be finite, and not zero"});
  const auto [first, second] = contact_tangents(normalized(given));
  return from_points({first, second});
}

}  // namespace

void bind_solver(py::module_& module) {
  module.def("find_contacts", world_collisions);
  module.def("find_ground_contacts", ground_collisions);
  module.def("contact_jacobian", jacobian_rows);
  module.def("contact_constraint", make_constraint);
  module.def("inverse_mass_matrix", inverse_mass_of);
  module.def("solve_contacts", solve);
  module.def("contact_tangents", tangents_of);
}

}  // namespace impinge::python
