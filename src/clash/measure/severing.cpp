#include "clash/measure/severing.h"

#include <algorithm>
#include <deque>
#include <map>
#include <unordered_map>

#include "base/disjoint_sets.h"
#include "clash/measure/cutter_hull.h"
#include "clash/measure/dents.h"
#include "query/cells/minkowski.h"
#include "solid/cells/cell_cutter.h"

namespace impinge::detail {
namespace {

/// Counted in pairs of cells. Past it, the overlap is in doubt and so not called a severing.
constexpr std::size_t severing_budget = 2'000'000;

/// With more overlapping pairs of cells than this, some cell is nearly always cut in two.
constexpr std::size_t dent_check_limit = 48;

/// The box around the overlap is tried first if this many of the cutter's cells reach into each of the victim's.
constexpr std::size_t intricate_cutter_cells = 3;
constexpr std::size_t swallowed_corner_limit = 16;

/// A foil is all slivers, so those left of a contained solid must also be a small share of it.
constexpr double swallowed_sliver_share = 0.01;

/// Follows the victim's cells outward from the cut until it is known which of them still hang together.
class Severer {
 public:
  explicit Severer(const SeveringInput& input)
      : input_(input),
        solid_(input.victim.solid()),
        gap_(input.gap()),
        hull_(input.cutter, input.cutter_in_victim, std::max(input.tolerance, gap_)) {}

  /// Whether the victim holds together even without the whole box around the overlap, which is far less to cut out
  /// than an intricate cutter. Any part that counts has a corner of one of its cells outside the cutter's hull, so it
  /// is among what is left unless the box swallows such a corner.
  bool survives_losing(const Aabb& box) {
    const Cell tool = box_cell(box);
    CellCutter cutter(input_.resolution.rounding, 2 * input_.resolution.film);
    std::vector<Vec3> swallowed;
    solid_.for_each_cell(box, [&](const CellId& id) {
      std::vector<Cell> rest;
      if (!cutter.subtract(solid_.cell(id), tool, rest)) return true;
      add_cut(id, std::move(rest));
      for (const Vec3& corner : solid_.cell(id).vertices) {
        if (inflated(box, gap_).contains(corner)) swallowed.push_back(corner);
      }
      return swallowed.size() <= swallowed_corner_limit;
    });
    if (remains_.empty() || swallowed.size() > swallowed_corner_limit) return false;
    const auto is_outside = [&](const Vec3& corner) { return hull_.is_left_by(corner); };
    if (std::any_of(swallowed.begin(), swallowed.end(), is_outside)) return false;
    for (const auto& entry : cuts_) link_cut_cell(entry.first, entry.second);
    return !flood() && parts_ <= 1;
  }

  Severing run() {
    cut();
    if (work_ > severing_budget) return {};
    if (is_swallowed()) return {.leaves_nothing = true};
    for (const auto& entry : cuts_) link_cut_cell(entry.first, entry.second);
    if (!flood()) return {};
    return {.crossed = crossed()};
  }

 private:
  /// A cell of the victim, whole or what is left of one.
  struct Node {
    const Cell* cell;
    Aabb box;
    bool was_cut;  ///< it stands for a cell as it was, and joins only what was joined before
  };

  /// The node of a cell as it was; those of its remains follow.
  struct Cut {
    std::uint32_t node;
    std::uint32_t remains;
  };

  std::uint32_t add_node(const Cell& cell, bool was_cut) {
    nodes_.push_back({&cell, bounds_of(cell.vertices), was_cut});
    before_.add();
    parts_ += was_cut ? 0 : 1;
    return after_.add();
  }

  void add_cut(const CellId& id, std::vector<Cell> rest) {
    const std::uint32_t whole = add_node(solid_.cell(id), true);
    for (Cell& part : rest) before_.join(whole, add_node(remains_.emplace_back(std::move(part)), false));
    cuts_[id] = {whole, static_cast<std::uint32_t>(rest.size())};
  }

  void cut() {
    const double film = 2 * input_.resolution.film;
    CellCutter cutter(input_.resolution.rounding, film);
    const Mat3 rotation = to_matrix(input_.cutter_in_victim.rotation);
    std::unordered_map<std::uint64_t, Cell> placed;
    for (auto overlap = input_.overlaps.begin(); overlap != input_.overlaps.end();) {
      const CellId id = overlap->first;
      input_.heartbeat();
      std::vector<Cell> rest{solid_.cell(id)};
      for (; overlap != input_.overlaps.end() && overlap->first == id; ++overlap) {
        const Cell& tool = input_.cutter.solid().cell(overlap->second);
        if (tool.flat || (work_ += rest.size()) > severing_budget) continue;
        const auto [entry, is_new] = placed.try_emplace(overlap->second.key());
        if (is_new) entry->second = moved(tool, rotation, input_.cutter_in_victim.position);
        if (rest.size() > 64) input_.heartbeat();
        cutter.subtract_from_all(rest, entry->second);
      }
      add_cut(id, std::move(rest));
    }
  }

  bool is_sliver(const Cell& cell) const { return !cell.flat && least_width(cell) <= 2 * gap_; }

  /// Whether all that is left is the slivers that rounded coordinates leave along flush faces.
  bool is_swallowed() const {
    if (!inflated(input_.overlap_box, gap_).contains(input_.victim.bounds())) return false;
    double left = 0;
    const auto is_negligible = [&](const Cell& cell) {
      left += mass_of(cell).volume;
      return is_sliver(cell);
    };
    const auto is_gone = [&](const CellId& id) { return cuts_.contains(id) || is_negligible(solid_.cell(id)); };
    return std::all_of(remains_.begin(), remains_.end(), is_negligible) &&
           solid_.for_each_cell(solid_.bounds(), is_gone) &&
           (left == 0 || left <= swallowed_sliver_share * input_.victim.volume());
  }

  bool touches(std::uint32_t node, const Cell& cell, const Aabb& box) {
    if (++work_ % 256 == 0) input_.heartbeat();
    return overlaps(inflated(nodes_[node].box, gap_), box) && cells_touch(*nodes_[node].cell, cell, gap_);
  }

  /// Joins `node` to an uncut cell if they touch, making that cell a node if it is not one yet.
  void link_whole(std::uint32_t node, const CellId& id) {
    const auto known = whole_.find(id.key());
    DisjointSets& sets = nodes_[node].was_cut ? before_ : after_;
    if (known != whole_.end() && sets.find(known->second) == sets.find(node)) return;
    if (!touches(node, solid_.cell(id), solid_.box(id))) return;
    join(node, known != whole_.end() ? known->second : whole_[id.key()] = add_node(solid_.cell(id), false));
  }

  void join(std::uint32_t a, std::uint32_t b) {
    before_.join(a, b);
    if (!nodes_[a].was_cut && after_.join(a, b)) --parts_;
  }

  void link_cut_cell(const CellId& id, const Cut& cut) {
    solid_.for_each_cell(inflated(solid_.box(id), gap_), [&](const CellId& other) {
      const auto other_cut = cuts_.find(other);
      if (other_cut == cuts_.end()) {
        link_whole(cut.node, other);
      } else if (before_.find(other_cut->second.node) != before_.find(cut.node) &&
                 touches(cut.node, solid_.cell(other), solid_.box(other))) {
        before_.join(cut.node, other_cut->second.node);
      }
      return true;
    });
  }

  void link_neighbours(std::uint32_t node) {
    solid_.for_each_cell(inflated(nodes_[node].box, gap_), [&](const CellId& id) {
      const auto cut = cuts_.find(id);
      if (cut == cuts_.end()) {
        link_whole(node, id);
        return parts_ > 1;
      }
      // Every one of the remains has its own turn, so each pair is tried once.
      for (std::uint32_t other = std::max(cut->second.node, node) + 1; other <= cut->second.node + cut->second.remains;
           ++other) {
        if (after_.find(other) != after_.find(node) && touches(node, *nodes_[other].cell, nodes_[other].box))
          join(node, other);
      }
      return parts_ > 1;
    });
  }

  /// Returns false as soon as it is clear that nothing is severed.
  bool flood() {
    std::size_t next_review = nodes_.size();
    for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
      if (parts_ <= 1 || work_ > severing_budget) return false;
      if (node == next_review) {
        if (is_only_chipped(node)) return false;
        next_review *= 2;
      }
      if (!nodes_[node].was_cut) link_neighbours(node);
    }
    return parts_ > 1;
  }

  std::map<std::uint32_t, std::vector<std::uint32_t>> parts() {
    std::map<std::uint32_t, std::vector<std::uint32_t>> parts;
    for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
      if (!nodes_[node].was_cut) parts[after_.find(node)].push_back(node);
    }
    return parts;
  }

  /// Whether, with the nodes from `unvisited` still to go, one part at most is growing or large enough to count.
  bool is_only_chipped(std::uint32_t unvisited) {
    const auto all = parts();
    const auto is_growing = [&](const auto& part) { return part.second.back() >= unvisited; };
    if (std::count_if(all.begin(), all.end(), is_growing) > 1) return false;
    return std::count_if(all.begin(), all.end(),
                         [&](const auto& part) { return is_growing(part) || counts(part.second); }) < 2;
  }

  bool counts(std::span<const std::uint32_t> part) {
    if (std::all_of(part.begin(), part.end(), [&](std::uint32_t node) { return is_sliver(*nodes_[node].cell); }))
      return false;
    std::vector<Vec3> corners;
    for (const std::uint32_t node : part) {
      corners.insert(corners.end(), nodes_[node].cell->vertices.begin(), nodes_[node].cell->vertices.end());
    }
    return hull_.is_left_by_any(std::move(corners), work_, severing_budget);
  }

  double distance_between(std::span<const std::uint32_t> first, std::span<const std::uint32_t> second) const {
    std::vector<Aabb> boxes;
    for (const std::uint32_t node : second) boxes.push_back(nodes_[node].box);
    const BoxTree tree(boxes);
    double least = Aabb::unbounded;
    for (const std::uint32_t node : first) {
      const Cell& cell = *nodes_[node].cell;
      input_.heartbeat();
      tree.for_each_nearest(nodes_[node].box, least, [&](std::uint32_t item) {
        const Cell& other = *nodes_[second[item]].cell;
        const double shorter = least - input_.resolution.film;
        if (cells_touch(cell, other, shorter))
          least = std::min(least, length(move_to_touch(cell, other, input_.resolution.rounding)));
        return least;
      });
    }
    return least;
  }

  std::optional<double> crossed() {
    struct Part {
      std::uint32_t piece;
      double volume;
      const std::vector<std::uint32_t>* nodes;
    };
    const auto all = parts();
    std::vector<Part> sized;
    for (const auto& [root, nodes] : all) {
      sized.push_back({before_.find(root), 0, &nodes});
      for (const std::uint32_t node : nodes) sized.back().volume += mass_of(*nodes_[node].cell).volume;
    }
    std::stable_sort(sized.begin(), sized.end(), [](const Part& a, const Part& b) { return a.volume > b.volume; });
    std::map<std::uint32_t, const Part*> largest_of_piece;
    for (const Part& part : sized) {
      const auto of_this_piece = [&](const Part& other) { return other.piece == part.piece; };
      if (std::count_if(sized.begin(), sized.end(), of_this_piece) < 2 || !counts(*part.nodes)) continue;
      const auto [largest, is_first] = largest_of_piece.try_emplace(part.piece, &part);
      if (!is_first) return distance_between(*largest->second->nodes, *part.nodes);
    }
    return std::nullopt;
  }

  const SeveringInput& input_;
  const Solid& solid_;
  double gap_;
  CutterHull hull_;
  std::deque<Cell> remains_;
  std::vector<Node> nodes_;
  std::map<CellId, Cut> cuts_;
  std::unordered_map<std::uint64_t, std::uint32_t> whole_;
  DisjointSets before_;
  DisjointSets after_;
  std::size_t parts_ = 0;
  std::size_t work_ = 0;
};

}  // namespace

Severing sever(const SeveringInput& input) {
  if (input.overlaps.size() <= dent_check_limit && is_only_dented(input)) return {};
  std::size_t victim_cells = 0;
  for (std::size_t i = 0; i < input.overlaps.size(); ++i) {
    if (i == 0 || input.overlaps[i].first != input.overlaps[i - 1].first) ++victim_cells;
  }
  if (input.overlaps.size() > intricate_cutter_cells * victim_cells &&
      Severer(input).survives_losing(input.overlap_box))
    return {};
  return Severer(input).run();
}

}  // namespace impinge::detail
