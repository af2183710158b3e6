// A barrier meets the whole outline around a car's two discs, so that no post or corner can get between them.

#include "vehicle/barriers.h"

#include <algorithm>
#include <string>

#include "base/ranges.h"
#include "spatial/triangle_geometry.h"

namespace impinge::vehicle {

using namespace detail;

namespace {

constexpr std::size_t most_barrier_points = std::size_t{1} << 26;

/// A move beside a barrier is made in pieces of half a radius. One that needs more than this many ends early.
constexpr int most_pieces = 10'000;

Vec3 in_space(const Vec2& v) { return {v.x, v.y, 0}; }
double cross(const Vec2& a, const Vec2& b) { return a.x * b.y - a.y * b.x; }

Aabb box_of(const Car& car) {
  const Vec3 reach = abs(in_space(car.forward)) * car.shape.half_length;
  return inflated({in_space(car.body.position) - reach, in_space(car.body.position) + reach}, car.shape.radius);
}

Vec2 nearest_on(const Vec2& start, const Vec2& end, const Vec2& point) {
  const Vec3 nearest = nearest_on_segment(in_space(start), in_space(end), in_space(point));
  return {nearest.x, nearest.y};
}

/// Of a car and one segment, whose ends are given from the car's position. The depth may be negative.
Contact segment_contact(const Car& car, const Vec2& start, const Vec2& end) {
  const Vec2 front = car.forward * car.shape.half_length;
  std::array<Vec2, 2> nearest{front, nearest_on(start, end, front)};
  for (const auto& pair :
       {std::array{-front, nearest_on(start, end, -front)}, std::array{nearest_on(-front, front, start), start},
        std::array{nearest_on(-front, front, end), end}}) {
    if (length(pair[1] - pair[0]) < length(nearest[1] - nearest[0])) nearest = pair;
  }
  const Vec2 along = end - start;
  const double distance = length(nearest[1] - nearest[0]);
  const bool crosses =
      cross(along, front - start) * cross(along, -front - start) < 0 && cross(front, start) * cross(front, end) <= 0;
  Contact contact{car.body.position + nearest[1]};
  if (crosses || distance <= tolerance::coincident_discs * car.shape.radius) {
    // It lies across the barrier, and goes to the side that its middle is on.
    const Vec2 side = length(along) > 0 ? Vec2{-along.y, along.x} * (1 / length(along)) : car.left();
    contact.normal = dot(side, start) < 0 ? -side : side;
    contact.depth = car.shape.radius + std::abs(dot(front, side)) - dot(contact.normal, start);
  } else {
    contact.normal = (nearest[1] - nearest[0]) * (1 / distance);
    contact.depth = car.shape.radius - distance;
  }
  contact.closing_speed = dot(car.velocity(), contact.normal);
  return contact;
}

}  // namespace

Result<Barriers> Barriers::create(std::vector<std::vector<Vec2>> polylines) {
  if (polylines.empty()) return Barriers();
  auto data = std::make_shared<BarrierData>();
  std::vector<Aabb> boxes;
  for (std::size_t i = 0; i < polylines.size(); ++i) {
    const std::vector<Vec2>& line = polylines[i];
    const auto place = [&] { return "barriers[" + std::to_string(i) + "]"; };
    if (line.size() < 2) return Error{place() + ": must have at least 2 points"};
    if (boxes.size() + line.size() > most_barrier_points) {
      return Error{"barriers: may have at most 2^26 points", ErrorCode::unsupported};
    }
    for (std::size_t k = 0; k < line.size(); ++k) {
      const Result<> valid = validate_ranges({{"", line[k].x, Allowed::any}, {"", line[k].y, Allowed::any}});
      if (!valid) return Error{place() + '[' + std::to_string(k) + ']' + valid.error().message};
      if (k == 0) continue;
      data->segments.emplace_back(i, k - 1);
      boxes.push_back({min(in_space(line[k - 1]), in_space(line[k])), max(in_space(line[k - 1]), in_space(line[k]))});
    }
  }
  data->tree = BoxTree(boxes);
  data->polylines = std::move(polylines);
  Barriers barriers;
  barriers.data_ = std::move(data);
  return barriers;
}

std::span<const std::vector<Vec2>> Barriers::polylines() const {
  return data_ ? std::span(data_->polylines) : std::span<const std::vector<Vec2>>();
}

// The deepest contact is with the nearest point of all, so the joints of a polyline give no normals of their own.
std::optional<BarrierContact> Marshal::deepest(const Car& car) const {
  std::optional<BarrierContact> best;
  if (data_ == nullptr) return best;
  data_->tree.for_each_overlap(box_of(car), [&](std::uint32_t item) {
    const auto [barrier, segment] = data_->segments[item];
    const std::vector<Vec2>& line = data_->polylines[barrier];
    const Contact contact =
        segment_contact(car, line[segment] - car.body.position, line[segment + 1] - car.body.position);
    if (contact.depth > (best ? best->contact.depth : 0)) best = {car.index, barrier, segment, contact};
    return true;
  });
  return best;
}

double Marshal::overlap(const Car& car) const {
  const std::optional<BarrierContact> found = deepest(car);
  return found ? found->contact.depth : 0;
}

double Marshal::clear(Car& car, bool knocks) {
  constexpr int max_pushes = 16;
  constexpr double alike_cosine = 0.9;
  std::optional<Vec2> last;
  for (int push = 0; push < max_pushes; ++push) {
    const std::optional<BarrierContact> found = deepest(car);
    if (!found || found->contact.depth < tolerance::settled_discs * car.shape.radius) return 0;
    const Contact& contact = found->contact;
    first_contacts_.try_emplace({found->car, found->barrier}, *found);
    if (knocks && (!last || (push == 1 && dot(*last, contact.normal) < alike_cosine))) {
      const double lost = (1 + restitution_) * std::max(0.0, contact.closing_speed) * dot(contact.normal, car.left());
      if (lost != 0) car.body.lateral_speed -= lost;
    }
    // In a sharp corner, pushing straight off each side in turn would take for ever, so it goes along the last one.
    Vec2 move = contact.normal * contact.depth;
    if (last && dot(*last, contact.normal) < 0) {
      const double sine = cross(*last, contact.normal);
      if (sine == 0) break;
      move = Vec2{-last->y, last->x} * std::clamp(contact.depth / sine, -car.shape.radius / 2, car.shape.radius / 2);
    }
    car.body.position = car.body.position - move;
    last = contact.normal;
  }
  return overlap(car);
}

bool Marshal::is_near(const Car& car, const Vec2& move) const {
  if (data_ == nullptr) return false;
  bool is_met = false;
  data_->tree.for_each_on_sweep(box_of(car), in_space(move), 1, [&](std::uint32_t) {
    is_met = true;
    return -1.0;
  });
  return is_met;
}

// Where the barriers leave no room, as in a funnel, the car stays where it was.
bool Marshal::try_move(Car& car, const Vec2& move, bool knocks) {
  Car before = car;
  car.body.position = car.body.position + move;
  const double left = clear(car, knocks);
  if (left == 0 || left <= overlap(before) + tolerance::settled_discs * car.shape.radius / most_pieces) return true;
  car.body.position = before.body.position;
  return false;
}

void Marshal::coast(Car& car, double dt) {
  for (int piece = 0; is_near(car, car.velocity() * dt); ++piece) {
    const Vec2 velocity = car.velocity();
    // Open road is crossed in long strides.
    double time = dt;
    const double least = car.shape.radius / 2 / length(velocity);
    while (time > least && is_near(car, velocity * time)) time = std::max(time / 2, least);
    if (!try_move(car, velocity * time, true) || piece == most_pieces || time == dt) return;
    dt -= time;
  }
  car.body.position = car.body.position + car.velocity() * dt;
}

void Marshal::shift(Car& car, const Vec2& move) {
  if (!is_near(car, move)) {
    car.body.position = car.body.position + move;
    return;
  }
  const double pieces = std::ceil(2 * length(move) / car.shape.radius);
  for (int piece = 0; piece < std::min<double>(pieces, most_pieces); ++piece) {
    if (!try_move(car, move * (1 / pieces), false)) return;
  }
}

std::vector<BarrierContact> Marshal::contacts() const {
  std::vector<BarrierContact> all;
  all.reserve(first_contacts_.size());
  for (const auto& [key, contact] : first_contacts_) all.push_back(contact);
  return all;
}

}  // namespace impinge::vehicle
