#pragma once

#include <cmath>
#include <optional>

#include "base/tolerances.h"
#include "impinge/vehicle/vehicle.h"

namespace impinge::vehicle::detail {

using namespace impinge::detail;

constexpr Vec2 operator+(const Vec2& a, const Vec2& b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec2 operator-(const Vec2& a, const Vec2& b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec2 operator-(const Vec2& v) { return {-v.x, -v.y}; }
constexpr Vec2 operator*(const Vec2& v, double k) { return {v.x * k, v.y * k}; }
constexpr double dot(const Vec2& a, const Vec2& b) { return a.x * b.x + a.y * b.y; }
inline double length(const Vec2& v) { return std::sqrt(dot(v, v)); }

/// The unit vector of a heading.
Vec2 direction_of(double heading);

/// A body with its axes, its shape and its mass worked out. No knock changes them.
struct Car {
  explicit Car(const Body& given, const Shape& usual = {}, std::size_t place = 0)
      : body(given),
        shape(given.shape.value_or(usual)),
        mass(given.mass.value_or(1000)),
        index(place),
        forward(direction_of(given.heading)) {}

  Vec2 left() const { return {-forward.y, forward.x}; }
  Vec2 velocity() const { return forward * body.forward_speed + left() * body.lateral_speed; }

  Body body;
  Shape shape;
  double mass;
  std::size_t index;  ///< in the caller's field
  Vec2 forward;
};

/// A total order on states, so that no result depends on which car was named first.
bool comes_before(const Car& a, const Car& b);

std::optional<Contact> deepest_overlap(const Car& a, const Car& b);

/// `contact` with a and b swapped.
constexpr Contact reversed(const Contact& contact) {
  return {contact.point, -contact.normal, contact.depth, contact.closing_speed};
}

/// How far a is to move against the unit `direction`, and b along it.
struct Parting {
  Vec2 direction;
  double for_a = 0;
  double for_b = 0;
};

void move_apart(Car& a, Car& b, const Parting& parting);

/// By the contact's depth, each by its share of the blame.
Parting parting_by_blame(const Car& a, const Car& b, const Contact& contact);

void exchange_lateral_speed(Car& a, Car& b, const Contact& contact, double restitution);

/// Evenly along the line between the two, until no discs overlap.
Parting parting_clear(const Car& a, const Car& b);

}  // namespace impinge::vehicle::detail
