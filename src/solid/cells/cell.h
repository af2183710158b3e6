#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "impinge/base/aabb.h"
#include "impinge/base/mat3.h"
#include "impinge/base/plane.h"

namespace impinge::detail {

/// The least and the greatest of some values.
struct Range {
  double low = Aabb::unbounded;
  double high = -Aabb::unbounded;

  void add(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  double length() const { return high - low; }
};

/// A convex polytope. Its planes are always taken from the input and never derived from cut vertices, so cutting it
/// again and again adds no error. A piece of a surface is a prism of no height, which every routine treats alike.
struct Cell {
  using Index = std::uint16_t;

  /// Runs anticlockwise around the face `left`, as seen from outside.
  struct Edge {
    Index from;
    Index to;
    Index left;
    Index right;
  };

  /// Keeps every index within 16 bits.
  static constexpr std::size_t max_faces = 16000;

  std::vector<Vec3> vertices;
  std::vector<Plane> faces;  ///< normals point outward
  std::vector<Edge> edges;
  bool flat = false;  ///< a piece of a surface

  bool empty() const { return vertices.empty(); }
};

Cell box_cell(const Aabb& box);

/// The edges of a prism whose vertices are a bottom ring and then a top ring, and whose faces are the bottom, the top
/// and then one side for each corner.
std::vector<Cell::Edge> prism_edges(std::size_t corners);

/// The prism under a convex polygon whose corners run anticlockwise about `normal`. `rise` leads from bottom to top.
Cell prism_cell(std::span<const Vec3> corners, const Vec3& normal, const Vec3& rise);

/// The flat cell of a convex polygon whose corners run anticlockwise about `normal`.
Cell polygon_cell(std::span<const Vec3> corners, const Vec3& normal);

/// `cell` with each point `p` moved to `rotation * p + shift`.
Cell moved(const Cell& cell, const Mat3& rotation, const Vec3& shift);

/// Likewise, for any matrix that has an inverse.
Cell deformed(const Cell& cell, const Mat3& linear, const Vec3& shift);

Aabb bounds_of(std::span<const Vec3> points);

/// The values of `dot(direction, p)` over `points`.
inline Range extent_along(std::span<const Vec3> points, const Vec3& direction) {
  Range range;
  for (const Vec3& point : points) range.add(dot(direction, point));
  return range;
}

/// How far `points` lie in front of `plane`.
inline Range heights_above(std::span<const Vec3> points, const Plane& plane) {
  const Range range = extent_along(points, plane.normal);
  return {range.low - plane.offset, range.high - plane.offset};
}

/// Whether no point is more than `depth` behind `plane`.
inline bool clears(std::span<const Vec3> points, const Plane& plane, double depth) {
  const double limit = plane.offset - depth;
  for (const Vec3& point : points) {
    if (dot(plane.normal, point) < limit) return false;
  }
  return true;
}

/// Whether `other` reaches no more than `depth` behind some face of `cell`.
inline bool is_cleared_by_a_face(const Cell& cell, const Cell& other, double depth) {
  for (const Plane& face : cell.faces) {
    if (clears(other.vertices, face, depth)) return true;
  }
  return false;
}

Vec3 mean_of(std::span<const Vec3> points);

/// How far `point` is in front of the face that it is farthest in front of; negative inside.
double height_above(std::span<const Plane> faces, const Vec3& point);
inline double height_above(const Cell& cell, const Vec3& point) { return height_above(cell.faces, point); }

/// Whether `point` is no more than `margin` in front of any face.
inline bool is_within(const Cell& cell, const Vec3& point, double margin) {
  for (const Plane& face : cell.faces) {
    if (face.height(point) > margin) return false;
  }
  return true;
}

struct CellMass {
  double volume = 0;
  Vec3 centroid;
};

CellMass mass_of(const Cell& cell);

/// Puts the largest cells first, and returns the masses in the new order.
std::vector<CellMass> sort_by_volume(std::vector<Cell>& cells);

std::vector<double> face_areas(const Cell& cell);

/// The corners of one face, anticlockwise as seen from outside.
std::vector<Vec3> face_polygon(const Cell& cell, std::size_t face);

/// The same into `corners`, with `steps` as working memory.
void trace_face(const Cell& cell, std::size_t face, std::vector<Cell::Edge>& steps, std::vector<Vec3>& corners);

/// The least width of the cell across any of its faces.
double least_width(const Cell& cell);

}  // namespace impinge::detail
