#include "base/planar/contacts.h"

#include <algorithm>
#include <map>

#include "base/planar/polygon.h"

namespace impinge::detail::planar {
namespace {

/// The sides of a polygon, each with the inside on its left, split wherever a corner lies on one.
class SideGraph {
 public:
  SideGraph(std::span<const Vec2> points, double slack) : points_(points), slack_(slack), merged_(points.size()) {
    for (std::uint32_t i = 0; i < points.size(); ++i) {
      const auto is_here = [&](std::uint32_t other) {
        return dot(points[other] - points[i], points[other] - points[i]) <= slack * slack;
      };
      const auto same = std::find_if(distinct_.begin(), distinct_.end(), is_here);
      merged_[i] = same == distinct_.end() ? i : *same;
      if (merged_[i] == i) distinct_.push_back(i);
    }
  }

  void add_side(std::uint32_t from, std::uint32_t to, std::vector<TriangleIndices>& triangles) {
    std::vector<std::uint32_t> run = corners_along(merged_[from], merged_[to]);
    for (std::size_t i = 1; i < run.size(); ++i) link(run[i - 1], run[i]);
    run.push_back(to);
    for (std::size_t i = 1; i < run.size(); ++i) {
      if (from != run[i] && from != run[i - 1] && run[i] != run[i - 1]) triangles.push_back({from, run[i], run[i - 1]});
    }
  }

  /// Walks round each face, which uses the sides up. The sharpest left turn keeps a walk on its own face.
  std::vector<std::vector<std::uint32_t>> take_rings() {
    std::vector<std::vector<std::uint32_t>> rings;
    while (!sides_.empty()) {
      const auto first = sides_.begin();
      std::vector<std::uint32_t>& ring = rings.emplace_back(1, first->first);
      for (auto side = sharpest_left(*first); side != first;) {
        const Sides::value_type taken = *side;
        sides_.erase(side);
        ring.push_back(taken.first);
        side = sharpest_left(taken);
      }
      sides_.erase(first);
    }
    return rings;
  }

 private:
  using Sides = std::multimap<std::uint32_t, std::uint32_t>;

  std::vector<std::uint32_t> corners_along(std::uint32_t from, std::uint32_t to) const {
    const Vec2 side = points_[to] - points_[from];
    const double size = length(side);
    const auto along = [&](std::uint32_t i) { return dot(points_[i] - points_[from], side); };
    std::vector<std::uint32_t> run{from};
    for (const std::uint32_t i : distinct_) {
      if (std::abs(cross(side, points_[i] - points_[from])) <= slack_ * size && along(i) > 0 && along(i) < along(to))
        run.push_back(i);
    }
    std::stable_sort(run.begin(), run.end(), [&](std::uint32_t a, std::uint32_t b) { return along(a) < along(b); });
    if (to != from) run.push_back(to);
    return run;
  }

  /// Two sides that run opposite ways bound nothing.
  void link(std::uint32_t from, std::uint32_t to) {
    const auto back = sides_.equal_range(to);
    const auto twin = std::find_if(back.first, back.second, [&](const auto& side) { return side.second == from; });
    if (twin != back.second) {
      sides_.erase(twin);
    } else {
      sides_.emplace(from, to);
    }
  }

  /// As many sides leave a corner as reach it, so there always is one.
  Sides::iterator sharpest_left(const Sides::value_type& arriving) {
    const std::uint32_t at = arriving.second;
    const Vec2 arrival = points_[at] - points_[arriving.first];
    const auto bend = [&](const Sides::value_type& side) {
      const Vec2 departure = points_[side.second] - points_[at];
      const double share = dot(arrival, departure) / (length(arrival) * length(departure));
      return cross(arrival, departure) > 0 ? 1 - share : share - 1;
    };
    const auto out = sides_.equal_range(at);
    return std::max_element(out.first, out.second, [&](const auto& a, const auto& b) { return bend(a) < bend(b); });
  }

  std::span<const Vec2> points_;
  double slack_;
  std::vector<std::uint32_t> merged_;
  std::vector<std::uint32_t> distinct_;
  Sides sides_;
};

struct TracedRing {
  std::vector<std::uint32_t> corners;
  std::vector<Vec2> points;
  double area = 0;
};

}  // namespace

std::vector<IndexedPolygon> resolve_contacts(std::span<const Vec2> points, std::span<const std::uint32_t> ring_ends,
                                             double slack, std::vector<TriangleIndices>& triangles) {
  SideGraph graph(points, slack);
  std::uint32_t begin = 0;
  for (const std::uint32_t end : ring_ends) {
    const bool keep = (signed_area(points.subspan(begin, end - begin)) >= 0) == (begin == 0);
    for (std::uint32_t i = begin; i < end; ++i) {
      const std::uint32_t next = i + 1 < end ? i + 1 : begin;
      graph.add_side(keep ? i : next, keep ? next : i, triangles);
    }
    begin = end;
  }

  std::vector<TracedRing> rings;
  for (std::vector<std::uint32_t>& corners : graph.take_rings()) {
    TracedRing& ring = rings.emplace_back(TracedRing{std::move(corners)});
    for (const std::uint32_t corner : ring.corners) ring.points.push_back(points[corner]);
    ring.area = signed_area(ring.points);
  }
  // Outlines come first, the largest in front, so that polygon `i` is that of ring `i`.
  std::stable_sort(rings.begin(), rings.end(),
                   [](const TracedRing& a, const TracedRing& b) { return a.area > b.area; });
  std::vector<IndexedPolygon> polygons;
  for (const TracedRing& ring : rings) {
    if (ring.area >= 0) polygons.emplace_back();
    if (polygons.empty()) break;
    std::size_t owner = polygons.size() - 1;
    while (ring.area < 0 && owner > 0 &&
           !(rings[owner].area > -ring.area && encloses(rings[owner].points, ring.points)))
      --owner;
    IndexedPolygon& polygon = polygons[owner];
    polygon.corners.insert(polygon.corners.end(), ring.corners.begin(), ring.corners.end());
    polygon.ends.push_back(static_cast<std::uint32_t>(polygon.corners.size()));
  }
  return polygons;
}

}  // namespace impinge::detail::planar
