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

PairJudge::PairJudge(const Model& model, const std::vector<ElementRole>& roles, std::uint64_t budget, Zones zones)
    : model_(model), roles_(roles), budget_(budget), provisions_(model, roles), zones_(std::move(zones)) {
  for (const Element& element : model.elements) studies_.try_emplace(&element.mesh.data(), element.mesh);
  for (const Element& space : model.spaces) studies_.try_emplace(&space.mesh.data(), space.mesh);
  for (const Zone& zone : zones_.all()) studies_.try_emplace(&zone.shape.mesh.data(), zone.shape.mesh);
}

Party PairJudge::party(std::size_t element) const {
  const Element& one =
      element < first_zone() ? model_.element_or_space(element) : zones_.all()[element - first_zone()].shape;
  return {one, element < roles_.size() ? roles_[element] : role_of_a_space, studies_.at(&one.mesh.data())};
}

PairVerdict PairJudge::judge(const Party& one, const Party& other, const Rule& rule) const {
  const bool duplicates_only = rule.mode == RuleMode::duplicate;
  if (duplicates_only && !may_be_duplicates(one.element.mesh, other.element.mesh)) return {};
  Criteria criteria{rule.tolerance, std::nullopt, rule.touch, budget_};
  if (rule.mode == RuleMode::clearance) criteria.clearance = rule.clearance;
  PairMeasure found = measure_pair(one.placed(), other.placed(), criteria);
  if (duplicates_only && !(found.measurement && found.measurement->relation == Relation::duplicate)) return {};
  if (!found.measurement || found.measurement->status != ClashStatus::hard) {
    PairMeasure enclosure = measure_enclosure(model_, one, other, criteria);
    if (enclosure.measurement) found = std::move(enclosure);
  }
  if (!found.measurement) return {.is_skin = found.is_skin};

  Measurement& measured = *found.measurement;
  if (meets_uncut_opening(one.element, measured, found.shared) ||
      meets_uncut_opening(other.element, measured, found.shared)) {
    measured.distance_kind = DistanceKind::estimate;
    measured.depth_lower = 0;
    add_note(measured, "it lies in an opening that could not be cut, so there may be no clash");
  }
  return {measured, false, explaining_link(model_, one, other, measured, found.shared, rule.tolerance),
          provisions_.explain(one, other, measured, found.shared, rule.tolerance),
          harm_of(one, other, measured, found.shared, rule.tolerance)};
}

}  // namespace impinge::detail
