#include "bindings.h"
#include "convert.h"
#include "impinge/vehicle/vehicle.h"

// Cars are the objects of python/impinge/vehicle.py, and are changed in place.

namespace impinge::python {
namespace {

vehicle::Shape to_car_shape(Object given) {
  if (!py::hasattr(given, "radius") || !py::hasattr(given, "half_length")) raise({"shape must be a vehicle.Shape"});
  const vehicle::Shape shape{to_number(given.attr("radius"), "radius"),
                             to_number(given.attr("half_length"), "half_length")};
  checked(vehicle::validate(shape));
  return shape;
}

vehicle::Body to_car(py::handle car) {
  if (!py::hasattr(car, "position") || !py::hasattr(car, "lateral_speed")) raise({"a car must be a vehicle.Body"});
  const Doubles position = to_doubles(car.attr("position"), "position");
  if (position.size() != 2) raise({"a car's position must be two numbers"});
  vehicle::Body body{{position.data()[0], position.data()[1]},
                     to_number(car.attr("heading"), "heading"),
                     to_number(car.attr("forward_speed"), "forward_speed"),
                     to_number(car.attr("lateral_speed"), "lateral_speed")};
  if (const py::object mass = py::getattr(car, "mass", py::none()); !mass.is_none())
    body.mass = to_number(mass, "mass");
  if (const py::object own = py::getattr(car, "shape", py::none()); !own.is_none()) body.shape = to_car_shape(own);
  checked(vehicle::validate(body));
  return body;
}

std::vector<vehicle::Body> to_cars(Object cars) {
  std::vector<vehicle::Body> field;
  for (const py::handle car : cars) field.push_back(to_car(car));
  return field;
}

double to_restitution(Object value) {
  const double restitution = to_number(value, "restitution");
  if (!(restitution >= 0 && restitution <= 1)) raise({"restitution must be from 0 to 1"});
  return restitution;
}

py::tuple from_plane(const vehicle::Vec2& v) { return py::make_tuple(v.x, v.y); }

void write_back(py::handle car, const vehicle::Body& body) {
  car.attr("position") = from_plane(body.position);
  car.attr("lateral_speed") = body.lateral_speed;
}

py::object from_knock(const std::optional<vehicle::Contact>& contact) {
  if (!contact) return py::none();
  return py::make_tuple(from_plane(contact->point), from_plane(contact->normal), contact->depth,
                        contact->closing_speed);
}

py::object car_velocity(Object car) { return from_plane(vehicle::velocity(to_car(car))); }

py::object car_discs(Object car, Object shape) {
  const auto [front, rear] = vehicle::discs(to_car(car), to_car_shape(shape));
  return py::make_tuple(from_plane(front), from_plane(rear));
}

py::object car_coast(Object car, Object dt) {
  vehicle::Body body = to_car(car);
  vehicle::coast(body, to_number(dt, "dt"));
  if (!vehicle::validate(body)) raise({"dt must be finite, and leave the car within range"});
  write_back(car, body);
  return py::none();
}

py::object cars_between(Object a, Object b, Object shape) {
  return from_knock(vehicle::between(to_car(a), to_car(b), to_car_shape(shape)));
}

py::object car_touches(Object car, Object others, Object shape) {
  return py::bool_(vehicle::is_touching_any(to_car(car), to_cars(others), to_car_shape(shape)));
}

py::object cars_resolve_pair(Object a, Object b, Object shape, Object restitution) {
  vehicle::Body first = to_car(a);
  vehicle::Body second = to_car(b);
  const auto contact = vehicle::resolve_pair(first, second, to_car_shape(shape), to_restitution(restitution));
  if (contact) {
    write_back(a, first);
    write_back(b, second);
  }
  return from_knock(contact);
}

vehicle::Barriers make_barriers(const py::list& given) {
  std::vector<std::vector<vehicle::Vec2>> polylines;
  for (const py::handle line : given) {
    const Doubles points = to_rows(line, "a barrier", 2);
    polylines.emplace_back();
    for (py::ssize_t i = 0; i < points.size(); i += 2)
      polylines.back().push_back({points.data()[i], points.data()[i + 1]});
  }
  return checked(vehicle::Barriers::create(std::move(polylines)));
}

/// With a `dt`, the cars coast first.
py::object cars_resolve_all(const py::tuple& cars, Object shape, Object restitution, Object max_passes,
                            const vehicle::Barriers& barriers, Object dt) {
  std::vector<vehicle::Body> field = to_cars(cars);
  const vehicle::Shape discs = to_car_shape(shape);
  const vehicle::FieldOptions options{to_restitution(restitution), to_count(max_passes, "max_passes"), barriers};
  const bool coasts = !dt.is_none();
  const double time = coasts ? to_number(dt, "dt") : 0;
  const vehicle::FieldResult result = checked(without_gil([&] {
    return coasts ? vehicle::advance(field, discs, time, options) : vehicle::resolve_all(field, discs, options);
  }));
  py::list contacts;
  for (const auto& [a, b, contact] : result.contacts) contacts.append(py::make_tuple(a, b, from_knock(contact)));
  py::list at_barriers;
  for (const auto& [car, barrier, segment, contact] : result.barrier_contacts) {
    at_barriers.append(py::make_tuple(car, barrier, segment, from_knock(contact)));
  }
  for (std::size_t i = 0; i < field.size(); ++i) write_back(cars[i], field[i]);
  return py::make_tuple(contacts, result.remaining_depth, at_barriers);
}

}  // namespace

void bind_vehicles(py::module_& module) {
  py::class_<vehicle::Barriers>(module, "Barriers").def(py::init(&make_barriers));
  module.def("car_velocity", car_velocity);
  module.def("car_discs", car_discs);
  module.def("car_coast", car_coast);
  module.def("cars_between", cars_between);
  module.def("car_touches", car_touches);
  module.def("cars_resolve_pair", cars_resolve_pair);
  module.def("cars_resolve_all", cars_resolve_all);
}

}  // namespace impinge::python
