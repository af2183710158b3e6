#include "clash/measure/dents.h"

#include <algorithm>

#include "base/disjoint_sets.h"
#include "base/passage.h"
#include "query/cells/minkowski.h"

// A part counts only if it reaches out of the cutter's hull, and then a corner of one of its cells does. So nothing is
// severed if the surviving corners of each cell stay joined, and each cell stays joined to all that it touched.

namespace impinge::detail {
namespace {

bool segment_meets(const Cell& cell, const Vec3& from, const Vec3& to, double margin) {
  // One face mostly has all of it in front, which takes no division to see.
  const auto is_passed = [&](const Plane& face) { return std::min(face.height(from), face.height(to)) > margin; };
  if (std::ranges::any_of(cell.faces, is_passed)) return false;
  if (from == to) return true;
  const Passage passage = passage_behind(cell.faces, from, to - from, margin);
  return std::max(passage.entry, 0.0) <= std::min(passage.exit, 1.0);
}

class DentCheck {
 public:
  explicit DentCheck(const SeveringInput& input)
      : input_(input),
        solid_(input.victim.solid()),
        rotation_(to_matrix(input.cutter_in_victim.rotation)),
        gap_(input.gap()) {}

  bool run() {
    for (auto rest = input_.overlaps; !rest.empty();) {
      const CellId id = rest[0].first;
      std::size_t count = 1;
      while (count < rest.size() && rest[count].first == id) ++count;
      dented_.push_back({id, rest.first(count)});
      if (!keeps_its_corners_joined(dented_.back())) return false;
      rest = rest.subspan(count);
    }
    return std::all_of(dented_.begin(), dented_.end(), [&](const Dented& cell) { return keeps_its_neighbours(cell); });
  }

 private:
  struct Dented {
    CellId id;
    std::span<const std::pair<CellId, CellId>> overlaps;
    std::vector<Vec3> survivors;  ///< its corners that are outside the cutter
  };

  Vec3 in_cutter(const Vec3& point) const {
    return transposed_times(rotation_, point - input_.cutter_in_victim.position);
  }

  bool is_free(const Dented& cell, const Vec3& from, const Vec3& to) const {
    const Vec3 start = in_cutter(from);
    const Vec3 end = in_cutter(to);
    return std::none_of(cell.overlaps.begin(), cell.overlaps.end(), [&](const auto& overlap) {
      return segment_meets(input_.cutter.solid().cell(overlap.second), start, end, gap_);
    });
  }

  bool keeps_its_corners_joined(Dented& dented) {
    const Cell& cell = solid_.cell(dented.id);
    DisjointSets corners(cell.vertices.size());
    survives_.clear();
    dented.survivors.reserve(cell.vertices.size());
    for (const Vec3& corner : cell.vertices) {
      if (survives_.emplace_back(is_free(dented, corner, corner)) != 0) dented.survivors.push_back(corner);
    }
    std::size_t parts = dented.survivors.size();
    for (const Cell::Edge& edge : cell.edges) {
      if ((survives_[edge.from] & survives_[edge.to]) == 0 || corners.find(edge.from) == corners.find(edge.to))
        continue;
      if (is_free(dented, cell.vertices[edge.from], cell.vertices[edge.to]) && corners.join(edge.from, edge.to))
        --parts;
    }
    return parts == 1;
  }

  /// Whether one of `points` lies in the cell, and if that is dented, in sight of one of its survivors.
  bool holds_any(const Cell& cell, const Dented* dented, std::span<const Vec3> points) const {
    return std::any_of(points.begin(), points.end(), [&](const Vec3& point) {
      const auto is_in_sight = [&](const Vec3& corner) { return is_free(*dented, point, corner); };
      return is_within(cell, point, gap_) &&
             (dented == nullptr ||
              (is_in_sight(point) && std::any_of(dented->survivors.begin(), dented->survivors.end(), is_in_sight)));
    });
  }

  bool keeps_its_neighbours(const Dented& own) const {
    const Cell& cell = solid_.cell(own.id);
    return solid_.for_each_cell(inflated(solid_.box(own.id), gap_), [&](const CellId& id) {
      const auto found = std::find_if(dented_.begin(), dented_.end(), [&](const Dented& any) { return any.id == id; });
      const Dented* other = found != dented_.end() ? &*found : nullptr;
      if (other != nullptr && id <= own.id) return true;
      const Cell& neighbour = solid_.cell(id);
      return holds_any(neighbour, other, own.survivors) ||
             holds_any(cell, &own, other != nullptr ? other->survivors : neighbour.vertices) ||
             !cells_touch(cell, neighbour, gap_);
    });
  }

  const SeveringInput& input_;
  const Solid& solid_;
  Mat3 rotation_;
  double gap_;
  std::vector<Dented> dented_;
  std::vector<char> survives_;
};

}  // namespace

bool is_only_dented(const SeveringInput& input) { return !input.overlaps.empty() && DentCheck(input).run(); }

}  // namespace impinge::detail
