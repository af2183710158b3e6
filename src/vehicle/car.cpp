#include "vehicle/car.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numbers>

namespace impinge::vehicle::detail {
namespace {

/// From each disc of `a` to each disc of `b`: front to front, front to rear, rear to front, rear to rear.
std::array<Vec2, 4> disc_offsets(const Car& a, const Car& b) {
  const Vec2 offset = b.body.position - a.body.position;
  // As shares of the longer, which for cars of one length are exactly 1.
  const double longer = std::max(a.shape.half_length, b.shape.half_length);
  const auto arm = [&](const Car& car) {
    return car.shape.half_length == longer ? car.forward : car.forward * (car.shape.half_length / longer);
  };
  const Vec2 alike = (arm(b) - arm(a)) * longer;
  const Vec2 unlike = (arm(b) + arm(a)) * longer;
  return {offset + alike, offset - unlike, offset + unlike, offset - alike};
}

Vec2 direction_or(const Vec2& offset, const Vec2& fallback, double reach) {
  const double size = length(offset);
  return size > tolerance::coincident_discs * reach / 2 ? Vec2{offset.x / size, offset.y / size} : fallback;
}

Vec2 centre_line(const Car& a, const Car& b) {
  return direction_or(b.body.position - a.body.position, a.left(), a.shape.radius + b.shape.radius);
}

std::optional<Contact> overlap_in_order(const Car& a, const Car& b) {
  const std::array<Vec2, 4> offsets = disc_offsets(a, b);
  std::size_t nearest = 0;
  for (std::size_t i = 1; i < offsets.size(); ++i) {
    if (dot(offsets[i], offsets[i]) < dot(offsets[nearest], offsets[nearest])) nearest = i;
  }
  const Vec2 offset = offsets[nearest];
  const double reach = a.shape.radius + b.shape.radius;
  const double depth = reach - length(offset);
  if (!(depth > 0)) return std::nullopt;

  const Vec2 disc_a = a.forward * (nearest < 2 ? a.shape.half_length : -a.shape.half_length);
  const Vec2 normal = direction_or(offset, centre_line(a, b), reach);
  Vec2 middle = disc_a + offset * 0.5;
  if (a.shape.radius != b.shape.radius) middle = middle + normal * ((a.shape.radius - b.shape.radius) / 2);
  return Contact{a.body.position + middle, normal, depth, dot(a.velocity() - b.velocity(), normal)};
}

}  // namespace

// A recorded race replays only while these keep their last bit, which `sin_cos` does not promise between releases.
Vec2 direction_of(double heading) {
  int quarter_turns = 0;
  const double x =
      std::abs(heading) <= std::numbers::pi / 4 ? heading : std::remquo(heading, std::numbers::pi / 2, &quarter_turns);
  Vec2 way{1, 1};
  for (int n = 16; n > 0; n -= 2) way = {1 - way.x * (x * x / (n * (n - 1))), 1 - way.y * (x * x / (n * (n + 1)))};
  way.y *= x;
  for (int turn = 0; turn < (quarter_turns & 3); ++turn) way = {-way.y, way.x};
  return way;
}

void move_apart(Car& a, Car& b, const Parting& parting) {
  if (parting.for_a > 0) a.body.position = a.body.position - parting.direction * parting.for_a;
  if (parting.for_b > 0) b.body.position = b.body.position + parting.direction * parting.for_b;
}

bool comes_before(const Car& a, const Car& b) {
  const auto bits = [](const Car& car) {
    const Body& body = car.body;
    return std::bit_cast<std::array<std::uint64_t, 8>>(std::array{body.position.x, body.position.y, body.heading,
                                                                  body.forward_speed, body.lateral_speed, car.mass,
                                                                  car.shape.radius, car.shape.half_length});
  };
  return bits(a) < bits(b);
}

std::optional<Contact> deepest_overlap(const Car& a, const Car& b) {
  if (!comes_before(b, a)) return overlap_in_order(a, b);
  const std::optional<Contact> contact = overlap_in_order(b, a);
  return contact ? std::optional(reversed(*contact)) : std::nullopt;
}

// Here and below, swapping the cars and negating the normal only moves signs about, which is exact.
Parting parting_by_blame(const Car& a, const Car& b, const Contact& contact) {
  const double blame_a = std::max(0.0, dot(a.velocity(), contact.normal));
  const double blame_b = std::max(0.0, -dot(b.velocity(), contact.normal));
  const double total = blame_a + blame_b;
  const auto part = [&](double blame) { return contact.depth * (total > 0 ? blame / total : 0.5); };
  return {contact.normal, part(blame_a), part(blame_b)};
}

void exchange_lateral_speed(Car& a, Car& b, const Contact& contact, double restitution) {
  const double change = (1 + restitution) * std::max(0.0, contact.closing_speed);
  const double lost = change * (b.mass / (a.mass + b.mass)) * dot(contact.normal, a.left());
  const double gained = change * (a.mass / (a.mass + b.mass)) * dot(contact.normal, b.left());
  // Adding a zero could change the sign of a zero, in one order of the cars only.
  if (lost != 0) a.body.lateral_speed -= lost;
  if (gained != 0) b.body.lateral_speed += gained;
}

Parting parting_clear(const Car& a, const Car& b) {
  const Vec2 line = centre_line(a, b);
  const double reach = a.shape.radius + b.shape.radius;
  double push = 0;
  for (const Vec2& offset : disc_offsets(a, b)) {
    const double along = dot(offset, line);
    const double across = offset.x * line.y - offset.y * line.x;
    const double half_chord_squared = reach * reach - across * across;
    if (half_chord_squared > 0) push = std::max(push, std::sqrt(half_chord_squared) - along);
  }
  return {line, push / 2, push / 2};
}

}  // namespace impinge::vehicle::detail
