#include "vehicle/car.h"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "base/tolerances.h"

namespace impinge::vehicle::detail {
namespace {

/// From each disc of `a` to each disc of `b`: front to front, front to rear, rear to front, rear to rear.
std::array<Vec2, 4> disc_offsets(const Car& a, const Car& b, const Shape& shape) {
  const Vec2 offset = b.body.position - a.body.position;
  const Vec2 alike = (b.forward - a.forward) * shape.half_length;
  const Vec2 unlike = (b.forward + a.forward) * shape.half_length;
  return {offset + alike, offset - unlike, offset + unlike, offset - alike};
}

Vec2 direction_or(const Vec2& offset, const Vec2& fallback, const Shape& shape) {
  const double size = length(offset);
  return size > tolerance::coincident_discs * shape.radius ? Vec2{offset.x / size, offset.y / size} : fallback;
}

Vec2 centre_line(const Car& a, const Car& b, const Shape& shape) {
  return direction_or(b.body.position - a.body.position, a.left(), shape);
}

std::optional<Contact> overlap_in_order(const Car& a, const Car& b, const Shape& shape) {
  const std::array<Vec2, 4> offsets = disc_offsets(a, b, shape);
  std::size_t nearest = 0;
  for (std::size_t i = 1; i < offsets.size(); ++i) {
    if (dot(offsets[i], offsets[i]) < dot(offsets[nearest], offsets[nearest])) nearest = i;
  }
  const Vec2 offset = offsets[nearest];
  const double depth = 2 * shape.radius - length(offset);
  if (!(depth > 0)) return std::nullopt;

  const Vec2 disc_a = a.forward * (nearest < 2 ? shape.half_length : -shape.half_length);
  const Vec2 normal = direction_or(offset, centre_line(a, b, shape), shape);
  return Contact{a.body.position + (disc_a + offset * 0.5), normal, depth, dot(a.velocity() - b.velocity(), normal)};
}

void move_apart(Car& a, Car& b, const Vec2& direction, double for_a, double for_b) {
  if (for_a > 0) a.body.position = a.body.position - direction * for_a;
  if (for_b > 0) b.body.position = b.body.position + direction * for_b;
}

}  // namespace

bool comes_before(const Body& a, const Body& b) {
  using Bits = std::array<std::uint64_t, 5>;
  return std::bit_cast<Bits>(a) < std::bit_cast<Bits>(b);
}

std::optional<Contact> deepest_overlap(const Car& a, const Car& b, const Shape& shape) {
  if (!comes_before(b.body, a.body)) return overlap_in_order(a, b, shape);
  const std::optional<Contact> contact = overlap_in_order(b, a, shape);
  return contact ? std::optional(reversed(*contact)) : std::nullopt;
}

// Here and below, swapping the cars and negating the normal only moves signs about, which is exact.
void share_separation(Car& a, Car& b, const Contact& contact) {
  const double blame_a = std::max(0.0, dot(a.velocity(), contact.normal));
  const double blame_b = std::max(0.0, -dot(b.velocity(), contact.normal));
  const double total = blame_a + blame_b;
  const auto part = [&](double blame) { return contact.depth * (total > 0 ? blame / total : 0.5); };
  move_apart(a, b, contact.normal, part(blame_a), part(blame_b));
}

void exchange_lateral_speed(Car& a, Car& b, const Contact& contact, double restitution) {
  const double impulse = (1 + restitution) * std::max(0.0, contact.closing_speed) / 2;
  const double lost = impulse * dot(contact.normal, a.left());
  const double gained = impulse * dot(contact.normal, b.left());
  // Adding a zero could change the sign of a zero, in one order of the cars only.
  if (lost != 0) a.body.lateral_speed -= lost;
  if (gained != 0) b.body.lateral_speed += gained;
}

void push_clear(Car& a, Car& b, const Shape& shape) {
  const Vec2 line = centre_line(a, b, shape);
  double push = 0;
  for (const Vec2& offset : disc_offsets(a, b, shape)) {
    const double along = dot(offset, line);
    const double across = offset.x * line.y - offset.y * line.x;
    const double half_chord_squared = 4 * shape.radius * shape.radius - across * across;
    if (half_chord_squared > 0) push = std::max(push, std::sqrt(half_chord_squared) - along);
  }
  move_apart(a, b, line, push / 2, push / 2);
}

}  // namespace impinge::vehicle::detail
