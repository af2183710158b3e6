#include "query/cells/overlap_region.h"

#include <algorithm>

#include "query/cells/minkowski.h"
#include "solid/cells/cell_cutter.h"
#include "solid/measure/oriented_box.h"
#include "solid/measure/thickness.h"

namespace impinge::detail {
namespace {

struct SharedPart {
  Cell cell;
  std::uint64_t groups;  ///< parts from the same two groups share no volume
};

std::vector<Cell> without_double_counting(std::vector<SharedPart> parts, CellCutter& cutter, double film,
                                          SolidPair& pair) {
  std::vector<Cell> cells;
  cells.reserve(parts.size());
  if (std::all_of(parts.begin(), parts.end(), [&](const SharedPart& part) { return part.groups == parts[0].groups; })) {
    for (SharedPart& part : parts) cells.push_back(std::move(part.cell));
    return cells;
  }
  std::vector<Aabb> boxes;
  boxes.reserve(parts.size());
  for (const SharedPart& part : parts) boxes.push_back(bounds_of(part.cell.vertices));
  const BoxTree tree(boxes);
  for (std::size_t p = 0; p < parts.size(); ++p) {
    std::vector<Cell> rest{parts[p].cell};
    pair.add_work(1000);
    tree.for_each_overlap(boxes[p], [&](std::uint32_t other) {
      if (parts[other].groups < parts[p].groups && min_coordinate(intersection(boxes[p], boxes[other]).size()) > film) {
        cutter.subtract_from_all(rest, parts[other].cell);
      }
      return !rest.empty();
    });
    cells.insert(cells.end(), std::make_move_iterator(rest.begin()), std::make_move_iterator(rest.end()));
  }
  return cells;
}

/// Stores `cells` in `region` by descending volume, with their sum and a point among them.
void weigh(std::vector<Cell> cells, OverlapRegion& region) {
  const std::vector<CellMass> masses = sort_by_volume(cells);
  region.point = masses[0].centroid;
  Vec3 moment;
  for (const CellMass& mass : masses) {
    region.volume += mass.volume;
    moment += (mass.centroid - region.point) * mass.volume;
  }
  region.cells = std::move(cells);
  region.solid_cells = region.cells.size();
  // The centre of a ring or an angle is not in it.
  const Vec3 centre = region.volume > 0 ? region.point + moment / region.volume : region.point;
  const auto holds_centre = [&](const Cell& cell) { return height_above(cell, centre) < -region.resolution.film; };
  if (std::any_of(region.cells.begin(), region.cells.end(), holds_centre)) region.point = centre;
}

/// A ball in both cells shows an overlap as deep as its diameter, at far less cost than their facets.
bool shows_overlap(const Cell& shared, const CellPair& cells) {
  const Vec3 centre = mean_of(shared.vertices);
  return is_within(*cells.a, centre, -cells.floor) && is_within(*cells.b, centre, -cells.floor);
}

/// An overlap that lies in one block of a solid is no thicker than that block.
double thickness_limit_in(const Solid& solid, std::span<const CellPair* const> pairs, CellId CellPair::*side) {
  const std::uint32_t block = (pairs[0]->*side).block;
  const auto is_elsewhere = [&](const CellPair* cells) { return cells->is_bridge || (cells->*side).block != block; };
  return std::any_of(pairs.begin(), pairs.end(), is_elsewhere) ? Aabb::unbounded : solid.block(block).cells().thickness;
}

}  // namespace

OverlapRegion overlap_region(SolidPair& pair) {
  OverlapRegion region;
  const std::vector<CellPair*> unparted = pair.unparted();
  const double film = pair.floor() + pair.slack();
  region.resolution = {pair.rounding(), film, 3 * film};
  CellCutter cutter(pair.rounding(), film);
  std::vector<SharedPart> parts;
  std::vector<Cell> sheets;
  for (CellPair* cells : unparted) {
    const Cell& a = *cells->a;
    const Cell& b = *cells->b;
    pair.add_work(a.faces.size() * b.faces.size());
    if (a.flat || b.flat) {
      const Cell& shared =
          cutter.intersect(a.flat ? a : b, (a.flat ? b : a).faces, a.flat && b.flat ? cells->floor : 0);
      if (a.flat != b.flat && shared.empty()) continue;
      const bool is_plain = a.flat != b.flat && is_within(a.flat ? b : a, mean_of(shared.vertices), -2 * cells->floor);
      if (!is_plain && !pair.overlaps(*cells)) continue;
      region.pairs.push_back(cells);
      if (!shared.empty()) sheets.push_back(shared);
      continue;
    }
    const bool a_is_richer = a.faces.size() >= b.faces.size();
    const Cell& shared = cutter.intersect(a_is_richer ? a : b, (a_is_richer ? b : a).faces);
    if (shared.empty() || (!shows_overlap(shared, *cells) && !pair.overlaps(*cells))) continue;
    region.pairs.push_back(cells);
    const std::uint64_t group_a = pair.a().members()[cells->id_a.block].group;
    parts.push_back({shared, group_a << 32 | pair.b().members()[cells->id_b.block].group});
  }
  if (!parts.empty()) {
    weigh(without_double_counting(std::move(parts), cutter, film, pair), region);
    region.thickness_limit = std::min(thickness_limit_in(pair.a(), region.pairs, &CellPair::id_a),
                                      thickness_limit_in(pair.b(), region.pairs, &CellPair::id_b));
  } else if (!sheets.empty()) {
    region.point = mean_of(sheets[0].vertices);
  } else if (!region.pairs.empty()) {
    region.point = touching_point(*region.pairs[0]->a, *region.pairs[0]->b, {}, pair.rounding());
  }
  region.cells.insert(region.cells.end(), std::make_move_iterator(sheets.begin()),
                      std::make_move_iterator(sheets.end()));
  return region;
}

SolidSize size_of(const OverlapRegion& region, double doubt_below) {
  const std::array<double, 3> extents = tight_extents(region.cells, region.volume);
  const double limit = std::min(extents[0], region.thickness_limit);
  return {extents, thickness_of(region.with_volume(), limit, doubt_below, region.resolution)};
}

}  // namespace impinge::detail
