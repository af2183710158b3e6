#include "clash/judge/pair_judge.h"

#include <algorithm>

#include "clash/judge/enclosure.h"
#include "clash/judge/explanations.h"
#include "clash/judge/harm.h"

namespace impinge::detail {
namespace {

/// Solids of plainly different volumes cannot be duplicates, and need no search for their depth.
bool may_be_duplicates(const Mesh& a, const Mesh& b) {
  constexpr double least_ratio = 0.98;  // duplicates share 99%; the rest allows for rounding
  const std::optional<double> volume_a = a.volume();
  const std::optional<double> volume_b = b.volume();
  return !volume_a || !volume_b || std::min(*volume_a, *volume_b) >= least_ratio * std::max(*volume_a, *volume_b);
}

bool meets_uncut_opening(const Element& element, const Measurement& measured, const SharedSpace& shared) {
  if (element.uncut.empty()) return false;
  Aabb place = shared.box_in(element.pose);
  place.add(to_local(element.pose, measured.point));
  const double reach = measured.status == ClashStatus::hard ? 0 : std::abs(measured.distance) + element.precision_floor;
  return std::any_of(element.uncut.begin(), element.uncut.end(),
                     [&](const Aabb& opening) { return overlaps(inflated(opening, reach), place); });
}

}  // namespace

PairJudge::PairJudge(const Model& model, const std::vector<ElementRole>& roles, std::uint64_t budget,
                     const Executor& executor, Zones zones)
    : model_(model),
      roles_(roles),
      budget_(budget),
      executor_(executor),
      provisions_(model, roles),
      zones_(std::move(zones)) {
  const auto study = [&](const Mesh& mesh) {
    study_of_.push_back(&studies_.try_emplace(&mesh.data(), mesh).first->second);
  };
  for (const Element& element : model.elements) study(element.mesh);
  for (const Element& space : model.spaces) study(space.mesh);
  for (const Zone& zone : zones_.all()) study(zone.shape.mesh);
}

Party PairJudge::party(std::size_t element) const {
  const Element& one =
      element < first_zone() ? model_.element_or_space(element) : zones_.all()[element - first_zone()].shape;
  return {one, element < roles_.size() ? roles_[element] : role_of_a_space, *study_of_[element]};
}

PairVerdict PairJudge::judge(const Party& one, const Party& other, const Rule& rule) const {
  std::optional<PairMeasure> no_twin;
  return judge(
      one, other, rule, [](std::optional<Link>, bool) { return false; }, no_twin);
}

std::optional<ClashStatus> PairJudge::status_of(const Party& one, const Party& other, const Rule& rule) const {
  std::optional<PairMeasure> no_twin;
  const PairVerdict verdict = judge(
      one, other, rule, [](std::optional<Link>, bool) { return true; }, no_twin);
  return verdict.measurement ? std::optional(verdict.measurement->status) : std::nullopt;
}

PairVerdict PairJudge::judge(const Party& one, const Party& other, const Rule& rule, IsHidden is_hidden,
                             std::optional<PairMeasure>& twin) const {
  const bool duplicates_only = rule.mode == RuleMode::duplicate;
  if (duplicates_only && !may_be_duplicates(one.element.mesh, other.element.mesh)) return {};
  Criteria criteria{rule.tolerance, std::nullopt, rule.touch, budget_};
  if (rule.mode == RuleMode::clearance) criteria.clearance = rule.clearance;
  // A link's exclusion is counted before the user's own, and needs the figures.
  const bool is_verdict_enough = !duplicates_only && is_hidden(std::nullopt, false) && provisions_.is_empty() &&
                                 !model_.link(one.element, other.element);
  if (twin && twin->measurement && !twin->shared.cells.empty()) {
    carry_to(*twin, one.element.pose);
  } else if (!twin || (twin->measurement && !is_verdict_enough)) {
    twin = measure_pair(one.placed(), other.placed(), criteria, {is_verdict_enough, &executor_});
  }
  if (duplicates_only && !(twin->measurement && twin->measurement->relation == Relation::duplicate)) return {};
  const bool is_hard = twin->measurement && twin->measurement->status == ClashStatus::hard;
  const PairMeasure enclosure = is_hard ? PairMeasure{} : measure_enclosure(model_, one, other, criteria, executor_);
  const PairMeasure& found = enclosure.measurement ? enclosure : *twin;
  PairVerdict verdict{found.measurement, found.is_skin && !found.measurement};
  if (!found.measurement || is_verdict_enough) return verdict;

  Measurement& measured = *verdict.measurement;
  if (meets_uncut_opening(one.element, measured, found.shared) ||
      meets_uncut_opening(other.element, measured, found.shared)) {
    measured.distance_kind = DistanceKind::estimate;
    measured.depth_lower = 0;
    add_note(measured, "it lies in an opening that could not be cut, so there may be no clash");
  }
  verdict.link = explaining_link(model_, one, other, measured, found.shared, rule.tolerance);
  verdict.is_in_provision = provisions_.explain(one, other, measured, found.shared, rule.tolerance);
  if (!is_hidden(verdict.link, verdict.is_in_provision))
    verdict.harm = harm_of(one, other, measured, found.shared, rule.tolerance);
  return verdict;
}

}  // namespace impinge::detail
