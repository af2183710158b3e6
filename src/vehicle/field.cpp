#include <algorithm>
#include <map>
#include <string>
#include <utility>

#include "base/ranges.h"
#include "base/tolerances.h"
#include "impinge/vehicle/vehicle.h"
#include "vehicle/car.h"

namespace impinge::vehicle {

using namespace detail;

namespace {

/// Sharing by blame can move a car to and fro between two others for ever, so later passes push pairs clear.
constexpr std::size_t blame_passes = 4;

struct Entrant {
  Car car;
  std::size_t index = 0;  ///< in the caller's field
  double place = 0;       ///< along the sweep, when the pass began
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
    return a.place != b.place ? a.place < b.place : comes_before(a.car.body, b.car.body);
  });
}

/// Finds every overlap if `visit` moves nothing. One that a move creates may be left for the next pass.
template <typename Visit>
void for_each_overlap(std::vector<Entrant>& entrants, const Shape& shape, Visit visit) {
  sort_for_sweep(entrants);
  const double reach = 2 * (shape.radius + shape.half_length);
  for (auto a = entrants.begin(); a != entrants.end(); ++a) {
    for (auto b = a + 1; b != entrants.end() && b->place - a->place <= reach; ++b) {
      if (const auto contact = deepest_overlap(a->car, b->car, shape)) visit(*a, *b, *contact);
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

}  // namespace

Result<FieldResult> resolve_all(std::span<Body> field, const Shape& shape, const FieldOptions& options) {
  if (const Result<> valid = validate_field(field, shape, options); !valid) return valid.error();
  std::vector<Entrant> entrants;
  entrants.reserve(field.size());
  for (const Body& body : field) entrants.push_back({Car(body), entrants.size()});

  std::map<std::pair<std::size_t, std::size_t>, Contact> first_contacts;
  bool moved = true;
  for (std::size_t pass = 0; moved && pass < options.max_passes; ++pass) {
    moved = false;
    for_each_overlap(entrants, shape, [&](Entrant& a, Entrant& b, const Contact& contact) {
      if (pass > 0 && contact.depth < tolerance::settled_discs * shape.radius) return;
      moved = true;
      first_contacts.try_emplace(std::minmax(a.index, b.index), a.index < b.index ? contact : reversed(contact));
      if (pass >= blame_passes) return push_clear(a.car, b.car, shape);
      share_separation(a.car, b.car, contact);
      if (pass == 0) exchange_lateral_speed(a.car, b.car, contact, options.restitution);
    });
  }

  FieldResult result;
  for (const auto& [pair, contact] : first_contacts) result.contacts.push_back({pair.first, pair.second, contact});
  for_each_overlap(entrants, shape, [&](const Entrant&, const Entrant&, const Contact& contact) {
    result.remaining_depth = std::max(result.remaining_depth, contact.depth);
  });
  for (const Entrant& entrant : entrants) field[entrant.index] = entrant.car.body;
  return result;
}

Result<FieldResult> advance(std::span<Body> field, const Shape& shape, double dt, const FieldOptions& options) {
  if (const Result<> valid = validate_field(field, shape, options); !valid) return valid.error();
  if (const Result<> valid = validate_ranges({{"dt", dt, Allowed::not_negative}}); !valid) return valid.error();
  Vec2 low = field.empty() ? Vec2{} : velocity(field.front());
  Vec2 high = low;
  for (const Body& body : field) {
    const Vec2 v = velocity(body);
    low = {std::min(low.x, v.x), std::min(low.y, v.y)};
    high = {std::max(high.x, v.x), std::max(high.y, v.y)};
  }
  // Discs that close by less than a radius cannot get past each other's centres.
  const int stages = static_cast<int>(std::min(length(high - low) * dt / shape.radius, 999.0)) + 1;
  FieldResult all;
  for (int stage = 0; stage < stages; ++stage) {
    for (Body& body : field) coast(body, dt / stages);
    const Result<FieldResult> one = resolve_all(field, shape, options);
    if (!one) return one.error();
    all.contacts.insert(all.contacts.end(), one->contacts.begin(), one->contacts.end());
    all.remaining_depth = one->remaining_depth;
  }
  const auto cars_of = [](const FieldContact& knock) { return std::pair{knock.a, knock.b}; };
  std::ranges::stable_sort(all.contacts, {}, cars_of);
  const auto same_cars = [&](const FieldContact& x, const FieldContact& y) { return cars_of(x) == cars_of(y); };
  all.contacts.erase(std::unique(all.contacts.begin(), all.contacts.end(), same_cars), all.contacts.end());
  return all;
}

}  // namespace impinge::vehicle
