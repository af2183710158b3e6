// The regions are configuration-space obstacles: Lozano-Pérez, "Spatial planning: a configuration space approach",
// 1983.
#include "clash/resolve/plane_search.h"

#include <algorithm>
#include <iterator>

#include "base/passage.h"
#include "solid/cells/cell.h"
#include "solid/cells/polygon.h"

namespace impinge::detail {

PlaneSearch::PlaneSearch(const Vec3& axis, double limit)
    : across_(normalized(cross({0, 0, 1}, axis), {1, 0, 0})), limit_(limit) {
  across_ = normalized(across_ - axis * dot(across_, axis), perpendicular(axis));
  up_ = cross(axis, across_);
  offer({});
}

bool PlaneSearch::Region::holds(const Vec3& point) const {
  return box.contains(point) &&
         std::all_of(sides.begin(), sides.end(), [&](const Plane& side) { return side.height(point) < -margin; });
}

void PlaneSearch::offer(const Vec3& point) {
  if (length(point) <= limit_) candidates_.push({std::round(length(point) * 1e9), point});
}

std::optional<Vec3> PlaneSearch::next() {
  for (; !candidates_.empty(); candidates_.pop()) {
    const Vec3 point = candidates_.top().point;
    if (std::none_of(regions_.rbegin(), regions_.rend(), [&](const Region& region) { return region.holds(point); })) {
      return across_ * point.x + up_ * point.y;
    }
  }
  return std::nullopt;
}

void PlaneSearch::block(const std::vector<Plane>& facets, double margin) {
  constexpr double on_edge = 1e-9;
  const double far = 2 * limit_;
  Region region{{}, {{-far, -far, 0}, {far, -far, 0}, {far, far, 0}, {-far, far, 0}}, margin};
  region.sides.reserve(facets.size());
  std::vector<Vec3> clipped;
  for (const Plane& facet : facets) {
    // Its normal is left as it projects, so that heights stay those above the facet.
    const Plane side{{dot(facet.normal, across_), dot(facet.normal, up_), 0}, facet.offset};
    region.sides.push_back(side);
    if (clears(region.corners, side.flipped(), 0)) continue;
    clipped.clear();
    append_clipped(region.corners, side, 0, clipped);
    region.corners.swap(clipped);
  }
  region.box = inflated(bounds_of(region.corners), on_edge);
  std::ranges::copy_if(region.sides, std::back_inserter(region.edges),
                       [&](const Plane& side) { return !clears(region.corners, side.flipped(), -on_edge); });
  for (std::size_t i = 0; i < region.corners.size(); ++i) {
    const Vec3& from = region.corners[i];
    const Vec3 edge = region.corners[(i + 1) % region.corners.size()] - from;
    if (length_squared(edge) == 0) continue;
    const Vec3 foot = from + edge * std::clamp(-dot(from, edge) / length_squared(edge), 0.0, 1.0);
    if (length(foot) > limit_) continue;
    offer(foot);
    const Aabb span = bounds_of(std::array{from, from + edge});
    for (const Region& other : regions_) {
      if (!overlaps(span, other.box)) continue;
      const Passage within = passage_behind(other.edges, from, edge);
      for (const double share : {within.entry, within.exit}) {
        if (within.entry <= within.exit + 1e-12 && share >= 0 && share <= 1) offer(from + edge * share);
      }
    }
  }
  regions_.push_back(std::move(region));
}

}  // namespace impinge::detail
