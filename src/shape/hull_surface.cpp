#include <limits>
#include <numeric>
#include <tuple>

#include "base/tolerances.h"
#include "shape/hull_data.h"
#include "shape/qhull.h"

namespace impinge::detail {
namespace {

/// Axes along which a cloud of points is long, wide and thick, in that order.
struct CloudFrame {
  std::uint32_t start = 0;  ///< the two ends of its length
  std::uint32_t end = 0;
  Mat3 axes;
  Vec3 widths;
};

template <typename Measure>
std::uint32_t point_with_most(std::span<const Vec3> points, Measure measure) {
  const auto less = [&](const Vec3& a, const Vec3& b) { return measure(a) < measure(b); };
  return static_cast<std::uint32_t>(std::max_element(points.begin(), points.end(), less) - points.begin());
}

CloudFrame frame_of_cloud(std::span<const Vec3> points) {
  CloudFrame frame;
  frame.start = point_with_most(points, [&](const Vec3& p) { return length_squared(p - points[0]); });
  const Vec3 origin = points[frame.start];
  frame.end = point_with_most(points, [&](const Vec3& p) { return length_squared(p - origin); });
  const Vec3 along = normalized(points[frame.end] - origin);
  const auto across = [&](const Vec3& p) { return cross(along, p - origin); };
  const Vec3 up = across(points[point_with_most(points, [&](const Vec3& p) { return length_squared(across(p)); })]);
  const Vec3 side = normalized(cross(up, along), perpendicular(along));
  frame.axes = {along, side, cross(along, side)};

  double largest = 0;
  for (const Vec3& point : points) {
    frame.widths = max(frame.widths, abs(transposed_times(frame.axes, point - origin)));
    largest = std::max(largest, max_coordinate(abs(point)));
  }
  if (frame.widths.z <= tolerance::flat_hull * largest) {
    frame.widths.z = 0;
    if (frame.widths.y <= tolerance::flat_hull * largest) frame.widths.y = 0;
  }
  if (frame.widths.y == 0) frame.widths.z = 0;
  return frame;
}

/// Stretches the cloud to a cube first, so that a needle or a foil is no harder than a ball.
Result<std::vector<TriangleIndices>> solid_triangles(std::span<const Vec3> points, const CloudFrame& frame) {
  const auto stretched = [&](const Vec3& point) {
    const Vec3 local = transposed_times(frame.axes, point - points[frame.start]);
    return Vec3{local.x / frame.widths.x, local.y / frame.widths.y, local.z / frame.widths.z};
  };
  std::vector<double> coordinates;
  for (const Vec3& point : points) {
    const Vec3 p = stretched(point);
    coordinates.insert(coordinates.end(), {p.x, p.y, p.z});
  }
  Result<std::vector<TriangleIndices>> triangles = qhull_triangles(coordinates);
  if (!triangles) return triangles;
  double volume = 0;
  for (const TriangleIndices& t : *triangles) {
    volume += determinant({stretched(points[t[0]]), stretched(points[t[1]]), stretched(points[t[2]])});
  }
  if (volume < 0) {
    for (TriangleIndices& t : *triangles) std::swap(t[0], t[1]);
  }
  return triangles;
}

std::vector<TriangleIndices> flat_triangles(std::span<const Vec3> points, const Vec3& normal) {
  std::vector<std::uint32_t> all(points.size());
  std::iota(all.begin(), all.end(), 0);
  const std::vector<std::uint32_t> outline = outline_of(points, std::move(all), normal);
  std::vector<TriangleIndices> triangles;
  for (std::size_t i = 2; i < outline.size(); ++i) {
    triangles.push_back({outline[0], outline[i - 1], outline[i]});
    triangles.push_back({outline[0], outline[i], outline[i - 1]});
  }
  return triangles;
}

/// Keeps the points that the triangles use, in their order.
TriangleMesh on_used_points(std::span<const Vec3> points, std::vector<TriangleIndices> triangles) {
  std::vector<std::uint32_t> place(points.size(), 0);
  for (const TriangleIndices& t : triangles) place[t[0]] = place[t[1]] = place[t[2]] = 1;
  TriangleMesh mesh;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (place[i] == 0) continue;
    place[i] = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.push_back(points[i]);
  }
  for (TriangleIndices& t : triangles) t = {place[t[0]], place[t[1]], place[t[2]]};
  mesh.triangles = std::move(triangles);
  return mesh;
}

}  // namespace

Result<HullSurface> hull_surface(std::span<const Vec3> points) {
  if (points.size() > static_cast<std::size_t>(std::numeric_limits<int>::max() / 3)) {
    return Error{"a hull has too many points", ErrorCode::unsupported};
  }
  const CloudFrame frame = frame_of_cloud(points);
  if (frame.widths.x == 0) return HullSurface{{{points[0]}, {}}, {}};
  std::vector<TriangleIndices> triangles;
  if (frame.widths.z > 0) {
    Result<std::vector<TriangleIndices>> solid = solid_triangles(points, frame);
    if (!solid) return solid.error();
    triangles = *std::move(solid);
  } else if (frame.widths.y > 0) {
    triangles = flat_triangles(points, frame.axes.z);
  }
  if (triangles.empty()) return HullSurface{{{points[frame.start], points[frame.end]}, {}}, {frame.widths.x, 0, 0}};
  return HullSurface{on_used_points(points, std::move(triangles)), frame.widths};
}

std::vector<std::uint32_t> outline_of(std::span<const Vec3> points, std::vector<std::uint32_t> among,
                                      const Vec3& normal) {
  struct Projected {
    double x;
    double y;
    std::uint32_t index;
  };
  // Points on an edge that lies across the sweep would be sorted by their rounding, so it runs askew to likely edges.
  const Vec3 level = perpendicular(normal);
  const Vec3 x_axis = normalized(level + cross(normal, level) * 0.3183098861837907);
  const Vec3 y_axis = cross(normal, x_axis);
  std::vector<Projected> sorted;
  for (const std::uint32_t index : among) {
    const Vec3 offset = points[index] - points[among[0]];
    sorted.push_back({dot(offset, x_axis), dot(offset, y_axis), index});
  }
  std::sort(sorted.begin(), sorted.end(), [](const Projected& a, const Projected& b) {
    return std::tie(a.x, a.y, a.index) < std::tie(b.x, b.y, b.index);
  });

  among.clear();
  for (int pass = 0; pass < 2; ++pass) {
    std::vector<Projected> chain;
    for (const Projected& c : sorted) {
      while (chain.size() >= 2) {
        const Projected& a = chain[chain.size() - 2];
        const Projected& b = chain.back();
        if ((b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x)) break;
        chain.pop_back();
      }
      chain.push_back(c);
    }
    for (std::size_t i = 0; i + 1 < chain.size(); ++i) among.push_back(chain[i].index);
    std::reverse(sorted.begin(), sorted.end());
  }
  return among;
}

}  // namespace impinge::detail
