#include "solid/cells/cell.h"

#include <algorithm>
#include <utility>

#include "base/assertion.h"

namespace impinge::detail {
namespace {

/// The sides run along `axis`, even if there is no `rise`.
Cell swept_polygon(std::span<const Vec3> corners, const Vec3& normal, const Vec3& axis, const Vec3& rise) {
  IMPINGE_ASSERT(corners.size() >= 3);
  Cell cell;
  cell.vertices.reserve(2 * corners.size());
  for (const Vec3& corner : corners) cell.vertices.push_back(corner - rise);
  cell.vertices.insert(cell.vertices.end(), corners.begin(), corners.end());
  cell.faces.reserve(2 + corners.size());
  cell.faces.push_back(Plane::through(cell.vertices[0], normal).flipped());
  cell.faces.push_back(Plane::through(corners[0], normal));
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec3 along = corners[i + 1 < corners.size() ? i + 1 : 0] - corners[i];
    cell.faces.push_back(Plane::through(corners[i], normalized(cross(along, axis))));
  }
  cell.edges = prism_edges(corners.size());
  return cell;
}

}  // namespace

std::vector<Cell::Edge> prism_edges(std::size_t corners) {
  std::vector<Cell::Edge> edges;
  edges.reserve(3 * corners);
  const auto add = [&](std::size_t from, std::size_t to, std::size_t left, std::size_t right) {
    edges.push_back({static_cast<Cell::Index>(from), static_cast<Cell::Index>(to), static_cast<Cell::Index>(left),
                     static_cast<Cell::Index>(right)});
  };
  for (std::size_t i = 0; i < corners; ++i) {
    const std::size_t next = i + 1 < corners ? i + 1 : 0;
    add(i, next, 2 + i, 0);
    add(corners + i, corners + next, 1, 2 + i);
    add(next, corners + next, 2 + i, 2 + next);
  }
  return edges;
}

Cell box_cell(const Aabb& box) {
  const Vec3& low = box.min;
  const Vec3& high = box.max;
  static const std::vector<Cell::Edge> edges = prism_edges(4);
  return {{low,
           {high.x, low.y, low.z},
           {high.x, high.y, low.z},
           {low.x, high.y, low.z},
           {low.x, low.y, high.z},
           {high.x, low.y, high.z},
           high,
           {low.x, high.y, high.z}},
          {{{0, 0, -1}, -low.z},
           {{0, 0, 1}, high.z},
           {{0, -1, 0}, -low.y},
           {{1, 0, 0}, high.x},
           {{0, 1, 0}, high.y},
           {{-1, 0, 0}, -low.x}},
          edges};
}

Cell prism_cell(std::span<const Vec3> corners, const Vec3& normal, const Vec3& rise) {
  return swept_polygon(corners, normal, rise, rise);
}

Cell polygon_cell(std::span<const Vec3> corners, const Vec3& normal) {
  Cell cell = swept_polygon(corners, normal, normal, {});
  cell.flat = true;
  return cell;
}

Cell moved(const Cell& cell, const Mat3& rotation, const Vec3& shift) {
  Cell result = cell;
  for (Vec3& vertex : result.vertices) vertex = rotation * vertex + shift;
  for (Plane& face : result.faces) {
    face.normal = rotation * face.normal;
    face.offset += dot(face.normal, shift);
  }
  return result;
}

Cell deformed(const Cell& cell, const Mat3& linear, const Vec3& shift) {
  Cell result = cell;
  for (Vec3& vertex : result.vertices) vertex = linear * vertex + shift;
  const Mat3 undo = inverse(linear);
  for (Plane& face : result.faces) {
    const Vec3 normal = transposed_times(undo, face.normal);
    const double scale = 1 / length(normal);
    face = {normal * scale, (face.offset + dot(normal, shift)) * scale};
  }
  if (determinant(linear) < 0) {
    for (Cell::Edge& edge : result.edges) std::swap(edge.from, edge.to);
  }
  return result;
}

Aabb bounds_of(std::span<const Vec3> points) {
  Aabb box;
  for (const Vec3& point : points) box.add(point);
  return box;
}

Vec3 mean_of(std::span<const Vec3> points) {
  Vec3 sum;
  for (const Vec3& point : points) sum += point - points[0];
  return points[0] + sum / static_cast<double>(points.size());
}

double height_above(std::span<const Plane> faces, const Vec3& point) {
  double height = -Aabb::unbounded;
  for (const Plane& face : faces) height = std::max(height, face.height(point));
  return height;
}

CellMass mass_of(const Cell& cell) {
  const Vec3 apex = mean_of(cell.vertices);
  if (cell.flat) return {0, apex};
  // Each side of each edge spans a tetrahedron with the apex and with one fixed corner of its face.
  std::vector<Vec3> anchors(cell.faces.size());
  for (const Cell::Edge& edge : cell.edges) anchors[edge.left] = anchors[edge.right] = cell.vertices[edge.from] - apex;
  double sixfold_volume = 0;
  Vec3 moment;
  for (const Cell::Edge& edge : cell.edges) {
    const Vec3 from = cell.vertices[edge.from] - apex;
    const Vec3 to = cell.vertices[edge.to] - apex;
    const Vec3 swept = cross(from, to);
    const double left = dot(anchors[edge.left], swept);
    const double right = -dot(anchors[edge.right], swept);
    sixfold_volume += left + right;
    moment += (from + to) * (left + right) + anchors[edge.left] * left + anchors[edge.right] * right;
  }
  if (sixfold_volume <= 0) return {0, apex};
  return {sixfold_volume / 6, apex + moment / (4 * sixfold_volume)};
}

std::vector<CellMass> sort_by_volume(std::vector<Cell>& cells) {
  std::vector<std::pair<CellMass, Cell*>> weighed;
  weighed.reserve(cells.size());
  for (Cell& cell : cells) weighed.emplace_back(mass_of(cell), &cell);
  std::sort(weighed.begin(), weighed.end(), [](const auto& a, const auto& b) {
    return a.first.volume != b.first.volume ? a.first.volume > b.first.volume : a.second < b.second;
  });
  std::vector<CellMass> masses;
  std::vector<Cell> sorted;
  masses.reserve(cells.size());
  sorted.reserve(cells.size());
  for (const auto& [mass, cell] : weighed) {
    masses.push_back(mass);
    sorted.push_back(std::move(*cell));
  }
  cells = std::move(sorted);
  return masses;
}

std::vector<double> face_areas(const Cell& cell) {
  std::vector<double> areas(cell.faces.size());
  const Vec3& origin = cell.vertices[0];
  for (const Cell::Edge& edge : cell.edges) {
    const Vec3 swept = cross(cell.vertices[edge.from] - origin, cell.vertices[edge.to] - origin) * 0.5;
    areas[edge.left] += dot(swept, cell.faces[edge.left].normal);
    areas[edge.right] -= dot(swept, cell.faces[edge.right].normal);
  }
  return areas;
}

void trace_face(const Cell& cell, std::size_t face, std::vector<Cell::Edge>& steps, std::vector<Vec3>& corners) {
  steps.resize(cell.edges.size() + 1);
  auto end = steps.begin();
  for (const Cell::Edge& edge : cell.edges) {
    const bool is_left = edge.left == face;
    end->from = is_left ? edge.from : edge.to;
    end->to = is_left ? edge.to : edge.from;
    end += static_cast<int>(is_left) | static_cast<int>(edge.right == face);
  }
  corners.clear();
  for (auto step = steps.begin(); step != end; ++step) {
    corners.push_back(cell.vertices[step->from]);
    const auto next = std::find_if(step + 1, end, [&](const Cell::Edge& other) { return other.from == step->to; });
    if (next != end) std::iter_swap(step + 1, next);
  }
}

std::vector<Vec3> face_polygon(const Cell& cell, std::size_t face) {
  std::vector<Cell::Edge> steps;
  std::vector<Vec3> corners;
  trace_face(cell, face, steps, corners);
  return corners;
}

double least_width(const Cell& cell) {
  double width = Aabb::unbounded;
  for (const Plane& face : cell.faces) width = std::min(width, extent_along(cell.vertices, face.normal).length());
  return width;
}

}  // namespace impinge::detail
