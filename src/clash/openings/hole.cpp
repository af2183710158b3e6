// The outline is the monotone chain (Andrew, "Another efficient algorithm for convex hulls in two dimensions", 1979).
// The smallest rectangle has a side along one of its edges (Freeman and Shapira, 1975).
#include "clash/openings/hole.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/planar/vec2.h"
#include "base/sin_cos.h"

namespace impinge::detail {
namespace {

using planar::Vec2;

/// An outline that fills this much of the circle around it is round: an octagon does, and a hexagon does not.
constexpr double least_round_share = 0.87;

/// A rectangle turns away from its host's axes only to save this share of its area.
constexpr double least_saving = 0.03;

/// The faces of one wall may differ by 20°, and the parts of one service leave this many metres between them.
constexpr double same_way_cosine = 0.94;
constexpr double longest_break = 0.05;

std::vector<Vec2> convex_outline(std::vector<Vec2> points) {
  std::ranges::sort(points, {}, [](const Vec2& p) { return std::pair(p.x, p.y); });
  std::vector<Vec2> chain;
  for (int half = 0; half < 2; ++half, std::ranges::reverse(points)) {
    const std::size_t start = chain.size();
    for (const Vec2& point : points) {
      while (chain.size() >= start + 2 && turn(chain[chain.size() - 2], chain.back(), point) <= 0) chain.pop_back();
      chain.push_back(point);
    }
    chain.pop_back();
  }
  return chain;
}

template <typename Extent>
Hole box_by(const Extent& extent, const Mat3& axes) {
  Hole hole{.axes = axes};
  for (std::size_t k = 0; k < 3; ++k) {
    const Range range = extent(axes[k]);
    hole.centre += axes[k] * ((range.low + range.high) / 2);
    hole.size[k] = range.length();
  }
  return hole;
}

template <typename Extent>
Hole least_box_by(const Extent& extent, const HoleFrame& frame, const std::vector<Vec3>& sides) {
  Hole best = box_by(extent, frame.axes);
  if (frame.is_level) return best;
  const Vec3& normal = frame.axes.z;
  double least = best.size.x * best.size.y * (1 - least_saving);
  for (const Vec3& side : sides) {
    const Vec3 x = normalized(side - normal * dot(side, normal), frame.axes.x);
    const Hole other = box_by(extent, {x, cross(normal, x), normal});
    if (other.size.x * other.size.y >= least) continue;
    best = other;
    least = other.size.x * other.size.y;
  }
  if (best.size.x >= best.size.y) return best;
  return {best.centre, {best.axes.y, -best.axes.x, normal}, {best.size.y, best.size.x, best.size.z}};
}

/// The centre of a round one stands for all of it.
std::vector<Vec3> corners_of_hole(const Hole& hole) {
  if (hole.is_round) return {hole.centre};
  const Vec3 x = hole.axes.x * (hole.size.x / 2);
  const Vec3 y = hole.axes.y * (hole.size.y / 2);
  return {hole.centre - x - y, hole.centre + x - y, hole.centre + x + y, hole.centre - x + y};
}

}  // namespace

Range Hole::extent(const Vec3& direction) const {
  const Vec3 own = abs(transposed_times(axes, direction));
  const double sideways = is_round ? length(Vec2{own.x, own.y}) * size.x : own.x * size.x + own.y * size.y;
  const double reach = (sideways + own.z * size.z) / 2;
  return {dot(centre, direction) - reach, dot(centre, direction) + reach};
}

Hole Hole::grown(double margin, double beyond) const {
  return {centre, axes, max(size + Vec3{margin, margin, beyond} * 2, size / 4), is_round};
}

Hole Hole::over(const Range& span) const {
  const Vec3 middle = centre + axes.z * ((span.low + span.high) / 2 - dot(centre, axes.z));
  return {middle, axes, {size.x, size.y, span.length()}, is_round};
}

Cell Hole::cell() const {
  constexpr int sides = 48;
  std::vector<Vec3> corners = is_round ? std::vector<Vec3>() : corners_of_hole(*this);
  for (int k = 0; k < sides && is_round; ++k) {
    const auto [sine, cosine] = sin_cos(2 * k * std::numbers::pi / sides);
    corners.push_back(centre + (axes.x * cosine + axes.y * sine) * (size.x / 2));
  }
  for (Vec3& corner : corners) corner += axes.z * (size.z / 2);
  return prism_cell(corners, axes.z, axes.z * size.z);
}

Hole box_around(std::span<const Vec3> points, const Mat3& axes) {
  return box_by([&](const Vec3& direction) { return extent_along(points, direction); }, axes);
}

Hole hole_around(std::span<const Vec3> points, const HoleFrame& frame) {
  const Mat3& axes = frame.axes;
  const Hole box = box_around(points, axes);
  std::vector<Vec2> seen;
  for (const Vec3& point : points) seen.push_back({dot(point - box.centre, axes.x), dot(point - box.centre, axes.y)});
  const std::vector<Vec2> outline = convex_outline(std::move(seen));
  const auto lifted = [&](const Vec2& p) { return axes.x * p.x + axes.y * p.y; };
  double area = 0;
  Vec2 centroid;
  std::vector<Vec3> sides;
  std::vector<Vec3> corners;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec2& next = outline[(i + 1) % outline.size()];
    area += cross(outline[i], next) / 2;
    centroid = centroid + (outline[i] + next) * (cross(outline[i], next) / 6);
    sides.push_back(lifted(next - outline[i]));
    corners.push_back(box.centre + lifted(next));
  }
  if (!(area > 0)) return box;
  centroid = centroid * (1 / area);
  double radius = 0;
  for (const Vec2& corner : outline) radius = std::max(radius, length(corner - centroid));
  if (area >= least_round_share * std::numbers::pi * radius * radius)
    return {box.centre + lifted(centroid), axes, {2 * radius, 2 * radius, box.size.z}, true};
  const auto extent = [&](const Vec3& direction) { return extent_along(corners, direction); };
  return least_box_by(extent, frame, sides).over(box.extent(axes.z));
}

Hole hole_around(std::span<const Hole> holes, const HoleFrame& frame) {
  std::vector<Vec3> sides;
  for (const Hole& hole : holes.first(std::min<std::size_t>(holes.size(), 32))) {
    sides.push_back(hole.centre - holes.back().centre);
    if (!hole.is_round) sides.push_back(hole.axes.x);
  }
  const auto extent = [&](const Vec3& direction) {
    Range all;
    for (const Hole& hole : holes) {
      const Range own = hole.extent(direction);
      all = {std::min(all.low, own.low), std::max(all.high, own.high)};
    }
    return all;
  };
  return least_box_by(extent, frame, sides);
}

bool are_within(const Hole& a, const Hole& b, double gap) {
  const auto gap_along = [&](const Vec3& direction) {
    const Range first = a.extent(direction);
    const Range second = b.extent(direction);
    return std::max(first.low - second.high, second.low - first.high);
  };
  const Vec3& axis = a.axes.z;
  if (std::abs(dot(axis, b.axes.z)) < same_way_cosine || gap_along(axis) > longest_break) return false;
  // The nearest points of two such shapes lie along a side's normal, or on the line between two corners.
  const auto parts_them = [&](const Vec3& way) {
    return gap_along(normalized(way - axis * dot(way, axis), a.axes.x)) >= gap;
  };
  if (parts_them(a.axes.x) || parts_them(a.axes.y) || parts_them(b.axes.x) || parts_them(b.axes.y)) return false;
  for (const Vec3& from : corners_of_hole(a)) {
    for (const Vec3& to : corners_of_hole(b)) {
      if (parts_them(to - from)) return false;
    }
  }
  return true;
}

}  // namespace impinge::detail
