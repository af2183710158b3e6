// The Minkowski difference of two polytopes, by overlaying their Gauss maps (Gregorius, "The Separating Axis Test
// between Convex Polyhedra", GDC 2013).

#include "query/cells/minkowski.h"

#include <algorithm>

#include "base/tolerances.h"
#include "query/cells/nearest_point.h"
#include "solid/cells/cell_cutter.h"
#include "solid/cells/plane_kernels.h"

namespace impinge::detail {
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
    if (sine > tolerance::parallel_planes_sine) arcs.push_back({pole / sine, edge.left, edge.right});
  }
  return arcs;
}

/// 1 or -1 as `normal` is clearly on one side of the great circle about `pole` or on the other, or else 0.
int side_of(const Vec3& normal, const Vec3& pole) {
  const double height = dot(normal, pole);
  return static_cast<int>(height > tolerance::on_great_circle) - static_cast<int>(height < -tolerance::on_great_circle);
}

}  // namespace

std::vector<Plane> minkowski_facets(const Cell& a, const Cell& b) {
  std::vector<Plane> facets;
  facets.reserve(2 * (a.faces.size() + b.faces.size()));
  for (const Plane& face : b.faces) facets.push_back({face.normal});
  for (const Plane& face : a.faces) {
    const auto repeats = [&](const Plane& other) {
      return length_squared(other.normal + face.normal) < parallel_sine_squared;
    };
    if (std::none_of(b.faces.begin(), b.faces.end(), repeats)) facets.push_back({-face.normal});
  }

  // Two edges span a facet where the arc of one crosses the opposite of the other's.
  const std::vector<Arc> arcs_b = arcs_of(b);
  std::vector<int> work(b.faces.size() + arcs_b.size() + 1);
  int* sides = work.data();
  int* straddling = sides + b.faces.size();
  for (const Arc& arc_a : arcs_of(a)) {
    for (std::size_t f = 0; f < b.faces.size(); ++f) sides[f] = side_of(b.faces[f].normal, arc_a.pole);
    // Each test keeps about one in three, so lists are quicker than branches.
    int count = 0;
    for (int i = 0; i < static_cast<int>(arcs_b.size()); ++i) {
      straddling[count] = i;
      count += static_cast<int>(sides[arcs_b[i].from] * sides[arcs_b[i].to] < 0);
    }
    int crossing = 0;
    for (int k = 0; k < count; ++k) {
      const Arc& arc_b = arcs_b[straddling[k]];
      const int from = side_of(a.faces[arc_a.from].normal, arc_b.pole);
      const int to = side_of(a.faces[arc_a.to].normal, arc_b.pole);
      // Great circles meet twice; these signs say that both arcs hold the same meeting.
      straddling[crossing] = straddling[k];
      crossing += static_cast<int>(from - to == 2 * sides[arc_b.from]);
    }
    for (int k = 0; k < crossing; ++k) {
      const Arc& arc_b = arcs_b[straddling[k]];
      const Vec3 normal = cross(arc_a.pole, arc_b.pole);
      const double sine = length(normal);
      if (sine > tolerance::parallel_edges_sine) facets.push_back({normal / (sides[arc_b.from] > 0 ? -sine : sine)});
    }
  }
  place_around_difference(b.vertices, a.vertices, facets);
  return facets;
}

bool cells_touch(const Cell& a, const Cell& b, double gap) {
  if (is_cleared_by_a_face(a, b, -gap) || is_cleared_by_a_face(b, a, -gap)) return false;
  const auto holds_a_corner = [gap](const Cell& cell, const Cell& other) {
    return std::any_of(other.vertices.begin(), other.vertices.end(),
                       [&](const Vec3& corner) { return is_within(cell, corner, gap); });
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
  // Most such cells are a floor apart across one face, and no smaller margin need be tried.
  for (const Plane& face : b.faces) {
    const double gap = heights_above(placed.vertices, face).low;
    while (margin > 0 && margin < gap) margin *= 4;
  }
  for (int attempt = 0; attempt < 40; ++attempt, margin *= 4) {
    const Cell& shared = cutter.intersect(placed, b.faces, margin);
    if (!shared.empty()) return mean_of(shared.vertices);
  }
  return placed.vertices[0];
}

}  // namespace impinge::detail
