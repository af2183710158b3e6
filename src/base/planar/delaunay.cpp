// A constrained Delaunay triangulation by edge flips (Lawson, "Software for C1 surface interpolation", 1977).

#include "base/planar/delaunay.h"

#include <algorithm>

namespace impinge::detail::planar {

Delaunay::Delaunay(std::vector<Vec2> points, std::vector<TriangleIndices> triangles)
    : points_(std::move(points)),
      triangles_(std::move(triangles)),
      twins_(3 * triangles_.size(), none),
      is_changed_(triangles_.size()) {
  std::vector<std::pair<std::uint64_t, std::uint32_t>> edges(sides());
  for (std::uint32_t side = 0; side < edges.size(); ++side) {
    const std::uint64_t a = start(side);
    const std::uint64_t b = start(next(side));
    edges[side] = {std::min(a, b) << 32U | std::max(a, b), side};
  }
  std::sort(edges.begin(), edges.end());
  for (std::size_t i = 0; i + 1 < edges.size(); ++i) {
    if (edges[i].first != edges[i + 1].first || start(edges[i].second) == start(edges[i + 1].second)) continue;
    pair(edges[i].second, edges[i + 1].second);
    unsettled_.push_back(edges[i++].second);
  }
  settle();
}

void Delaunay::pair(std::uint32_t side, std::uint32_t twin) {
  twins_[side] = twin;
  if (twin != none) twins_[twin] = side;
}

void Delaunay::mark_changed(std::uint32_t triangle) {
  if (!is_changed_[triangle]) changed_.push_back(triangle);
  is_changed_[triangle] = true;
}

void Delaunay::settle() {
  while (!unsettled_.empty() && !is_exhausted()) {
    const std::uint32_t side = unsettled_.back();
    unsettled_.pop_back();
    if (twins_[side] != none) flip_if_better(side);
  }
}

void Delaunay::flip_if_better(std::uint32_t side) {
  const std::uint32_t twin = twins_[side];
  const std::uint32_t side_last = next(next(side));
  const std::uint32_t twin_last = next(next(twin));
  const Vec2& a = points_[start(side)];
  const Vec2& b = points_[start(twin)];
  const Vec2& c = points_[start(side_last)];
  const Vec2& d = points_[start(twin_last)];
  // Flip if the two angles that face the side exceed half a turn; clearly so, or squares would flip for ever.
  const auto angle = [](const Vec2& u, const Vec2& v) { return Vec2{dot(u, v), std::abs(cross(u, v))}; };
  const Vec2 at_c = angle(a - c, b - c);
  const Vec2 at_d = angle(b - d, a - d);
  const double sine = at_c.x * at_d.y + at_c.y * at_d.x;
  const double margin = 1e-9 * length(at_c) * length(at_d);
  if (!(sine < -margin || (at_c.x < 0 && at_d.x < 0))) return;
  if (!(turn(c, a, d) > 0 && turn(d, b, c) > 0)) return;

  ++flips_;
  triangles_[side / 3][side % 3] = start(twin_last);
  triangles_[twin / 3][twin % 3] = start(side_last);
  const std::uint32_t beyond_side = twins_[side_last];
  const std::uint32_t beyond_twin = twins_[twin_last];
  pair(side, beyond_twin);
  pair(twin, beyond_side);
  pair(side_last, twin_last);
  unsettled_.insert(unsettled_.end(), {side, next(side), twin, next(twin)});
  mark_changed(side / 3);
  mark_changed(twin / 3);
}

void Delaunay::insert(std::uint32_t triangle, const Vec2& point) {
  const auto centre = static_cast<std::uint32_t>(points_.size());
  points_.push_back(point);
  const TriangleIndices old = triangles_[triangle];
  const auto added = static_cast<std::uint32_t>(triangles_.size());
  const std::array<std::uint32_t, 3> fan{triangle, added, added + 1};
  const std::array<std::uint32_t, 3> beyond{twins_[3 * triangle], twins_[3 * triangle + 1], twins_[3 * triangle + 2]};
  triangles_.resize(added + 2);
  twins_.resize(3 * triangles_.size());
  is_changed_.resize(triangles_.size());
  for (std::size_t i = 0; i < 3; ++i) {
    triangles_[fan[i]] = {old[i], old[(i + 1) % 3], centre};
    pair(3 * fan[i], beyond[i]);
    pair(3 * fan[i] + 1, 3 * fan[(i + 1) % 3] + 2);
    unsettled_.push_back(3 * fan[i]);
    mark_changed(fan[i]);
  }
  // A point on a side leaves a triangle with no area, which the first flip removes.
  settle();
}

void Delaunay::refine(FunctionRef<std::optional<Vec2>(std::size_t triangle)> pick) {
  for (std::uint32_t triangle = 0; triangle < triangles_.size(); ++triangle) mark_changed(triangle);
  std::vector<std::uint32_t> round;
  while (!changed_.empty() && !is_exhausted()) {
    round.clear();
    round.swap(changed_);
    for (const std::uint32_t triangle : round) {
      is_changed_[triangle] = false;
      if (const std::optional<Vec2> point = pick(triangle)) insert(triangle, *point);
    }
  }
}

}  // namespace impinge::detail::planar
