// Eight racing cars run into one that has spun and stopped across the track.

#include <algorithm>
#include <cstdio>
#include <vector>

#include "impinge/vehicle/vehicle.h"

using namespace impinge;

int main() {
  const vehicle::Shape shape{.radius = 0.9, .half_length = 1.1};
  std::vector<vehicle::Body> cars{{.position = {30, 0}, .heading = 1.4}};
  for (int i = 0; i < 8; ++i) {
    cars.push_back({.position = {-3.0 * i, i % 2 == 0 ? 1.0 : -1.0}, .forward_speed = 25.0 + i});
  }

  int hard_knocks = 0;
  double worst_overlap = 0;
  for (int frame = 0; frame < 240; ++frame) {
    for (vehicle::Body& car : cars) vehicle::coast(car, 1.0 / 60);
    const auto field = vehicle::resolve_all(cars, shape);
    if (!field) return std::puts(field.error().message.c_str()), 1;
    worst_overlap = std::max(worst_overlap, field->remaining_depth);

    // What a contact means is up to the game. Here, a hard knock costs both cars some speed.
    for (const vehicle::FieldContact& knock : field->contacts) {
      if (knock.contact.closing_speed < 10) continue;
      ++hard_knocks;
      cars[knock.a].forward_speed *= 0.7;
      cars[knock.b].forward_speed *= 0.7;
    }
  }
  std::printf("%d hard knocks, and no overlap left deeper than %.3f m\n", hard_knocks, worst_overlap);
}
