#include "meshing/curved_face.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/planar/delaunay.h"
#include "base/planar/polygon.h"

namespace impinge::detail::meshing {
namespace {

using planar::Delaunay;

/// The lines of a grid along one parameter. Triangles are shaped in "cells", where the lines are evenly spaced.
class GridAxis {
 public:
  GridAxis(const Surface& surface, std::size_t axis, const Patch& box, const Fineness& fineness) {
    Patch asked = box;
    for (std::size_t k = 0; k < 2; ++k) {
      if (const Range range = surface.range(k); range.periodic) {
        asked.low[k] = range.first;
        asked.high[k] = range.last;
      }
    }
    lines_.push_back(asked.low[axis]);
    surface.divide(axis, asked, fineness, lines_);
    if (surface.range(axis).periodic) {
      repeat_over(box.low[axis], box.high[axis], surface.range(axis).size());
    } else {
      lines_.push_back(asked.high[axis]);
    }
  }

  std::size_t cells() const { return lines_.size() - 1; }
  const std::vector<double>& lines() const { return lines_; }

  /// A straight direction is made short, so that triangles run along it and do not cut across the curved one.
  double cell_size() const { return cells() == 1 ? 0.125 : 1; }

  double to_cells(double t) const {
    const auto i =
        static_cast<std::size_t>(std::upper_bound(lines_.begin() + 1, lines_.end() - 1, t) - lines_.begin()) - 1;
    return (static_cast<double>(i) + (t - lines_[i]) / (lines_[i + 1] - lines_[i])) * cell_size();
  }

  double from_cells(double place) const {
    place /= cell_size();
    const double whole = std::clamp(std::floor(place), 0.0, static_cast<double>(cells() - 1));
    const auto i = static_cast<std::size_t>(whole);
    return lines_[i] + (lines_[i + 1] - lines_[i]) * (place - whole);
  }

 private:
  void repeat_over(double low, double high, double period) {
    const std::vector<double> lap = std::exchange(lines_, {});
    limit_curve_points(((high - low) / period + 2) * static_cast<double>(lap.size()));
    const double slack = std::min(1e-6 * period, (high - low) / 4);
    for (double laps = std::floor((low - lap[0]) / period); lines_.empty() || lines_.back() < high - slack; laps += 1) {
      for (const double line : lap) {
        const double t = line + laps * period;
        if (t <= low + slack) lines_.clear();
        if (lines_.size() < 2 || lines_.back() < high - slack) lines_.push_back(t);
      }
    }
    if (lines_.size() < 2) lines_.push_back(high);
  }

  std::vector<double> lines_;
};

std::array<GridAxis, 2> grid_over(const Surface& surface, const Patch& box, const Fineness& fineness) {
  std::array grid{GridAxis(surface, 0, box, fineness), GridAxis(surface, 1, box, fineness)};
  if (grid[0].cells() == 1 || grid[1].cells() == 1) return grid;
  // The errors of two curved directions add up.
  return {GridAxis(surface, 0, box, fineness.times(0.5)), GridAxis(surface, 1, box, fineness.times(0.5))};
}

class FaceFiller {
 public:
  FaceFiller(const Surface& surface, const Patch& box, const Fineness& fineness, TriangleMesh& mesh)
      : surface_(surface), fineness_(fineness), mesh_(mesh), grid_(grid_over(surface, box, fineness)) {
    const double cells = static_cast<double>(grid_[0].cells()) * static_cast<double>(grid_[1].cells());
    limit_triangles(static_cast<double>(mesh.triangles.size()) + cells);
    is_taken_.resize((grid_[0].cells() + 1) * (grid_[1].cells() + 1));
  }

  void add_rim(const Rim& rim) {
    const std::size_t begin = places_.size();
    for (std::size_t i = 0; i < rim.size(); ++i) {
      const RimCorner& corner = rim[i];
      const bool is_new = corner.vertex == RimCorner::no_vertex;
      const std::uint32_t vertex = is_new ? cut_vertex(corner.uv) : corner.vertex;
      add_rim_point(corner.uv, vertex);
      if (corner.side == RimSide::edge) continue;
      for (const Vec2& uv : crossings(corner.uv, rim[(i + 1) % rim.size()].uv)) {
        add_rim_point(uv, corner.side == RimSide::pole ? vertex : cut_vertex(uv));
      }
    }
    ring_ends_.push_back(static_cast<std::uint32_t>(places_.size()));
    for (std::size_t i = begin; i < places_.size(); ++i) {
      keep_clear(places_[i], places_[i + 1 < places_.size() ? i + 1 : begin]);
    }
  }

  void fill() {
    const double area = signed_area(std::span<const Vec2>(places_).first(ring_ends_[0]));
    std::vector<TriangleIndices> triangles;
    const std::optional<double> backward_area = triangulate(places_, ring_ends_, triangles);
    if (!backward_area) refuse("a face is too intricate to fill");
    if (*backward_area > 0.1 * std::abs(area) + 1) fail("a face's bounds cross each other");
    Delaunay plane(std::move(places_), std::move(triangles));
    const auto within_limit = [&](std::optional<Vec2> point) {
      limit_triangles(static_cast<double>(plane.triangles().size()));
      return point;
    };
    if (grid_[0].cells() > 1 && grid_[1].cells() > 1) {
      plane.refine([&](std::size_t triangle) { return within_limit(grid_point_in(plane, triangle)); });
    }
    plane.refine([&](std::size_t triangle) { return within_limit(straying_point_in(plane, triangle)); });
    if (plane.is_exhausted()) refuse("a face is too intricate to fill");
    for (const TriangleIndices& t : plane.triangles()) {
      add_triangle(vertices_[t[0]], vertices_[t[area < 0 ? 2 : 1]], vertices_[t[area < 0 ? 1 : 2]], mesh_);
    }
    limit_triangles(static_cast<double>(mesh_.triangles.size()));
  }

 private:
  Vec2 to_parameters(const Vec2& place) const { return {grid_[0].from_cells(place.x), grid_[1].from_cells(place.y)}; }
  Vec2 to_cells(const Vec2& uv) const { return {grid_[0].to_cells(uv.x), grid_[1].to_cells(uv.y)}; }

  void add_rim_point(const Vec2& uv, std::uint32_t vertex) {
    places_.push_back(to_cells(uv));
    vertices_.push_back(vertex);
    on_surface_.push_back(surface_.at(uv));
  }

  Vec2 add_inner_point(const Vec2& place) {
    vertices_.push_back(static_cast<std::uint32_t>(mesh_.vertices.size()));
    on_surface_.push_back(surface_.at(to_parameters(place)));
    mesh_.vertices.push_back(on_surface_.back());
    return place;
  }

  /// The two banks of a cut, and all the points of a pole, share their vertices.
  std::uint32_t cut_vertex(const Vec2& uv) {
    const Vec3 point = surface_.at(uv);
    if (!is_finite(point)) fail("a surface has a point that is not finite");
    // Any slanting unit vector keeps near points near, and seldom gives far ones the same key.
    const double key = dot(point, {0.48, 0.6, 0.64});
    const double reach = 2 * same_point;
    for (auto near = cut_vertices_.lower_bound(key - reach); near != cut_vertices_.end() && near->first <= key + reach;
         ++near) {
      if (length(mesh_.vertices[near->second] - point) <= reach) return near->second;
    }
    mesh_.vertices.push_back(point);
    return cut_vertices_.emplace(key, static_cast<std::uint32_t>(mesh_.vertices.size() - 1))->second;
  }

  /// Where a cut crosses the grid lines that it mostly runs across.
  std::vector<Vec2> crossings(const Vec2& from, const Vec2& to) const {
    const Vec2 run = to_cells(to) - to_cells(from);
    const std::size_t axis = std::abs(run.x) / grid_[0].cell_size() > std::abs(run.y) / grid_[1].cell_size() ? 0 : 1;
    const double margin = 1e-3 / std::abs(run[axis]);
    std::vector<Vec2> points;
    for (const double line : grid_[axis].lines()) {
      const double share = (line - from[axis]) / (to[axis] - from[axis]);
      if (share > margin && share < 1 - margin) points.push_back(lerp(from, to, share));
    }
    if (run[axis] < 0) std::reverse(points.begin(), points.end());
    return points;
  }

  /// A grid point near the boundary would make slivers, or fall outside the true edge.
  void keep_clear(const Vec2& from, const Vec2& to) {
    const int steps = static_cast<int>(4 * length(to - from)) + 1;
    for (int step = 0; step < steps; ++step) {
      const Vec2 place = lerp(from, to, static_cast<double>(step) / steps);
      const Vec2 nearest{std::round(place.x), std::round(place.y)};
      if (length(place - nearest) < 0.4) take(nearest);
    }
  }

  /// Returns whether the grid point was free.
  bool take(const Vec2& point) {
    if (point.x < 0 || point.y < 0 || point.x > grid_[0].cells() || point.y > grid_[1].cells()) return false;
    const std::size_t i =
        static_cast<std::size_t>(point.y) * (grid_[0].cells() + 1) + static_cast<std::size_t>(point.x);
    const bool was_free = !is_taken_[i];
    is_taken_[i] = true;
    return was_free;
  }

  /// The grid goes in first because it follows the surface's own lines: on a surface of revolution its cells are flat.
  std::optional<Vec2> grid_point_in(const Delaunay& plane, std::size_t triangle) {
    const TriangleIndices& t = plane.triangles()[triangle];
    const std::array corners{plane.points()[t[0]], plane.points()[t[1]], plane.points()[t[2]]};
    const Vec2 centre = (corners[0] + corners[1] + corners[2]) * (1.0 / 3);
    if (!(turn(corners[0], corners[1], corners[2]) > 0)) return std::nullopt;
    for (const double dy : {0, -1, 1, -2, 2}) {
      for (const double dx : {0, -1, 1, -2, 2}) {
        const Vec2 p{std::round(centre.x) + dx, std::round(centre.y) + dy};
        const auto is_within = [&](std::size_t i) { return turn(corners[i], corners[(i + 1) % 3], p) >= -1e-12; };
        if (is_within(0) && is_within(1) && is_within(2) && take(p)) return add_inner_point(p);
      }
    }
    return std::nullopt;
  }

  bool strays(const Vec2& place, const Vec3& on_triangle, double allowed) const {
    const Vec2 uv = to_parameters(place);
    const Vec3 miss = surface_.at(uv) - on_triangle;
    return length(miss) > allowed && std::abs(dot(miss, surface_.normal(uv))) > allowed;
  }

  /// The middle of the longest inner side that strays from the surface, or else the centre if that does.
  std::optional<Vec2> straying_point_in(const Delaunay& plane, std::size_t triangle) {
    const TriangleIndices t = plane.triangles()[triangle];
    const std::array corners{plane.points()[t[0]], plane.points()[t[1]], plane.points()[t[2]]};
    if (!(turn(corners[0], corners[1], corners[2]) > 1e-6)) return std::nullopt;
    std::optional<Vec2> pick;
    double longest = 1e-3;
    bool is_inner = true;
    for (std::size_t i = 0; i < 3; ++i) {
      const std::size_t j = (i + 1) % 3;
      is_inner = is_inner && !plane.is_boundary(3 * triangle + i);
      if (plane.is_boundary(3 * triangle + i) || length(corners[j] - corners[i]) <= longest) continue;
      // However small the face, no side may span much more than two sides of the coarsest circle.
      const double rise =
          0.6 * pi / static_cast<double>(fineness_.min_sides) * length(on_surface_[t[j]] - on_surface_[t[i]]);
      const double allowed = std::clamp(rise, fineness_.tolerance / 20, fineness_.tolerance);
      const Vec2 middle = lerp(corners[i], corners[j], 0.5);
      if (!strays(middle, lerp(on_surface_[t[i]], on_surface_[t[j]], 0.5), allowed)) continue;
      pick = middle;
      longest = length(corners[j] - corners[i]);
    }
    const Vec2 centre = (corners[0] + corners[1] + corners[2]) * (1.0 / 3);
    if (!pick && is_inner &&
        strays(centre, (on_surface_[t[0]] + on_surface_[t[1]] + on_surface_[t[2]]) / 3, fineness_.tolerance)) {
      pick = centre;
    }
    if (pick) add_inner_point(*pick);
    return pick;
  }

  const Surface& surface_;
  Fineness fineness_;
  TriangleMesh& mesh_;
  std::array<GridAxis, 2> grid_;
  std::vector<bool> is_taken_;
  std::vector<Vec2> places_;
  std::vector<std::uint32_t> ring_ends_;
  std::vector<std::uint32_t> vertices_;
  std::vector<Vec3> on_surface_;
  std::multimap<double, std::uint32_t> cut_vertices_;
};

bool has_area(const Patch& box) {
  const Vec2 size = box.high - box.low;
  const auto is_wide = [&](std::size_t axis) { return size[axis] > 1e-12 * (1 + std::abs(box.low[axis])); };
  return std::isfinite(size.x + size.y) && is_wide(0) && is_wide(1);
}

void fill_rims(const Surface& surface, const std::vector<Rim>& rims, const Fineness& fineness, TriangleMesh& mesh) {
  Rim all;
  for (const Rim& rim : rims) all.insert(all.end(), rim.begin(), rim.end());
  FaceFiller filler(surface, bounds_of(all), fineness, mesh);
  for (const Rim& rim : rims) filler.add_rim(rim);
  filler.fill();
}

}  // namespace

void add_curved_face(const Surface& surface, const FaceLoops& loops, const FaceSense& sense, const Fineness& fineness,
                     TriangleMesh& mesh) {
  std::vector<Vec3> corners;
  corners.reserve(loops.corners.size());
  for (const std::uint32_t corner : loops.corners) corners.push_back(mesh.vertices[corner]);
  const SurfacePtr moved = surface.clear_of(corners);
  const Surface& used = moved ? *moved : surface;
  const std::vector<Rim> rims = lay_out_rims(used, loops, mesh.vertices, sense);
  if (rims.empty()) fail("a face on a surface without end has no bounds");
  if (has_area(bounds_of(rims[0]))) {
    fill_rims(used, rims, fineness, mesh);
  } else {
    add_flat_face(loops, mesh);
  }
}

void add_patch(const Surface& surface, const Patch& patch, const Fineness& fineness, TriangleMesh& mesh) {
  if (!has_area(patch)) fail("a surface has no end or no area");
  fill_rims(surface, {rim_of(patch)}, fineness, mesh);
}

}  // namespace impinge::detail::meshing
