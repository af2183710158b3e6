#include "solid/cells/solid.h"

#include <algorithm>

#include "base/assertion.h"
#include "solid/cells/bridges.h"
#include "solid/cells/cell_cutter.h"

namespace impinge::detail {
namespace {

/// Whether a block of an earlier group reaches into block `index`.
bool meets_earlier_group(const Solid& solid, std::uint32_t index, double film) {
  const Aabb core = inflated(solid.block(index).bounds(), -film);
  return !solid.tree().empty() && !solid.tree().for_each_overlap(core, [&](std::uint32_t other) {
    return solid.members()[other].group >= solid.members()[index].group || solid.block(other).outline().flat ||
           !overlaps(core, solid.block(other).bounds());
  });
}

/// What the earlier groups leave of one cell.
std::vector<Cell> own_part(const Solid& solid, const CellId& id, CellCutter& cutter, double film) {
  std::vector<Cell> rest{solid.cell(id)};
  solid.for_each_cell(inflated(solid.box(id), -film), [&](const CellId& other) {
    if (solid.members()[other.block].group < solid.members()[id.block].group && !solid.cell(other).flat) {
      cutter.subtract_from_all(rest, solid.cell(other));
    }
    return !rest.empty();
  });
  return rest;
}

}  // namespace

BlockCells::BlockCells(Partition partition) : Partition(std::move(partition)) {
  IMPINGE_ASSERT(slack >= 0);
  cells.shrink_to_fit();
  boxes.reserve(cells.size());
  for (const Cell& cell : cells) boxes.push_back(bounds_of(cell.vertices));
  if (cells.size() > 1) tree = BoxTree(boxes);
}

std::shared_ptr<const Block> Block::of(Partition partition) {
  IMPINGE_ASSERT(!partition.cells.empty());
  Outline outline{.flat = partition.cells[0].flat};
  for (const Cell& cell : partition.cells) {
    outline.bounds.add(bounds_of(cell.vertices));
    outline.volume += mass_of(cell).volume;
  }
  return std::make_shared<const Block>(outline, [cells = std::move(partition)]() mutable { return std::move(cells); });
}

const BlockCells& Block::true_cells() const {
  if (!build_triangles_ || cells().slack <= Resolution::of(bounds()).rounding) return cells();
  return *triangles_.get([&] {
    Partition triangles = build_triangles_();
    triangles.slack = cells().slack;
    return std::make_unique<const BlockCells>(std::move(triangles));
  });
}

std::shared_ptr<const Block> Block::deformed(const std::shared_ptr<const Block>& source, const Mat3& linear,
                                             const Vec3& shift) {
  Outline outline = source->outline();
  outline.bounds = bounds_of(detail::deformed(box_cell(outline.bounds), linear, shift).vertices);
  outline.volume *= std::abs(determinant(linear));
  const auto builder = [&](const BlockCells& (Block::*get)() const) -> Builder {
    return [source, linear, shift, get] {
      Partition partition = (*source.*get)();
      for (Cell& cell : partition.cells) cell = detail::deformed(cell, linear, shift);
      partition.slack *= std::max({length(linear.x), length(linear.y), length(linear.z)});
      partition.thickness = Aabb::unbounded;
      return partition;
    };
  };
  return std::make_shared<const Block>(outline, builder(&Block::cells),
                                       source->build_triangles_ ? builder(&Block::true_cells) : Builder());
}

Solid::Solid(std::vector<Member> members)
    : members_(std::move(members)), bridged_(std::make_shared<const Lazy<Solid>>()) {
  IMPINGE_ASSERT(std::ranges::is_sorted(members_, {}, &Member::group));
  std::vector<Aabb> boxes;
  for (const Member& member : members_) {
    boxes.push_back(member.block->bounds());
    bounds_.add(boxes.back());
    (member.block->outline().flat ? has_surface_ : has_volume_) = true;
  }
  if (members_.size() > 1) tree_ = BoxTree(boxes);
}

Solid Solid::of_cells(std::vector<Cell> cells) {
  std::vector<Member> members;
  members.reserve(cells.size());
  for (Cell& cell : cells) {
    Partition alone;
    alone.cells.push_back(std::move(cell));
    members.push_back({Block::of(std::move(alone)), static_cast<std::uint32_t>(members.size())});
  }
  return Solid(std::move(members));
}

Solid Solid::united(std::span<const Solid* const> parts) {
  std::vector<Member> members;
  for (const Solid* part : parts) {
    const std::uint32_t first_group = members.empty() ? 0 : members.back().group + 1;
    for (const Member& member : part->members()) members.push_back({member.block, first_group + member.group});
  }
  return Solid(std::move(members));
}

Solid Solid::deformed(const Mat3& linear, const Vec3& shift) const {
  std::vector<Member> members = members_;
  for (Member& member : members) member.block = Block::deformed(member.block, linear, shift);
  return Solid(std::move(members));
}

bool Solid::for_each_cell(const Aabb& region, FunctionRef<bool(const CellId&)> visit) const {
  const auto visit_block = [&](std::uint32_t index) {
    if (!overlaps(region, block(index).bounds())) return true;
    const BlockCells& cells = block(index).cells();
    const auto visit_cell = [&](std::uint32_t cell) {
      return !overlaps(region, cells.boxes[cell]) || visit({index, cell});
    };
    return cells.tree.empty() ? cells.cells.empty() || visit_cell(0) : cells.tree.for_each_overlap(region, visit_cell);
  };
  return tree_.empty() ? members_.empty() || visit_block(0) : tree_.for_each_overlap(region, visit_block);
}

bool Solid::contains(const Vec3& point) const {
  if (!has_volume_) return false;
  const double rounding = Resolution::of(bounds_).rounding;
  return !for_each_cell(inflated({point, point}, rounding),
                        [&](const CellId& id) { return cell(id).flat || !is_within(cell(id), point, rounding); });
}

const Solid& Solid::bridged() const {
  return members_.empty() ? *this : bridged_->get([&] { return with_bridges(*this); });
}

std::vector<Cell> disjoint_cells(const Solid& solid) {
  const Resolution resolution = Resolution::of(solid.bounds());
  CellCutter cutter(resolution.rounding, resolution.film);
  std::vector<Cell> cells;
  solid.for_each_cell(solid.bounds(), [&](const CellId& id) {
    if (solid.cell(id).flat) return true;
    for (Cell& cell : own_part(solid, id, cutter, resolution.film)) cells.push_back(std::move(cell));
    return true;
  });
  return cells;
}

double volume_of(const Solid& solid) {
  const Resolution resolution = Resolution::of(solid.bounds());
  CellCutter cutter(resolution.rounding, resolution.film);
  double volume = 0;
  for (std::uint32_t index = 0; index < solid.members().size(); ++index) {
    const Block& block = solid.block(index);
    if (block.outline().flat) continue;
    // A large shell is not cut up only to be measured.
    const bool is_region = block.outline().is_region;
    if (is_region) volume += block.outline().volume;
    const bool shares = meets_earlier_group(solid, index, resolution.film);
    if (is_region && !shares) continue;
    for (std::uint32_t cell = 0; cell < block.cells().cells.size(); ++cell) {
      const double whole = mass_of(solid.cell({index, cell})).volume;
      if (!is_region) volume += whole;
      if (!shares) continue;
      volume -= whole;
      for (const Cell& part : own_part(solid, {index, cell}, cutter, resolution.film)) volume += mass_of(part).volume;
    }
  }
  return volume;
}

}  // namespace impinge::detail
