#include "solid/measure/oriented_box.h"

#include <algorithm>
#include <tuple>

#include "base/planar/vec2.h"
#include "base/tolerances.h"

namespace impinge::detail {
namespace {

constexpr std::size_t box_normals = 4;
constexpr std::size_t tallied_normals = 48;
constexpr std::size_t tried_sides = 12;

/// A box must be smaller by this share to replace an earlier one, so that rounding does not choose.
constexpr double tie = 1e-9;

/// A box within this factor of the volume inside it cannot be bettered enough to matter.
constexpr double snug_box = 1.001;

using planar::Vec2;

/// Appends `from` and the corners of the outline between it and `to`, which are among `points`, to the right of that
/// line. Most points of an overlap lie inside or along its sides, so splitting at the farthest beats sorting them.
void add_outline(Vec2 from, Vec2 to, std::span<Vec2> points, double slack, std::vector<Vec2>& outline) {
  const double margin = slack * (std::abs(to.x - from.x) + std::abs(to.y - from.y));
  std::size_t outside = 0;
  double widest = 0;
  Vec2 farthest{};
  for (Vec2& point : points) {
    const double width = -turn(from, to, point);
    if (width <= margin) continue;
    if (width > widest) farthest = point;
    widest = std::max(widest, width);
    std::swap(point, points[outside++]);
  }
  if (outside == 0) return outline.push_back(from);
  add_outline(from, farthest, points.first(outside), slack, outline);
  add_outline(farthest, to, points.first(outside), slack, outline);
}

/// The convex outline, anticlockwise.
std::vector<Vec2> outline_of(std::vector<Vec2> points) {
  const auto [low, high] = std::minmax_element(points.begin(), points.end(), [](const Vec2& a, const Vec2& b) {
    return std::tie(a.x, a.y) < std::tie(b.x, b.y);
  });
  const Vec2 left = *low;
  const Vec2 right = *high;
  double size = 0;
  for (const Vec2& point : points) size = std::max(size, std::abs(point.x) + std::abs(point.y));
  std::vector<Vec2> outline;
  outline.reserve(32);
  add_outline(left, right, points, tolerance::on_outline * size, outline);
  add_outline(right, left, points, tolerance::on_outline * size, outline);
  return outline;
}

/// The longest sides of an outline, since the smallest box around it lies flat on one of those, or nearly so.
std::vector<Vec2> main_sides(std::span<const Vec2> outline) {
  std::vector<Vec2> sides;
  sides.reserve(outline.size());
  const Vec2* previous = &outline.back();
  for (const Vec2& corner : outline) {
    sides.push_back(corner - *previous);
    previous = &corner;
  }
  if (sides.size() > tried_sides) {
    std::partial_sort(sides.begin(), sides.begin() + tried_sides, sides.end(), [](const Vec2& a, const Vec2& b) {
      return std::tuple(dot(a, a), a.x, a.y) > std::tuple(dot(b, b), b.x, b.y);
    });
    sides.resize(tried_sides);
  }
  return sides;
}

/// The smallest box with an axis along `normal`.
std::array<double, 3> extents_about(std::span<const Vec3> points, const Vec3& normal) {
  const Vec3 u = perpendicular(normal);
  const Vec3 v = cross(normal, u);
  std::vector<Vec2> flat(points.size());
  for (std::size_t i = 0; i < points.size(); ++i)
    flat[i] = {dot(points[i] - points[0], u), dot(points[i] - points[0], v)};
  const std::vector<Vec2> outline = outline_of(std::move(flat));

  std::array<double, 3> best{extent_along(points, normal).length(), 0, 0};
  double least = Aabb::unbounded;
  for (const Vec2& edge : main_sides(outline)) {
    const Vec2 side = length(edge) > 0 ? edge * (1 / length(edge)) : Vec2{1, 0};
    Range along;
    Range across;
    for (const Vec2& point : outline) {
      along.add(dot(side, point));
      across.add(cross(side, point));
    }
    if (along.length() * across.length() >= least) continue;
    least = along.length() * across.length();
    best = {best[0], along.length(), across.length()};
  }
  std::sort(best.begin(), best.end());
  return best;
}

}  // namespace

std::vector<Vec3> main_normals(std::span<const Cell> cells, std::size_t count) {
  std::vector<std::pair<double, Vec3>> tallies;
  for (const Cell& cell : cells) {
    const std::vector<double> areas = face_areas(cell);
    for (std::size_t f = 0; f < areas.size(); ++f) {
      const Vec3& normal = cell.faces[f].normal;
      const auto same = std::find_if(tallies.begin(), tallies.end(), [&](const auto& tally) {
        return std::abs(dot(tally.second, normal)) > 1 - tolerance::same_cell_plane;
      });
      if (same != tallies.end()) {
        same->first += areas[f];
      } else if (tallies.size() < tallied_normals) {
        tallies.emplace_back(areas[f], normal);
      } else if (auto least = std::min_element(tallies.begin(), tallies.end(),
                                               [](const auto& a, const auto& b) { return a.first < b.first; });
                 least->first < areas[f]) {
        *least = {areas[f], normal};
      }
    }
  }
  std::stable_sort(tallies.begin(), tallies.end(), [](const auto& a, const auto& b) { return a.first > b.first; });
  std::vector<Vec3> normals;
  for (std::size_t i = 0; i < std::min(count, tallies.size()); ++i) normals.push_back(tallies[i].second);
  return normals;
}

std::array<double, 3> tight_extents(std::span<const Cell> cells, double volume) {
  std::vector<Vec3> points;
  for (const Cell& cell : cells) points.insert(points.end(), cell.vertices.begin(), cell.vertices.end());
  std::vector<Vec3> normals = main_normals(cells, box_normals);
  // The ends of a prism may be its smallest faces, but its axis runs along all the others.
  if (normals.size() == box_normals) normals.back() = normalized(cross(normals[0], normals[1]), normals.back());
  std::array<double, 3> best{};
  double least = Aabb::unbounded;
  for (const Vec3& normal : normals) {
    const std::array<double, 3> sides = extents_about(points, normal);
    // The addend ranks the boxes of a flat overlap, which all have no volume, by their area.
    const double size = (sides[0] + tie * sides[2]) * sides[1] * sides[2];
    if (size < least * (1 - tie)) best = sides;
    least = std::min(least, size);
    if (best[0] * best[1] * best[2] <= snug_box * volume) break;
  }
  return best;
}

}  // namespace impinge::detail
