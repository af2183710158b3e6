#include "impinge/vehicle/vehicle.h"

#include <algorithm>

#include "base/ranges.h"
#include "vehicle/car.h"

namespace impinge::vehicle {

using namespace detail;

Result<> validate(const Body& body) {
  if (const Result<> valid = body.shape ? validate(*body.shape) : Result<>{}; !valid) {
    return Error{"shape." + valid.error().message};
  }
  return validate_ranges({{"mass", body.mass.value_or(1), Allowed::positive},
                          {"position", body.position.x, Allowed::any},
                          {"position", body.position.y, Allowed::any},
                          {"heading", body.heading, Allowed::any},
                          {"forward_speed", body.forward_speed, Allowed::any},
                          {"lateral_speed", body.lateral_speed, Allowed::any}});
}

Result<> validate(const Shape& shape) {
  if (shape.radius <= 0) return Error{"radius: must be positive"};
  return validate_ranges(
      {{"radius", shape.radius, Allowed::any}, {"half_length", shape.half_length, Allowed::not_negative}});
}

Vec2 velocity(const Body& body) { return Car(body).velocity(); }

void coast(Body& body, double dt) { body.position = body.position + velocity(body) * dt; }

std::array<Vec2, 2> discs(const Body& body, const Shape& shape) {
  const Vec2 ahead = Car(body).forward * body.shape.value_or(shape).half_length;
  return {body.position + ahead, body.position - ahead};
}

std::optional<Contact> between(const Body& a, const Body& b, const Shape& shape) {
  return deepest_overlap(Car(a, shape), Car(b, shape));
}

bool is_touching_any(const Body& car, std::span<const Body> field, const Shape& shape) {
  return std::any_of(field.begin(), field.end(),
                     [&](const Body& other) { return &other != &car && between(car, other, shape); });
}

std::optional<Contact> resolve_pair(Body& a, Body& b, const Shape& shape, double restitution) {
  if (&a == &b) return std::nullopt;
  Car car_a(a, shape);
  Car car_b(b, shape);
  const std::optional<Contact> contact = deepest_overlap(car_a, car_b);
  if (!contact) return std::nullopt;
  // The blame follows the speeds before the knock.
  move_apart(car_a, car_b, parting_by_blame(car_a, car_b, *contact));
  exchange_lateral_speed(car_a, car_b, *contact, restitution);
  a = car_a.body;
  b = car_b.body;
  return contact;
}

}  // namespace impinge::vehicle
