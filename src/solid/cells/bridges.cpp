#include "solid/cells/bridges.h"

#include <algorithm>
#include <optional>

#include "base/tolerances.h"
#include "solid/cells/cell_cutter.h"

namespace impinge::detail {
namespace {

/// A wall lies on its block's box at most, so a box this share larger takes in some of each bridge on both sides.
constexpr double block_margin = 1e-3;

/// A cell to cut the bridge from: a box, or for two pieces of one flat surface a square in their plane.
Cell blank_for(const Cell& cell, const Aabb& box) {
  if (!cell.flat) return box_cell(box);
  const Plane& plane = cell.faces[1];
  const Vec3 centre = box.centre() - plane.normal * plane.height(box.centre());
  const Vec3 u = perpendicular(plane.normal) * length(box.size());
  const Vec3 v = cross(plane.normal, u);
  return polygon_cell(std::array{centre - u, centre - v, centre + u, centre + v}, plane.normal);
}

/// What lies behind all faces of two cells but their common wall is on one side of it or the other, so in one of them.
std::optional<Cell> bridge_between(const Cell& a, const Cell& b, const Resolution& resolution, CellCutter& cutter) {
  if (a.flat != b.flat) return std::nullopt;
  for (std::size_t f = 0; f < a.faces.size(); ++f) {
    const Plane& wall = a.faces[f];
    if (!clears(b.vertices, wall, resolution.seam)) continue;
    if (heights_above(b.vertices, wall).high <= resolution.seam) continue;
    // Many cells lie against one plane, and few of them against each other.
    if (is_cleared_by_a_face(a, b, -resolution.seam) || is_cleared_by_a_face(b, a, -resolution.seam)) break;
    std::vector<Plane> planes = a.faces;
    planes.erase(planes.begin() + static_cast<std::ptrdiff_t>(f));
    for (const Plane& face : b.faces) {
      if (dot(face.normal, wall.normal) > tolerance::same_cell_plane - 1) planes.push_back(face);
    }
    if (planes.size() + 1 == a.faces.size() + b.faces.size()) continue;
    // It need only straddle the wall, and a small blank is cut by few planes, the smaller cell's first.
    const Aabb box_a = bounds_of(a.vertices);
    const Aabb box_b = bounds_of(b.vertices);
    const double size_a = max_coordinate(box_a.size());
    const double size_b = max_coordinate(box_b.size());
    if (b.faces.size() < a.faces.size()) std::reverse(planes.begin(), planes.end());
    const double margin = 0.25 * std::min(size_a, size_b) + 2 * resolution.seam;
    const Aabb box = intersection(inflated(box_a, margin), inflated(box_b, margin));
    const Cell& bridge = cutter.intersect(blank_for(a, box), planes);
    const Range reach = heights_above(bridge.vertices, wall);
    if (reach.low < -resolution.seam && reach.high > resolution.seam) return bridge;
  }
  return std::nullopt;
}

Partition bridges_from(const Solid& solid, std::uint32_t block) {
  const Resolution resolution = Resolution::of(solid.bounds());
  CellCutter cutter(resolution.rounding, resolution.film);
  const BlockCells& own = solid.block(block).cells();
  Partition bridges{{}, own.slack, own.approximate};
  for (CellId id{block, 0}; id.cell < own.cells.size(); ++id.cell) {
    solid.for_each_cell(inflated(solid.box(id), resolution.seam), [&](const CellId& other) {
      // Any overlap with a bridge includes part of its wall, which lies in the box of either block.
      if (other <= id) return true;
      if (auto bridge = bridge_between(solid.cell(id), solid.cell(other), resolution, cutter)) {
        bridges.cells.push_back(std::move(*bridge));
      }
      return true;
    });
  }
  return bridges;
}

}  // namespace

Solid with_bridges(const Solid& solid) {
  std::vector<Solid::Member> members(solid.members().begin(), solid.members().end());
  // A solid of its own, since `solid` will hold the result and may be moved.
  const auto source = std::make_shared<const Solid>(members);
  const std::uint32_t group = members.empty() ? 0 : members.back().group + 1;
  const double margin = block_margin * length(solid.bounds().size());
  for (std::uint32_t block = 0; block < solid.members().size(); ++block) {
    const Block::Outline& own = solid.block(block).outline();
    const Block::Outline outline{.bounds = inflated(own.bounds, margin), .flat = own.flat, .effort = 4 * own.effort};
    members.push_back(
        {std::make_shared<const Block>(outline, [source, block] { return bridges_from(*source, block); }), group});
  }
  return Solid(std::move(members));
}

}  // namespace impinge::detail
