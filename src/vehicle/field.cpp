#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "base/ranges.h"
#include "base/tolerances.h"
#include "impinge/vehicle/vehicle.h"
#include "vehicle/barriers.h"

namespace impinge::vehicle {

using namespace detail;

namespace {

/// Sharing by blame can move a car to and fro between two others for ever, so later passes push pairs clear.
constexpr std::size_t blame_passes = 4;

struct Entrant {
  Car car;
  double place = 0;  ///< along the sweep, when the pass began
};

/// Sorts along the axis on which the field is longer, so that few cars are abreast.
void sort_for_sweep(std::vector<Entrant>& entrants) {
  if (entrants.empty()) return;
  Vec2 low = entrants.front().car.body.position;
  Vec2 high = low;
  for (const Entrant& entrant : entrants) {
    const Vec2& at = entrant.car.body.position;
    low = {std::min(low.x, at.x), std::min(low.y, at.y)};
    high = {std::max(high.x, at.x), std::max(high.y, at.y)};
  }
  const bool along_x = high.x - low.x >= high.y - low.y;
  for (Entrant& entrant : entrants) entrant.place = along_x ? entrant.car.body.position.x : entrant.car.body.position.y;
  std::stable_sort(entrants.begin(), entrants.end(), [](const Entrant& a, const Entrant& b) {
    return a.place != b.place ? a.place < b.place : comes_before(a.car, b.car);
  });
}

/// Finds every overlap if `visit` moves nothing. One that a move creates may be left for the next pass.
template <typename Visit>
void for_each_overlap(std::vector<Entrant>& entrants, Visit visit) {
  sort_for_sweep(entrants);
  double reach = 0;
  for (const Entrant& one : entrants) reach = std::max(reach, 2 * (one.car.shape.radius + one.car.shape.half_length));
  for (auto a = entrants.begin(); a != entrants.end(); ++a) {
    for (auto b = a + 1; b != entrants.end() && b->place - a->place <= reach; ++b) {
      if (const auto contact = deepest_overlap(a->car, b->car)) visit(a->car, b->car, *contact);
    }
  }
}

Result<> validate_field(std::span<const Body> field, const Shape& shape, const FieldOptions& options) {
  if (Result<> valid = validate(shape); !valid) return valid;
  if (!(options.restitution >= 0 && options.restitution <= 1)) return Error{"restitution: must be from 0 to 1"};
  if (options.max_passes == 0) return Error{"max_passes: must be at least 1"};
  for (std::size_t i = 0; i < field.size(); ++i) {
    if (const Result<> valid = validate(field[i]); !valid) {
      return Error{"car " + std::to_string(i) + ": " + valid.error().message};
    }
  }
  return {};
}

/// What a barrier keeps one car from doing is left to the other.
void move_apart_within(Marshal& marshal, Car& a, Car& b, const Parting& parting) {
  if (!marshal.has_barriers()) return move_apart(a, b, parting);
  const auto shortfall = [&](Car& car, const Vec2& way, double distance) {
    if (!(distance > 0)) return 0.0;
    const Vec2 goal = car.body.position + way * distance;
    marshal.shift(car, way * distance);
    return std::clamp(dot(goal - car.body.position, way), 0.0, distance);
  };
  const double of_a = shortfall(a, -parting.direction, parting.for_a);
  const double of_b = shortfall(b, parting.direction, parting.for_b + of_a);
  shortfall(a, -parting.direction, of_b);
}

/// With `knocks`, the barriers change lateral speeds too.
FieldResult separate_field(std::span<Body> field, const Shape& shape, const FieldOptions& options, Marshal& marshal,
                           bool knocks) {
  std::vector<Entrant> entrants;
  entrants.reserve(field.size());
  for (const Body& body : field) entrants.push_back({Car(body, shape, entrants.size())});
  for (Entrant& entrant : entrants) marshal.clear(entrant.car, knocks);

  std::map<std::pair<std::size_t, std::size_t>, Contact> first_contacts;
  bool moved = true;
  for (std::size_t pass = 0; moved && pass < options.max_passes; ++pass) {
    moved = false;
    for_each_overlap(entrants, [&](Car& a, Car& b, const Contact& contact) {
      if (pass > 0 && contact.depth < tolerance::settled_discs * std::min(a.shape.radius, b.shape.radius)) return;
      moved = true;
      first_contacts.try_emplace(std::minmax(a.index, b.index), a.index < b.index ? contact : reversed(contact));
      move_apart_within(marshal, a, b, pass < blame_passes ? parting_by_blame(a, b, contact) : parting_clear(a, b));
      if (pass == 0) exchange_lateral_speed(a, b, contact, options.restitution);
    });
  }

  FieldResult result;
  for (const auto& [pair, contact] : first_contacts) result.contacts.push_back({pair.first, pair.second, contact});
  for_each_overlap(entrants, [&](const Car&, const Car&, const Contact& contact) {
    result.remaining_depth = std::max(result.remaining_depth, contact.depth);
  });
  for (const Entrant& entrant : entrants) {
    result.remaining_depth = std::max(result.remaining_depth, marshal.overlap(entrant.car));
    field[entrant.car.index] = entrant.car.body;
  }
  return result;
}

}  // namespace

Result<FieldResult> resolve_all(std::span<Body> field, const Shape& shape, const FieldOptions& options) {
  if (const Result<> valid = validate_field(field, shape, options); !valid) return valid.error();
  Marshal marshal(options);
  FieldResult result = separate_field(field, shape, options, marshal, true);
  result.barrier_contacts = marshal.contacts();
  return result;
}

Result<FieldResult> advance(std::span<Body> field, const Shape& shape, double dt, const FieldOptions& options) {
  if (const Result<> valid = validate_field(field, shape, options); !valid) return valid.error();
  if (const Result<> valid = validate_ranges({{"dt", dt, Allowed::not_negative}}); !valid) return valid.error();
  Marshal marshal(options);
  const auto nears_barrier = [&](const Body& body) { return marshal.is_near(Car(body, shape), velocity(body) * dt); };
  // A barrier may stop one car in front of another that has the same speed.
  const bool may_stop = field.size() > 1 && marshal.has_barriers() && std::ranges::any_of(field, nears_barrier);
  Vec2 low = field.empty() || may_stop ? Vec2{} : velocity(field.front());
  Vec2 high = low;
  double least_radius = Aabb::unbounded;
  for (const Body& body : field) {
    least_radius = std::min(least_radius, body.shape.value_or(shape).radius);
    const Vec2 v = velocity(body);
    low = {std::min(low.x, v.x), std::min(low.y, v.y)};
    high = {std::max(high.x, v.x), std::max(high.y, v.y)};
  }
  // Discs that close by less than a radius cannot get past each other's centres.
  const int stages = static_cast<int>(std::min(length(high - low) * dt / least_radius, 999.0)) + 1;
  // A late stage may take a car out of range.
  const std::vector<Body> given(field.begin(), field.end());
  FieldResult all;
  for (int stage = 0; stage < stages; ++stage) {
    for (std::size_t i = 0; i < field.size(); ++i) {
      Car car(field[i], shape, i);
      marshal.coast(car, dt / stages);
      field[i] = car.body;
    }
    if (const Result<> valid = validate_field(field, shape, options); !valid) {
      std::ranges::copy(given, field.begin());
      return valid.error();
    }
    const FieldResult one = separate_field(field, shape, options, marshal, false);
    all.contacts.insert(all.contacts.end(), one.contacts.begin(), one.contacts.end());
    all.remaining_depth = one.remaining_depth;
  }
  all.barrier_contacts = marshal.contacts();
  const auto cars_of = [](const FieldContact& knock) { return std::pair{knock.a, knock.b}; };
  std::ranges::stable_sort(all.contacts, {}, cars_of);
  const auto same_cars = [&](const FieldContact& x, const FieldContact& y) { return cars_of(x) == cars_of(y); };
  all.contacts.erase(std::unique(all.contacts.begin(), all.contacts.end(), same_cars), all.contacts.end());
  return all;
}

}  // namespace impinge::vehicle
