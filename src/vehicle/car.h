#pragma once

#include <cmath>
#include <optional>

#include "base/sin_cos.h"
#include "impinge/vehicle/vehicle.h"

namespace impinge::vehicle::detail {

using namespace impinge::detail;

constexpr Vec2 operator+(const Vec2& a, const Vec2& b) { return {a.x + b.x, a.y + b.y}; }
constexpr Vec2 operator-(const Vec2& a, const Vec2& b) { return {a.x - b.x, a.y - b.y}; }
constexpr Vec2 operator-(const Vec2& v) { return {-v.x, -v.y}; }
constexpr Vec2 operator*(const Vec2& v, double k) { return {v.x * k, v.y * k}; }
constexpr double dot(const Vec2& a, const Vec2& b) { return a.x * b.x + a.y * b.y; }
inline double length(const Vec2& v) { return std::sqrt(dot(v, v)); }

/// A body with its axes worked out. No knock changes them.
struct Car {
  explicit Car(const Body& given) : body(given) {
    const SinCos turn = sin_cos(body.heading);
    forward = {turn.cos, turn.sin};
  }

  Vec2 left() const { return {-forward.y, forward.x}; }
  Vec2 velocity() const { return forward * body.forward_speed + left() * body.lateral_speed; }

  Body body;
  Vec2 forward;
};

/// A total order on states, so that no result depends on which car was named first.
bool comes_before(const Body& a, const Body& b);

std::optional<Contact> deepest_overlap(const Car& a, const Car& b, const Shape& shape);

/// `contact` with a and b swapped.
constexpr Contact reversed(const Contact& contact) {
  return {contact.point, -contact.normal, contact.depth, contact.closing_speed};
}

/// Moves the two apart by the contact's depth, each by its share of the blame.
void share_separation(Car& a, Car& b, const Contact& contact);

void exchange_lateral_speed(Car& a, Car& b, const Contact& contact, double restitution);

/// Moves the two evenly apart along the line between them, until no discs overlap.
void push_clear(Car& a, Car& b, const Shape& shape);

}  // namespace impinge::vehicle::detail
