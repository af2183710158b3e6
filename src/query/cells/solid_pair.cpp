#include "query/cells/solid_pair.h"

#include <algorithm>

#include "query/cells/minkowski.h"

namespace impinge::detail {
namespace {

/// Visits the pairs of items whose boxes may overlap, where a side with no tree has the one item 0.
bool for_each_candidate(const BoxTree& tree_a, const Aabb& box_a, const BoxTree& tree_b, const Aabb& box_b,
                        const Pose& b_in_a, ItemPairVisitor visit) {
  if (tree_a.empty() && tree_b.empty()) return visit(0, 0);
  if (tree_b.empty())
    return tree_a.for_each_overlap(transformed(box_b, b_in_a), [&](std::uint32_t a) { return visit(a, 0); });
  if (tree_a.empty()) {
    return tree_b.for_each_overlap(transformed(box_a, inverse(b_in_a)), [&](std::uint32_t b) { return visit(0, b); });
  }
  return tree_a.for_each_pair(tree_b, b_in_a, 0, visit);
}

/// A block that takes this much effort, and twice the other's, is built only if the other's cells reach its box.
constexpr std::size_t costly_block_effort = 100;

/// Whether one of `cells` may overlap `box`.
bool reaches(const BlockCells& cells, const Aabb& box, const Pose& box_in_block) {
  const Mat3 rotation = to_matrix(box_in_block.rotation);
  const Vec3 centre = rotation * box.centre() + box_in_block.position;
  const Vec3 half = box.size() * 0.5;
  const auto misses = [&](std::uint32_t cell) {
    const std::vector<Plane>& faces = cells.cells[cell].faces;
    return std::any_of(faces.begin(), faces.end(), [&](const Plane& face) {
      return face.height(centre) > dot(abs(transposed_times(rotation, face.normal)), half);
    });
  };
  if (cells.tree.empty()) return !cells.cells.empty() && !misses(0);
  return !cells.tree.for_each_overlap(transformed(box, box_in_block), misses);
}

bool is_far_costlier(const Block& block, const Block& other) {
  return block.outline().effort >= std::max(costly_block_effort, 2 * other.outline().effort);
}

/// The cells or the triangles that `id` is one of.
const BlockCells& list_of(const Solid& solid, const CellId& id) {
  const Block& block = solid.block(id.block);
  return id.cell < SolidPair::first_triangle ? block.cells() : block.true_cells();
}

const Cell& cell_in(const Solid& solid, const CellId& id) {
  return list_of(solid, id).cells[id.cell % SolidPair::first_triangle];
}

template <typename Pair>
void sort_by_ids(std::vector<Pair*>& pairs) {
  std::sort(pairs.begin(), pairs.end(),
            [](Pair* x, Pair* y) { return std::tie(x->id_a, x->id_b) < std::tie(y->id_a, y->id_b); });
}

}  // namespace

struct SolidPair::Probe {
  Pose b_in_moved_a;
  double at_least;
  FunctionRef<double(CellPair&, double)> visit;
  bool is_strict;  ///< any overlap beyond rounding counts, and triangles are tried too
};

SolidPair::SolidPair(const Solid& a, const Solid& b, const Pose& b_in_a, double floor)
    : a_(a),
      b_(b),
      cells_a_(b.has_surface() ? &a.bridged() : &a),
      cells_b_(a.has_surface() ? &b.bridged() : &b),
      b_in_a_(b_in_a),
      rotation_(to_matrix(b_in_a.rotation)),
      abs_rotation_(abs(rotation_)) {
  if (a.members().empty() || b.members().empty()) return;
  rounding_ = std::max(Resolution::of(a.bounds()).rounding, Resolution::of(b.bounds()).rounding);
  floor_ = std::max(floor, 4 * rounding_);
}

bool SolidPair::boxes_overlap(const Probe& probe, const Aabb& box_a, const Aabb& box_b, double depth) const {
  const Vec3 half_a = box_a.size() * 0.5;
  const Vec3 half_b = box_b.size() * 0.5;
  const Vec3 apart = rotation_ * box_b.centre() + probe.b_in_moved_a.position - box_a.centre();
  return min_coordinate(half_a + abs_rotation_ * half_b - abs(apart)) > depth &&
         min_coordinate(half_b + transposed_times(abs_rotation_, half_a) - abs(transposed_times(rotation_, apart))) >
             depth;
}

bool SolidPair::is_parted_by_a_face(const Probe& probe, const Cell& a, const Cell& b, double depth) {
  work_ += 6 * (a.faces.size() + b.faces.size());
  const Vec3& shift = probe.b_in_moved_a.position;
  return std::any_of(
             a.faces.begin(), a.faces.end(),
             [&](const Plane& face) {
               return clears(b.vertices, {transposed_times(rotation_, face.normal), -face.height(shift)}, depth);
             }) ||
         std::any_of(b.faces.begin(), b.faces.end(), [&](const Plane& face) {
           const Vec3 normal = rotation_ * face.normal;
           return clears(a.vertices, {normal, face.offset + dot(normal, shift)}, depth);
         });
}

CellPair& SolidPair::pair_of(const CellId& id_a, const CellId& id_b) {
  const auto [entry, is_new] = pairs_.try_emplace({id_a.key(), id_b.key()});
  CellPair& pair = entry->second;
  if (!is_new) return pair;
  const auto [placed, is_unplaced] = placed_b_.try_emplace(id_b.key());
  if (is_unplaced) placed->second = moved(cell_in(*cells_b_, id_b), rotation_, b_in_a_.position);
  const BlockCells& block_a = cells_a_->block(id_a.block).cells();
  const BlockCells& block_b = cells_b_->block(id_b.block).cells();
  const double slack = block_a.slack + block_b.slack;
  const bool is_bridge = id_a.block >= a_.members().size() || id_b.block >= b_.members().size();
  pair = {id_a, id_b, &cell_in(*cells_a_, id_a), &placed->second, {}, floor_ + slack, slack, is_bridge};
  // Cells may overlap by their floor, and the triangles may be as far beyond them as their slack.
  if (std::max(id_a.cell, id_b.cell) >= first_triangle) pair.floor += slack;
  slack_ = std::max(slack_, slack);
  approximate_ |= block_a.approximate || block_b.approximate;
  return pair;
}

double SolidPair::depth_of(CellPair& pair, const Vec3& move, double enough) {
  if (pair.facets.empty()) {
    const Cell& a = *pair.a;
    const Cell& b = *pair.b;
    pair.facets = minkowski_facets(a, b);
    work_ += a.edges.size() * b.edges.size() + pair.facets.size() * (a.vertices.size() + b.vertices.size());
  }
  add_work(pair.facets.size());
  return depth_within(pair.facets, move, enough);
}

bool SolidPair::scan_blocks(Probe& probe, std::uint32_t block_a, std::uint32_t block_b) {
  add_work(20);
  const Block& a = cells_a_->block(block_a);
  const Block& b = cells_b_->block(block_b);
  // Only a surface can lie in a wall between two cells, and miss them both.
  if ((block_a >= a_.members().size() && !b.outline().flat) || (block_b >= b_.members().size() && !a.outline().flat))
    return true;
  const double floor = probe.is_strict ? 4 * rounding_ : floor_;
  if (!boxes_overlap(probe, a.bounds(), b.bounds(), std::max(floor, probe.at_least))) return true;
  if (heartbeat_) (*heartbeat_)();
  const auto misses = [&](const Block& cheap, const Block& costly, const Pose& costly_in_cheap) {
    return !reaches(cheap.cells(), costly.bounds(), costly_in_cheap) &&
           !(probe.is_strict && reaches(cheap.true_cells(), costly.bounds(), costly_in_cheap));
  };
  if (is_far_costlier(a, b) && misses(b, a, inverse(probe.b_in_moved_a))) return true;
  if (is_far_costlier(b, a) && misses(a, b, probe.b_in_moved_a)) return true;
  if (!scan_cells(probe, {block_a, 0}, {block_b, 0})) return false;
  if (!probe.is_strict) return true;
  const std::uint32_t first_a = &a.true_cells() == &a.cells() ? 0 : first_triangle;
  const std::uint32_t first_b = &b.true_cells() == &b.cells() ? 0 : first_triangle;
  return (first_a == 0 && first_b == 0) || scan_cells(probe, {block_a, first_a}, {block_b, first_b});
}

bool SolidPair::scan_cells(Probe& probe, const CellId& first_a, const CellId& first_b) {
  const BlockCells& cells_a = list_of(*cells_a_, first_a);
  const BlockCells& cells_b = list_of(*cells_b_, first_b);
  if (cells_a.cells.empty() || cells_b.cells.empty()) return true;
  const double floor = probe.is_strict ? 4 * rounding_ : floor_ + cells_a.slack + cells_b.slack;
  const auto visit_cells = [&](std::uint32_t i, std::uint32_t j) {
    add_work(20);
    const double enough = std::max(floor, probe.at_least);
    if (!boxes_overlap(probe, cells_a.boxes[i], cells_b.boxes[j], enough)) return true;
    if (is_parted_by_a_face(probe, cells_a.cells[i], cells_b.cells[j], enough)) return true;
    probe.at_least = probe.visit(pair_of({first_a.block, first_a.cell + i}, {first_b.block, first_b.cell + j}), enough);
    return probe.at_least < Aabb::unbounded;
  };
  return for_each_candidate(cells_a.tree, cells_a.boxes[0], cells_b.tree, cells_b.boxes[0], probe.b_in_moved_a,
                            visit_cells);
}

void SolidPair::scan(const Vec3& move, FunctionRef<double(CellPair&, double)> visit, bool is_strict, double at_least) {
  if (a_.members().empty() || b_.members().empty()) return;
  Probe probe{{b_in_a_.position - move, b_in_a_.rotation}, at_least, visit, is_strict};
  for_each_candidate(
      cells_a_->tree(), cells_a_->bounds(), cells_b_->tree(), cells_b_->bounds(), probe.b_in_moved_a,
      [&](std::uint32_t block_a, std::uint32_t block_b) { return scan_blocks(probe, block_a, block_b); });
}

bool SolidPair::overlaps(const Vec3& move) {
  bool found = false;
  scan(move, [&](CellPair& pair, double enough) {
    found = depth_of(pair, move, enough) > enough;
    return found ? Aabb::unbounded : 0;
  });
  return found;
}

const CellPair* SolidPair::deepest(const Vec3& move) {
  const CellPair* found = nullptr;
  double most = 0;
  scan(move, [&](CellPair& pair, double enough) {
    if (const double depth = depth_of(pair, move, enough); depth > enough) {
      found = &pair;
      most = depth;
    }
    return most;
  });
  return found;
}

const CellPair* SolidPair::blocking_all(const Aabb& moves) {
  constexpr std::size_t most_recent = 200;
  const Vec3 centre = moves.centre();
  const Vec3 half = moves.size() / 2;
  const auto blocks = [&](const CellPair* pair) {
    const auto is_beyond = [&](const Plane& facet) {
      return facet.height(centre) + dot(abs(facet.normal), half) < -pair->floor;
    };
    const auto open = std::find_if_not(pair->facets.begin(), pair->facets.end(), is_beyond);
    add_work(2 * static_cast<std::uint64_t>(open - pair->facets.begin() + 1));
    return open == pair->facets.end();
  };
  auto found = std::find_if(recent_.begin(), recent_.end(), blocks);
  if (found == recent_.end()) {
    CellPair* deepest = nullptr;
    double most = min_coordinate(half);
    const auto visit = [&](CellPair& pair, double enough) {
      if (const double depth = depth_of(pair, centre, enough); depth > enough) deepest = &pair, most = depth;
      return most > 2 * length(half) ? Aabb::unbounded : most;
    };
    scan(centre, visit, false, most);
    if (deepest == nullptr) return nullptr;
    // Even if it falls short, it will do for some of the parts of `moves`.
    if (recent_.size() == most_recent) recent_.pop_back();
    found = recent_.insert(recent_.end(), deepest);
  }
  std::rotate(recent_.begin(), found, found + 1);
  return blocks(recent_.front()) ? recent_.front() : nullptr;
}

std::vector<CellPair*> SolidPair::unparted() {
  std::vector<CellPair*> found;
  scan({}, [&](CellPair& pair, double /*enough*/) {
    found.push_back(&pair);
    return 0.0;
  });
  sort_by_ids(found);
  return found;
}

std::vector<const CellPair*> SolidPair::crossing(const Vec3& move) {
  std::vector<const CellPair*> found;
  const auto visit = [&](CellPair& pair, double enough) {
    if (depth_of(pair, move, enough) > enough) found.push_back(&pair);
    return 0.0;
  };
  scan(move, visit, true);
  sort_by_ids(found);
  return found;
}

}  // namespace impinge::detail
