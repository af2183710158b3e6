#include "query/cells/minkowski.h"

#include <algorithm>

#include "base/tolerances.h"
#include "query/cells/nearest_point.h"
#include "solid/cell_cutter.h"

namespace impinge {
namespace {

/// An edge on the sphere of directions: the arc between the normals of its two faces.
struct Arc {
  Vec3 pole;
  Cell::Index from;
  Cell::Index to;
};

std::vector<Arc> arcs_of(const Cell& cell) {
  std::vector<Arc> arcs;
  arcs.reserve(cell.edges.size());
  for (const Cell::Edge& edge : cell.edges) {
    // The normals give a short edge a truer direction than its ends do.
    const Vec3 pole = cross(cell.faces[edge.left].normal, cell.faces[edge.right].normal);
    const double sine = length(pole);
    if (sine > 1e-14) arcs.push_back({pole / sine, edge.left, edge.right});
  }
  return arcs;
}

bool straddles(double from, double to) { return from * to < 0 && std::min(std::abs(from), std::abs(to)) > 1e-12; }

double highest_along(const Cell& cell, const Vec3& direction) {
  double highest = -Aabb::unbounded;
  for (const Vec3& vertex : cell.vertices) highest = std::max(highest, dot(direction, vertex));
  return highest;
}

}  // namespace

std::vector<Plane> minkowski_facets(const Cell& a, const Cell& b) {
  std::vector<Plane> facets;
  facets.reserve(2 * (a.faces.size() + b.faces.size()));
  const auto add = [&](const Vec3& normal) {
    facets.push_back({normal, highest_along(b, normal) + highest_along(a, -normal)});
  };
  for (const Plane& face : b.faces) add(face.normal);
  for (const Plane& face : a.faces) {
    const auto repeats = [&](const Plane& other) { return length_squared(other.normal + face.normal) < 1e-28; };
    if (std::none_of(b.faces.begin(), b.faces.end(), repeats)) add(-face.normal);
  }

  // Two edges span a facet where the arc of one crosses the opposite of the other's.
  const std::vector<Arc> arcs_b = arcs_of(b);
  std::vector<double> sides(b.faces.size());
  for (const Arc& arc_a : arcs_of(a)) {
    for (std::size_t f = 0; f < sides.size(); ++f) sides[f] = dot(b.faces[f].normal, arc_a.pole);
    for (const Arc& arc_b : arcs_b) {
      if (!straddles(sides[arc_b.from], sides[arc_b.to])) continue;
      const double from = dot(a.faces[arc_a.from].normal, arc_b.pole);
      const double to = dot(a.faces[arc_a.to].normal, arc_b.pole);
      // Great circles meet twice; these signs say that both arcs hold the same meeting.
      if (!straddles(from, to) || (from > 0) != (sides[arc_b.from] > 0)) continue;
      const Vec3 normal = cross(arc_a.pole, arc_b.pole);
      const double sine = length(normal);
      if (sine > tolerance::parallel_edges_sine) add(normal / (from > 0 ? -sine : sine));
    }
  }
  return facets;
}

bool cells_touch(const Cell& a, const Cell& b, double gap) {
  if (is_cleared_by_a_face(a, b, -gap) || is_cleared_by_a_face(b, a, -gap)) return false;
  const auto holds_a_corner = [gap](const Cell& cell, const Cell& other) {
    return std::any_of(other.vertices.begin(), other.vertices.end(), [&](const Vec3& corner) {
      return std::all_of(cell.faces.begin(), cell.faces.end(),
                         [&](const Plane& face) { return face.height(corner) <= gap; });
    });
  };
  return holds_a_corner(a, b) || holds_a_corner(b, a) || depth_within(minkowski_facets(a, b), {}, -gap) > -gap;
}

Vec3 move_to_touch(const Cell& a, const Cell& b, double rounding) {
  std::vector<Plane> planes = minkowski_facets(a, b);
  for (Plane& plane : planes) plane = plane.flipped();
  const std::optional<NearestPoint> nearest = nearest_in_front(planes, rounding, Aabb::unbounded);
  return nearest ? nearest->point : b.vertices[0] - a.vertices[0];
}

Vec3 touching_point(const Cell& a, const Cell& b, const Vec3& move, double rounding) {
  const Cell placed = moved(a, {}, move);
  CellCutter cutter(0, 0);
  double margin = rounding;
  for (int attempt = 0; attempt < 40; ++attempt, margin *= 4) {
    const Cell& shared = cutter.intersect(placed, b.faces, margin);
    if (!shared.empty()) return mean_of(shared.vertices);
  }
  return placed.vertices[0];
}

}  // namespace impinge
