#include "clash/measure/pair_floor.h"

#include <algorithm>

#include "base/tolerances.h"

namespace impinge::detail {

PairFloor::PairFloor(const StoredFloor& a, const StoredFloor& b, const Quat& b_in_a)
    : largest_(std::max(a.largest, b.largest)) {
  for (const auto& [floor, turn] : {std::pair(a, Quat{}), std::pair(b, b_in_a)}) {
    Vec3 sides;
    for (std::size_t k = 0; k < 3; ++k) sides[k] = floor.by_axis[k] > 0 ? floor.by_axis[k] : floor.largest;
    // A floor that is within what a measured depth may be off by hides nothing, whatever its direction.
    const bool is_even = floor.largest <= tolerance::proven_depth || min_coordinate(sides) >= floor.largest;
    finest_ = std::max(finest_, is_even ? floor.largest : min_coordinate(sides));
    if (is_even) continue;
    error_boxes_.push_back(
        {rotate(turn, {sides.x, 0, 0}), rotate(turn, {0, sides.y, 0}), rotate(turn, {0, 0, sides.z})});
  }
}

double PairFloor::along(const Vec3& normal) const {
  double floor = finest_;
  for (const std::array<Vec3, 3>& box : error_boxes_) {
    floor = std::max(floor, length(Vec3{dot(box[0], normal), dot(box[1], normal), dot(box[2], normal)}));
  }
  return floor;
}

std::vector<Vec3> PairFloor::rounding_moves() const {
  std::vector<Vec3> moves;
  for (const std::array<Vec3, 3>& box : error_boxes_) {
    for (const Vec3& side : box) {
      if (length(side) > finest_) moves.insert(moves.end(), {side, -side});
    }
  }
  return moves;
}

}  // namespace impinge::detail
