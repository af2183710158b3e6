#include "base/polygon_triangulation.h"

#include <algorithm>

#include "base/planar/polygon.h"

namespace impinge::detail {
namespace {

/// Each loop is compared with every other.
constexpr std::size_t max_face_loops = 20'000;

/// Along the normal, with twice the loop's area for its length.
Vec3 area_vector(std::span<const std::uint32_t> loop, const std::vector<Vec3>& vertices) {
  Vec3 sum;
  for (std::size_t i = 2; i < loop.size(); ++i) {
    sum += cross(vertices[loop[i - 1]] - vertices[loop[0]], vertices[loop[i]] - vertices[loop[0]]);
  }
  return sum;
}

/// Splits from the first corner, unless that leaves a dart or makes a sliver and the other diagonal does better.
void add_quadrilateral(std::span<const std::uint32_t> q, TriangleMesh& mesh) {
  const Vec3 b = mesh.vertices[q[1]] - mesh.vertices[q[0]];
  const Vec3 c = mesh.vertices[q[2]] - mesh.vertices[q[0]];
  const Vec3 d = mesh.vertices[q[3]] - mesh.vertices[q[0]];
  const Vec3 normal = cross(c, d - b);
  const double whole = dot(normal, normal);
  const auto smaller = [&](const Vec3& half) { return std::min(dot(half, normal), whole - dot(half, normal)); };
  const double first_choice = smaller(cross(b, c));
  const std::size_t from = first_choice < 0.1 * whole && smaller(cross(b, d)) > first_choice ? 1 : 0;
  add_triangle(q[from], q[from + 1], q[from + 2], mesh);
  add_triangle(q[from], q[from + 2], q[(from + 3) % 4], mesh);
}

/// Drops the coordinate along which the normal is longest, so that loops about it come out anticlockwise.
class AxisProjection {
 public:
  explicit AxisProjection(const Vec3& normal) {
    const Vec3 size = abs(normal);
    const std::size_t axis = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    x_ = (axis + 1) % 3;
    y_ = (axis + 2) % 3;
    if (normal[axis] < 0) std::swap(x_, y_);
  }

  void append(std::span<const std::uint32_t> loop, const TriangleMesh& mesh, std::vector<planar::Vec2>& points) const {
    for (const std::uint32_t i : loop) points.push_back({mesh.vertices[i][x_], mesh.vertices[i][y_]});
  }

 private:
  std::size_t x_;
  std::size_t y_;
};

bool fill_loops(std::span<const std::uint32_t> corners, std::span<const std::uint32_t> ends,
                const AxisProjection& projection, TriangleMesh& mesh) {
  std::vector<planar::Vec2> points;
  points.reserve(corners.size());
  projection.append(corners, mesh, points);
  const std::size_t first = mesh.triangles.size();
  const bool filled = planar::triangulate(points, ends, mesh.triangles).has_value();
  std::size_t kept = first;
  for (std::size_t i = first; i < mesh.triangles.size(); ++i) {
    const TriangleIndices t{corners[mesh.triangles[i][0]], corners[mesh.triangles[i][1]],
                            corners[mesh.triangles[i][2]]};
    if (t[0] != t[1] && t[1] != t[2] && t[2] != t[0]) mesh.triangles[kept++] = t;
  }
  mesh.triangles.resize(kept);
  return filled;
}

struct NestedLoop {
  std::span<const std::uint32_t> corners;
  Vec3 area;
  std::vector<planar::Vec2> points;
  planar::Vec2 low{1e300, 1e300};
  planar::Vec2 high{-1e300, -1e300};
  bool is_hole = false;
  FaceLoops with_holes;

  bool holds(const NestedLoop& other) const {
    const planar::Vec2 centre = lerp(other.low, other.high, 0.5);
    return low.x <= centre.x && centre.x <= high.x && low.y <= centre.y && centre.y <= high.y &&
           encloses(points, other.points);
  }
};

bool add_nested_loops(const FaceLoops& loops, TriangleMesh& mesh) {
  if (loops.ends.size() > max_face_loops) return false;
  std::vector<NestedLoop> nested(loops.ends.size());
  for (std::size_t i = 0; i < nested.size(); ++i) {
    nested[i].corners = loops[i];
    nested[i].area = area_vector(loops[i], mesh.vertices);
  }
  std::stable_sort(nested.begin(), nested.end(), [](const NestedLoop& a, const NestedLoop& b) {
    return length_squared(a.area) > length_squared(b.area);
  });
  const AxisProjection projection(nested[0].area);
  for (std::size_t i = 0; i < nested.size(); ++i) {
    NestedLoop& loop = nested[i];
    projection.append(loop.corners, mesh, loop.points);
    for (const planar::Vec2& p : loop.points) {
      loop.low = {std::min(loop.low.x, p.x), std::min(loop.low.y, p.y)};
      loop.high = {std::max(loop.high.x, p.x), std::max(loop.high.y, p.y)};
    }
    std::size_t parent = i;
    while (parent > 0 && !nested[parent - 1].holds(loop)) --parent;
    loop.is_hole = parent > 0 && !nested[parent - 1].is_hole;
    FaceLoops& owner = loop.is_hole ? nested[parent - 1].with_holes : loop.with_holes;
    for (const std::uint32_t corner : loop.corners) owner.add(corner);
    owner.close();
  }
  return std::all_of(nested.begin(), nested.end(), [&](const NestedLoop& loop) {
    return loop.is_hole || fill_loops(loop.with_holes.corners, loop.with_holes.ends, AxisProjection(loop.area), mesh);
  });
}

}  // namespace

void FaceLoops::close(bool reversed) {
  const std::size_t start = open_start();
  if (corners.size() > start + 1 && corners.back() == corners[start]) corners.pop_back();
  if (corners.size() == start) return;
  if (reversed) std::reverse(corners.begin() + static_cast<std::ptrdiff_t>(start), corners.end());
  ends.push_back(static_cast<std::uint32_t>(corners.size()));
}

bool triangulate_polygon(std::span<const std::uint32_t> corners, TriangleMesh& mesh) {
  if (corners.size() == 3) add_triangle(corners[0], corners[1], corners[2], mesh);
  if (corners.size() == 4) add_quadrilateral(corners, mesh);
  if (corners.size() <= 4) return true;
  const auto end = static_cast<std::uint32_t>(corners.size());
  return fill_loops(corners, {&end, 1}, AxisProjection(area_vector(corners, mesh.vertices)), mesh);
}

bool triangulate_face(const FaceLoops& loops, TriangleMesh& mesh) {
  return loops.ends.size() > 1 ? add_nested_loops(loops, mesh) : triangulate_polygon(loops.corners, mesh);
}

}  // namespace impinge::detail
