#include "clash/review/coverage.h"

#include <algorithm>

#include "clash/review/pairing.h"

namespace impinge::detail {
namespace {

bool lists_its_kind(const Rule& rule, const Measurement& earlier, bool may_go_unseen) {
  if (rule.mode == RuleMode::duplicate) return earlier.relation == Relation::duplicate && !may_go_unseen;
  if (earlier.relation == Relation::zone) return rule.zones || rule.mode == RuleMode::zone;
  return earlier.status == ClashStatus::hard || rule.mode == RuleMode::clearance ||
         (earlier.status == ClashStatus::touch && rule.touch);
}

}  // namespace

Coverage::Coverage(const CheckedRun& run, const Report& previous) : run_(run), previous_(previous) {
  for (std::size_t i = 0; i < run.model.elements.size() + run.model.spaces.size(); ++i)
    by_id_.emplace(run.model.element_or_space(i).id, i);
}

Aabb Coverage::box_of(std::size_t element) const {
  const Element& one = run_.model.element_or_space(element);
  return one.mesh.bounds(one.pose);
}

std::optional<std::size_t> Coverage::find_by_id(const ReportedElement& element) const {
  std::optional<std::pair<int, std::size_t>> best;
  for (auto [at, end] = by_id_.equal_range(element.id); at != end; ++at) {
    const Element& now = run_.model.element_or_space(at->second);
    if (now.key == now.id && element.key == element.id) return at->second;
    // Namesakes are told apart by their place; with no box to go by, only by their key.
    const bool is_in_place = are_alike(box_of(at->second), element.box, export_noise);
    if (!is_in_place && (now.key != element.key || now.name != element.name)) continue;
    const std::pair rank(2 * int{!is_in_place} + int{now.file != element.file}, at->second);
    best = std::min(best.value_or(rank), rank);
  }
  return best ? std::optional(best->second) : std::nullopt;
}

std::optional<std::size_t> Coverage::find_in_place(const ReportedElement& element) const {
  if (element.box.is_empty()) return std::nullopt;
  const BoxTree& tree = by_place_.get([&] {
    // Like boxes have like corners, and a corner meets far fewer others than a box does.
    std::vector<Aabb> corners(by_id_.size());
    run_.executor.for_each(corners.size(), [&](std::size_t i) { corners[i].add(box_of(i).min); });
    return BoxTree(corners);
  });
  std::optional<std::size_t> found;
  tree.for_each_overlap(inflated({element.box.min, element.box.min}, export_noise), [&](std::size_t i) {
    const bool is_it =
        run_.model.element_or_space(i).type == element.type && are_alike(box_of(i), element.box, export_noise);
    if (is_it) found = std::min(found.value_or(i), i);
    return true;
  });
  return found;
}

std::optional<std::size_t> Coverage::find(const ReportedElement& element) const {
  const std::optional<std::size_t> found = find_by_id(element);
  return found ? found : find_in_place(element);
}

std::optional<Aabb> Coverage::box_now(const ReportedElement& element) const {
  const std::optional<std::size_t> found = find_by_id(element);
  return found ? std::optional(box_of(*found)) : std::nullopt;
}

Coverage::Verdict Coverage::judge(const Clash& clash) const {
  const std::optional<std::size_t> a = find(clash.a);
  const std::optional<std::size_t> b = find(clash.b);
  // Of two duplicates, the one that is left is found in the place of both.
  if (a && b && *a != *b) return {why_not_listed(clash, *a, *b)};
  const ReportedElement& gone = !a || (b && find_by_id(clash.b)) ? clash.a : clash.b;
  const bool is_unbuilt = std::ranges::count(gone.type == "IfcSpace" ? run_.model.unbuilt_spaces : run_.model.unchecked,
                                             gone.id, &ElementLabel::id) > 0;
  return {gone.type + ' ' + gone.id + (is_unbuilt ? " could not be built" : " is no longer in the models"),
          !is_unbuilt};
}

std::string Coverage::why_not_listed(const Clash& clash, std::size_t a, std::size_t b) const {
  if (run_.hidden.contains(std::minmax(a, b))) return "an exclusion now hides the pair";
  const auto has_zone = [&](std::size_t side) {
    const Element& one = run_.model.element_or_space(side);
    return side < run_.model.elements.size() ? one.clearance.has_value() : one.mesh.kind() != MeshKind::surface;
  };
  if (clash.measurement.relation == Relation::zone && !has_zone(a) && !has_zone(b))
    return "its zone is no longer in the models";
  const auto then = std::find_if(previous_.rules.begin(), previous_.rules.end(),
                                 [&](const RuleOutcome& outcome) { return outcome.rule.name == clash.rule; });
  // The earlier report's rules may not be those that found a clash which it only carried along.
  const bool was_of_any_overlap =
      !clash.reason.empty() || (then != previous_.rules.end() && then->rule.mode != RuleMode::duplicate);
  // Two that are no longer duplicates may still overlap.
  const bool may_go_unseen = was_of_any_overlap && overlaps(box_of(a), box_of(b));
  std::string reason = "its rule did not run";
  for (const SelectedRule& selected : run_.rules) {
    const Rule& rule = *selected.rule;
    const bool is_its_own = rule.name == clash.rule;
    const bool is_as_strict = then != previous_.rules.end() && rule.tolerance <= then->rule.tolerance &&
                              !is_lower(rule, then->rule) &&
                              (clash.measurement.status == ClashStatus::hard || rule.clearance >= then->rule.clearance);
    if (!is_its_own && !is_as_strict) continue;
    if (selected.covers(a, b) && lists_its_kind(rule, clash.measurement, may_go_unseen)) return {};
    if (!is_its_own) continue;
    reason =
        selected.covers(a, b) ? "its rule no longer lists results of its kind" : "its rule no longer selects the pair";
  }
  return reason;
}

}  // namespace impinge::detail
