#include "clash/openings/host.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "clash/measure/mesh_study.h"
#include "impinge/solid/booleans.h"
#include "solid/cells/cell_cutter.h"
#include "solid/cells/polygon.h"

namespace impinge::detail {
namespace {

/// Layers with up to this many metres between them are one wall or slab.
constexpr double widest_cavity = 0.3;

/// A strip of a slab may be up to this many metres thick, though it is narrower than that.
constexpr double thickest_strip = 0.6;

/// A wall may be up to this many metres thick, though it is lower or shorter than that.
constexpr double thickest_pier = 1.5;

/// In plan, one side of a pier is at most this many times the other.
constexpr double slenderest_pier = 4;

/// A void with material on three sides within this many metres is a hole, and not the room beside the host.
constexpr double widest_hole = 5;

/// Faces that come this many metres into something only touch it.
constexpr double mere_touch = 1e-3;

Mesh united_parts(const Model& model, const std::vector<std::size_t>& parts, bool is_gross) {
  std::vector<Mesh> meshes;
  for (const std::size_t i : parts) {
    const Element& part = model.elements[i];
    const Mesh& mesh = is_gross && part.gross ? *part.gross : part.mesh;
    const Pose pose = relative(model.elements[parts[0]].pose, part.pose);
    meshes.push_back(meshes.empty() ? mesh : *transformed(mesh, to_matrix(pose.rotation), pose.position));
  }
  return meshes.size() == 1 ? meshes[0] : *unite(meshes);
}

CellCutter cutter_for(const Mesh& mesh) { return {mesh.data().resolution().rounding, mesh.data().resolution().film}; }

}  // namespace

std::vector<Cell> cells_within(const Mesh& mesh, const Pose& pose, const Cell& window) {
  const Pose back = inverse(pose);
  const Cell own = moved(window, to_matrix(back.rotation), back.position);
  const Solid& solid = mesh.data().solid();
  CellCutter cutter = cutter_for(mesh);
  std::vector<Cell> cells;
  solid.for_each_cell(bounds_of(own.vertices), [&](const CellId& id) {
    const Cell& part = cutter.intersect(solid.cell(id), own.faces);
    if (!part.empty()) cells.push_back(moved(part, to_matrix(pose.rotation), pose.position));
    return true;
  });
  return cells;
}

std::vector<Cell> cells_shared(const std::vector<Cell>& cells, const Mesh& mesh) {
  const Solid& solid = mesh.data().solid();
  CellCutter cutter = cutter_for(mesh);
  std::vector<Cell> shared;
  for (const Cell& cell : cells) {
    solid.for_each_cell(bounds_of(cell.vertices), [&](const CellId& id) {
      if (solid.cell(id).flat) return true;
      if (const Cell& part = cutter.intersect(cell, solid.cell(id).faces); !part.empty()) shared.push_back(part);
      return true;
    });
  }
  return shared;
}

double volume_of_cells(const std::vector<Cell>& cells) {
  double volume = 0;
  for (const Cell& cell : cells) volume += cell.flat ? 0 : mass_of(cell).volume;
  return volume;
}

HostBody::HostBody(const Model& model, const std::vector<std::size_t>& parts, Kind kind)
    : kind_(kind),
      pose_(model.elements[parts[0]].pose),
      net_(united_parts(model, parts, false)),
      gross_(united_parts(model, parts, true)),
      up_(rotate(inverse(pose_.rotation), {0, 0, 1})),
      side_(perpendicular(up_)) {
  const RunAxes axes = run_axes(gross_.triangles());
  run_ = axes.axes.x;
  thickest_ = min_coordinate(axes.box.size());
  if (kind == Kind::wall) {
    Range plan;
    for (std::size_t k = 0; k < 3; ++k) {
      if (std::abs(dot(axes.axes[k], up_)) < 0.9) plan.add(axes.box.size()[k]);
    }
    // An upstand may be lower than it is thick, and either side of a pier may be its thickness.
    const bool is_pier = plan.high <= std::min(thickest_pier, slenderest_pier * plan.low);
    thickest_ = std::max(thickest_, is_pier ? plan.high : std::min(plan.low, thickest_pier));
  }
  thickest_ = std::max(1.05 * thickest_ + 0.01, kind == Kind::wall ? 0 : thickest_strip);
  const TriangleTree& tree = gross_.data().tree();
  double largest = 0;
  for (std::uint32_t t = 0; t < tree.size(); ++t) {
    const double area = length(area_vector(tree.corners(t)));
    if (area <= largest || std::abs(dot(tree.normal(t), up_)) > 0.01) continue;
    largest = area;
    side_ = tree.normal(t);
  }
}

const std::optional<Mesh>& HostBody::hull() {
  if (!hull_) hull_ = hull_mesh(gross_.triangles().vertices);
  return *hull_;
}

std::optional<HoleFrame> HostBody::frame_at(const Mesh& body, const Aabb& place,
                                            const std::optional<Vec3>& along) const {
  // Faces vote with their area, the more so the more squarely they are met. Opposite ones vote together.
  const TriangleTree& tree = body.data().tree();
  std::map<std::uint32_t, Vec3> faces;
  tree.for_each_in_box(inflated(place, mere_touch), [&](std::uint32_t t) {
    faces[t] = area_vector(tree.corners(t)) * (along ? 0.05 + std::abs(dot(*along, tree.normal(t))) : 1);
    return true;
  });
  std::vector<Vec3> votes;
  for (const auto& entry : faces) {
    const Vec3& face = entry.second;
    if (face == Vec3{}) continue;
    const auto like = std::ranges::find_if(
        votes, [&](const Vec3& vote) { return std::abs(dot(vote, face)) > 0.985 * length(vote) * length(face); });
    if (like == votes.end()) {
      votes.push_back(face);
    } else {
      *like += dot(*like, face) > 0 ? face : -face;
    }
  }
  if (votes.empty()) return std::nullopt;
  Vec3 normal = normalized(std::ranges::max(votes, {}, [](const Vec3& vote) { return length(vote); }));
  if (dot(rotate(pose_.rotation, normal), {0.3, 0.5, 0.8}) < 0) normal = -normal;
  const bool is_level = std::abs(dot(normal, up_)) < 0.5;
  const Vec3 x = normalized(cross(std::abs(dot(normal, up_)) < 0.999 ? up_ : side_, normal), perpendicular(normal));
  return HoleFrame{{x, cross(normal, x), normal}, is_level};
}

bool HostBody::leads_along(const Vec3& axis, double depth) const {
  if (kind_ == Kind::beam) return std::abs(dot(axis, run_)) > 0.7;
  if (kind_ != Kind::other && std::abs(dot(axis, up_)) > 0.9) return kind_ == Kind::wall;
  return depth > thickest_;
}

std::optional<Range> HostBody::span_at(const Hole& place) const {
  const Vec3& axis = place.axes.z;
  // In a hole of the host's own shape, its rim tells.
  std::vector<Cell> column;
  for (double margin = -mere_touch; column.empty() && margin < widest_hole; margin = 2 * margin + 0.01)
    column = cells_within(gross_, {}, place.grown(margin, 1).cell());
  std::vector<Range> layers;
  layers.reserve(column.size());
  for (const Cell& cell : column) layers.push_back(extent_along(cell.vertices, axis));
  std::ranges::sort(layers, {}, &Range::low);
  const Range own = place.extent(axis);
  Range span;
  for (const Range& layer : layers) {
    if (layer.low > span.high + (kind_ == Kind::beam ? 1 : widest_cavity)) {
      if (span.high > own.low) break;
      span = {};
    }
    span = {std::min(span.low, layer.low), std::max(span.high, layer.high)};
  }
  if (!(span.high > own.low && span.low < own.high) || leads_along(axis, span.length())) return std::nullopt;
  return span;
}

HostBody::Cover HostBody::cover_of(const Hole& hole) const {
  const TriangleTree& tree = gross_.data().tree();
  const Vec3 half = hole.axes.z * (hole.size.z / 2);
  const auto is_enclosed = [&](const Vec3& point) {
    return std::ranges::count_if(std::array{hole.axes.x, -hole.axes.x, hole.axes.y, -hole.axes.y},
                                 [&](const Vec3& way) { return tree.any_hit(point, way, widest_hole).has_value(); }) >=
           3;
  };
  Cover cover;
  double samples = 0;
  constexpr int steps = 8;
  for (int i = 0; i < steps; ++i) {
    for (int k = 0; k < steps; ++k) {
      const double x = (i + 0.5) / steps - 0.5;
      const double y = (k + 0.5) / steps - 0.5;
      if (hole.is_round && x * x + y * y > 0.25) continue;
      const Vec3 point = hole.centre + hole.axes.x * (x * hole.size.x) + hole.axes.y * (y * hole.size.y);
      ++samples;
      if (tree.any_hit(point - half * 1.1, half, 2.2)) {
        ++cover.body;
      } else if (is_enclosed(point) || is_enclosed(point - half * 0.95) || is_enclosed(point + half * 0.95)) {
        ++cover.holes;
      }
    }
  }
  return {cover.body / samples, cover.holes / samples};
}

}  // namespace impinge::detail
