#include "query/cells/oriented_box.h"

#include <algorithm>

namespace impinge {
namespace {

constexpr std::size_t box_normals = 4;
constexpr std::size_t tallied_normals = 48;

using Point2 = std::array<double, 2>;

double turn_of(const Point2& a, const Point2& b, const Point2& c) {
  return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
}

/// The convex outline, anticlockwise and ending where it began.
std::vector<Point2> outline_of(std::vector<Point2> points) {
  std::sort(points.begin(), points.end());
  std::vector<Point2> outline;
  const auto add = [&](const Point2& point, std::size_t fixed) {
    while (outline.size() > fixed && turn_of(outline[outline.size() - 2], outline.back(), point) <= 0)
      outline.pop_back();
    outline.push_back(point);
  };
  for (const Point2& point : points) add(point, 1);
  const std::size_t lower_half = outline.size();
  for (auto point = points.rbegin() + 1; point != points.rend(); ++point) add(*point, lower_half);
  return outline;
}

/// The smallest box with an axis along `normal`. One of its sides lies on an edge of the outline.
std::array<double, 3> extents_about(std::span<const Vec3> points, const Vec3& normal) {
  const Vec3 u = perpendicular(normal);
  const Vec3 v = cross(normal, u);
  std::vector<Point2> flat;
  flat.reserve(points.size());
  for (const Vec3& point : points) flat.push_back({dot(point - points[0], u), dot(point - points[0], v)});
  const std::vector<Point2> outline = outline_of(std::move(flat));

  std::array<double, 3> best{extent_along(points, normal).length(), 0, 0};
  double least = Aabb::unbounded;
  const std::size_t stride = 1 + outline.size() / 256;
  for (std::size_t i = 0; i + 1 < outline.size(); i += stride) {
    const Vec3 side =
        normalized(Vec3{outline[i + 1][0] - outline[i][0], outline[i + 1][1] - outline[i][1], 0}, {1, 0, 0});
    Range along;
    Range across;
    for (const Point2& point : outline) {
      along.add(side.x * point[0] + side.y * point[1]);
      across.add(side.x * point[1] - side.y * point[0]);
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
      const auto same = std::find_if(tallies.begin(), tallies.end(),
                                     [&](const auto& tally) { return std::abs(dot(tally.second, normal)) > 1 - 1e-9; });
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
    const double size = (sides[0] + 1e-9 * sides[2]) * sides[1] * sides[2];
    if (size < least * (1 - 1e-9)) best = sides;
    least = std::min(least, size);
    if (best[0] * best[1] * best[2] <= 1.001 * volume) break;
  }
  return best;
}

}  // namespace impinge
