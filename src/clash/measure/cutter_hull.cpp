#include "clash/measure/cutter_hull.h"

#include <algorithm>

#include "query/cells/nearest_point.h"

namespace impinge::detail {

bool CutterHull::is_outside(const Vec3& in_cutter) {
  if (corners_.empty()) {
    cutter_.for_each_point_list(
        [&](std::span<const Vec3> list) { corners_.insert(corners_.end(), list.begin(), list.end()); });
  }
  return distance_to_hull(in_cutter, corners_) > reach_;
}

bool CutterHull::is_left_by(const Vec3& point) { return is_outside(to_local(cutter_in_victim_, point)); }

bool CutterHull::is_left_by_any(std::vector<Vec3> points, std::size_t& work, std::size_t budget) {
  const Aabb around_cutter = inflated(cutter_.bounds(), reach_);
  for (Vec3& point : points) {
    point = to_local(cutter_in_victim_, point);
    if (!around_cutter.contains(point)) return true;
  }
  // The point farthest from the hull is an extreme one, so those along 26 directions stand for all.
  std::vector<const Vec3*> tried;
  for (int k = 0; k < 27 && (work += corners_.size() / 64) <= budget; ++k) {
    const int y = k / 3 % 3;
    const int z = k / 9;
    const Vec3 direction{k % 3 - 1.0, y - 1.0, z - 1.0};
    const Vec3* extreme = &*std::max_element(points.begin(), points.end(),
                                             [&](const Vec3& a, const Vec3& b) { return dot(a - b, direction) < 0; });
    if (std::find(tried.begin(), tried.end(), extreme) != tried.end()) continue;
    if (is_outside(*tried.emplace_back(extreme))) return true;
  }
  return false;
}

}  // namespace impinge::detail
