// A greedy matching: every candidate pair is ranked by its evidence, and the best are taken first.
#include "clash/review/pairing.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>
#include <tuple>

#include "base/tolerances.h"
#include "spatial/box_tree.h"

namespace impinge::detail {
namespace {

/// How far, in metres, an element or an overlap may have shifted and still be known by its place.
constexpr double near_enough = tolerance::approved_shift_least;

/// Why two clashes are taken for one, the strongest first.
enum class Evidence {
  ids_and_place,
  same_shapes,  ///< the same overlap, of elements of the same classes and boxes
  piece,        ///< the same overlap or a part of it, though an element was split or joined
  ids,          ///< the same two elements, which now meet elsewhere
  near_shapes,  ///< like elements, in nearly the same place
};

Aabb place_of(const Clash& clash) {
  const Measurement& measured = clash.measurement;
  return measured.box.is_empty() ? Aabb{measured.point, measured.point} : measured.box;
}

bool lies_in(const Aabb& inner, const Aabb& outer, double margin) {
  return !inner.is_empty() && !outer.is_empty() && inflated(outer, margin).contains(inner);
}

bool is_same_overlap(const Clash& then, const Clash& now) {
  const Measurement& a = then.measurement;
  const Measurement& b = now.measurement;
  if (a.status != b.status || std::abs(a.overlap.volume - b.overlap.volume) > 0.02 * a.overlap.volume) return false;
  if (!a.box.is_empty() && !b.box.is_empty()) return are_alike(a.box, b.box, export_noise);
  // A report with no boxes has only the figures and a point.
  return std::abs(a.distance - b.distance) <= export_noise &&
         overlaps(inflated(place_of(then), export_noise), place_of(now));
}

bool has_unique_id(const ReportedElement& element) { return element.key == element.id; }

class Pairing {
 public:
  Pairing(std::span<const Clash* const> earlier, std::span<const Clash* const> later,
          FunctionRef<std::optional<Aabb>(const ReportedElement&)> box_now)
      : earlier_(earlier),
        later_(later),
        box_now_(box_now),
        earlier_taken_(earlier.size()),
        later_taken_(later.size()) {}

  std::vector<ClashPair> run() {
    // Most clashes are settled here, and need no search by place.
    propose_by_ids();
    take(Evidence::ids_and_place);
    propose_by_place();
    take(Evidence::near_shapes);
    return std::move(pairs_);
  }

 private:
  struct Candidate {
    Evidence evidence;
    int differences;  ///< in rule, shapes, status, names, files and keys, by weight
    double volume;
    ClashPair pair;
    bool must_be_alone;  ///< a rival of equal rank puts it in doubt

    auto rank() const { return std::pair(evidence, differences); }
  };
  using Sides = std::array<std::pair<const ReportedElement*, const ReportedElement*>, 2>;

  void propose_by_ids() {
    std::multimap<std::pair<std::string_view, std::string_view>, std::size_t> by_ids;
    for (std::size_t i = 0; i < earlier_.size(); ++i) {
      by_ids.emplace(std::minmax<std::string_view>({earlier_[i]->a.id, earlier_[i]->b.id}), i);
      by_ids.emplace(std::pair<std::string_view, std::string_view>(earlier_[i]->id, {}), i);
    }
    for (std::size_t j = 0; j < later_.size(); ++j) {
      const Clash& now = *later_[j];
      const auto ids = std::minmax<std::string_view>({now.a.id, now.b.id});
      for (auto [at, end] = by_ids.equal_range(ids); at != end; ++at) propose(at->second, j);
      // Two reports of one line of weeks share a clash's id, however its elements' ids have changed between them.
      for (auto [at, end] = by_ids.equal_range({now.id, {}}); at != end; ++at) {
        const Clash& then = *earlier_[at->second];
        if (std::minmax<std::string_view>({then.a.id, then.b.id}) != ids) propose(at->second, j);
      }
    }
  }

  void propose_by_place() {
    std::vector<Aabb> places(earlier_.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (!earlier_taken_[i]) places[i] = place_of(*earlier_[i]);
    }
    const BoxTree tree(places);
    for (std::size_t j = 0; j < later_.size(); ++j) {
      if (later_taken_[j]) continue;
      tree.for_each_overlap(inflated(place_of(*later_[j]), near_enough), [&](std::uint32_t i) {
        if (!earlier_taken_[i]) propose(i, j);
        return true;
      });
    }
  }

  /// Adds the better of the two ways in which the clashes' elements may correspond.
  void propose(std::size_t i, std::size_t j) {
    const Clash& then = *earlier_[i];
    const Clash& now = *later_[j];
    const bool in_place = overlaps(inflated(place_of(then), near_enough), place_of(now));
    std::optional<Candidate> best;
    for (const Sides& sides :
         {Sides{{{&then.a, &now.a}, {&then.b, &now.b}}}, Sides{{{&then.a, &now.b}, {&then.b, &now.a}}}}) {
      const std::optional<Evidence> evidence = evidence_for(then, now, sides, in_place);
      if (!evidence) continue;
      int differences = 256 * int{then.rule != now.rule} + 32 * int{then.measurement.status != now.measurement.status};
      bool is_certain = true;
      for (const auto& [was, is] : sides) {
        differences += 64 * int{!are_alike(was->box, is->box, export_noise)} + 9 * int{was->name != is->name} +
                       3 * int{was->file != is->file} + int{was->key != is->key};
        is_certain &= has_unique_id(*was) && has_unique_id(*is);
      }
      const bool must_be_alone = *evidence == Evidence::near_shapes || (*evidence == Evidence::ids && !is_certain);
      const Candidate candidate{
          *evidence, differences, now.measurement.overlap.volume, {i, j, in_place}, must_be_alone};
      if (!best || candidate.rank() < best->rank()) best = candidate;
    }
    if (best) candidates_.push_back(*best);
  }

  std::optional<Evidence> evidence_for(const Clash& then, const Clash& now, const Sides& sides, bool in_place) const {
    const auto both = [&](const auto& holds) {
      return std::all_of(sides.begin(), sides.end(),
                         [&](const auto& side) { return holds(*side.first, *side.second); });
    };
    // An id that occurs twice names neither element, and their ordinals change with the order of the file.
    const auto by_id = [&](const ReportedElement& was, const ReportedElement& is) {
      if (was.id != is.id || (has_unique_id(was) && has_unique_id(is))) return was.id == is.id;
      if (was.box.is_empty() || is.box.is_empty()) return in_place || (was.key == is.key && was.name == is.name);
      return are_alike(was.box, is.box, near_enough) || (was.name == is.name && overlaps(was.box, is.box));
    };
    const auto by_shape = [](const ReportedElement& was, const ReportedElement& is) {
      const bool has_boxes = !was.box.is_empty() && !is.box.is_empty();
      return was.type == is.type &&
             (has_boxes ? are_alike(was.box, is.box, export_noise) : was.type_name == is.type_name);
    };
    const auto as_piece = [&](const ReportedElement& was, const ReportedElement& is) {
      if (by_id(was, is) || (by_shape(was, is) && !was.box.is_empty())) return true;
      if (was.type != is.type || was.type_name != is.type_name) return false;
      const std::optional<Aabb> rest = box_now_(was);
      return lies_in(is.box, was.box, export_noise)
                 ? !rest || (lies_in(*rest, was.box, export_noise) && !are_alike(*rest, was.box, export_noise))
                 : !rest && lies_in(was.box, is.box, export_noise);
    };
    const auto as_like = [&](const ReportedElement& was, const ReportedElement& is) {
      return as_piece(was, is) || (was.type == is.type && was.type_name == is.type_name && !box_now_(was) &&
                                   are_alike(was.box, is.box, near_enough) &&
                                   max_coordinate(abs(was.box.size() - is.box.size())) <= export_noise);
    };
    const auto has_own_ids = [](const ReportedElement& was, const ReportedElement& is) {
      return has_unique_id(was) && has_unique_id(is) && was.type == is.type;
    };
    const bool has_ids = both(by_id);
    if (in_place && has_ids) return Evidence::ids_and_place;
    if (in_place && both(by_shape) && is_same_overlap(then, now)) return Evidence::same_shapes;
    const bool is_part = lies_in(now.measurement.box, then.measurement.box, export_noise) || is_same_overlap(then, now);
    if (in_place && is_part && both(as_piece)) return Evidence::piece;
    if (has_ids || (then.id == now.id && both(has_own_ids))) return Evidence::ids;
    return in_place && both(as_like) ? std::optional(Evidence::near_shapes) : std::nullopt;
  }

  /// Takes the candidates whose evidence is no weaker than `weakest`.
  void take(Evidence weakest) {
    const auto order = [](const Candidate& c) { return std::tuple(c.rank(), c.pair.earlier, -c.volume, c.pair.later); };
    std::sort(candidates_.begin(), candidates_.end(),
              [&](const auto& a, const auto& b) { return order(a) < order(b); });
    const auto is_repeat = [&](const Candidate& a, const Candidate& b) { return order(a) == order(b); };
    candidates_.erase(std::unique(candidates_.begin(), candidates_.end(), is_repeat), candidates_.end());
    const auto is_free = [&](const Candidate& c) {
      return !earlier_taken_[c.pair.earlier] && !later_taken_[c.pair.later];
    };
    for (auto first = candidates_.begin(); first != candidates_.end() && first->evidence <= weakest;) {
      const auto end = std::find_if(first, candidates_.end(), [&](const auto& c) { return c.rank() != first->rank(); });
      std::vector<Candidate> rivals;
      std::copy_if(first, end, std::back_inserter(rivals), is_free);
      std::map<std::size_t, int> claims_on_earlier;
      std::map<std::size_t, int> claims_on_later;
      for (const Candidate& rival : rivals) {
        ++claims_on_earlier[rival.pair.earlier];
        ++claims_on_later[rival.pair.later];
      }
      for (const Candidate& rival : rivals) {
        const bool in_doubt =
            rival.must_be_alone && claims_on_earlier[rival.pair.earlier] + claims_on_later[rival.pair.later] > 2;
        if (!in_doubt && !is_free(rival)) continue;
        if (!in_doubt) pairs_.push_back(rival.pair);
        earlier_taken_[rival.pair.earlier] = later_taken_[rival.pair.later] = true;
      }
      first = end;
    }
    std::erase_if(candidates_, [&](const Candidate& c) { return !is_free(c); });
  }

  std::span<const Clash* const> earlier_;
  std::span<const Clash* const> later_;
  FunctionRef<std::optional<Aabb>(const ReportedElement&)> box_now_;
  std::vector<bool> earlier_taken_;  ///< paired, or in doubt
  std::vector<bool> later_taken_;
  std::vector<Candidate> candidates_;
  std::vector<ClashPair> pairs_;
};

}  // namespace

bool are_alike(const Aabb& a, const Aabb& b, double margin) { return lies_in(a, b, margin) && lies_in(b, a, margin); }

std::vector<ClashPair> pair_clashes(std::span<const Clash* const> earlier, std::span<const Clash* const> later,
                                    FunctionRef<std::optional<Aabb>(const ReportedElement&)> box_now) {
  return Pairing(earlier, later, box_now).run();
}

}  // namespace impinge::detail
