#include "clash/findings.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <set>
#include <tuple>

#include "base/tolerances.h"
#include "clash/twin_pairs.h"

namespace impinge::detail {
namespace {

/// One candidate of one rule.
struct PairTask {
  CandidatePair pair;
  std::uint32_t rule = 0;
  std::uint32_t question = 0;  ///< the first rule that asks the same of a pair

  auto work() const { return std::tuple(std::min(pair.a, pair.b), std::max(pair.a, pair.b), question); }
};

std::uint32_t first_rule_like(const std::vector<SelectedRule>& rules, const Rule& rule) {
  const auto question = [](const Rule& r) { return std::tie(r.mode, r.tolerance, r.clearance, r.touch); };
  std::uint32_t first = 0;
  while (question(*rules[first].rule) != question(rule)) ++first;
  return first;
}

void swap_sides(Measurement& measurement) {
  measurement.separation = Vec3{} - measurement.separation;
  std::swap(measurement.point_a, measurement.point_b);
}

/// An overlap with a zone, as the result that is listed.
Measurement as_intrusion(const Measurement& overlap) {
  const bool is_proven = overlap.depth_upper - overlap.depth_lower <= tolerance::proven_depth;
  return {.status = ClashStatus::clearance,
          .relation = Relation::zone,
          .distance = -overlap.depth_upper,
          .distance_kind = is_proven ? DistanceKind::mesh : DistanceKind::estimate,
          .point = overlap.point,
          .note = overlap.note,
          .point_a = overlap.point,
          .point_b = overlap.point,
          .box = overlap.box};
}

/// Each zone that the element stands in, once for each rule that asks.
std::vector<Finding> intrusions_of(std::uint32_t element, const Aabb& box, const std::vector<SelectedRule>& rules,
                                   const PairJudge& judge) {
  std::vector<Finding> found;
  for (const std::size_t z : judge.zones().near(box)) {
    const Zone& zone = judge.zones().all()[z];
    const auto owner = static_cast<std::uint32_t>(zone.owner);
    for (const SelectedRule& rule : rules) {
      const bool asks =
          zone.rule != nullptr ? zone.rule == &rule : rule.rule->zones && rule.rule->mode != RuleMode::duplicate;
      if (!asks || !rule.covers(owner, element) || !judge.zones().bars(zone, element)) continue;
      const PairVerdict verdict = judge.judge(judge.party(judge.first_zone() + z), judge.party(element),
                                              {.name = {}, .a = {}, .tolerance = rule.rule->tolerance});
      if (!verdict.measurement) continue;
      const bool is_first = (rule.scope != nullptr ? *rule.scope : rule).holds(owner, element);
      const Measurement measured = as_intrusion(*verdict.measurement);
      found.push_back({.rule = static_cast<std::size_t>(&rule - rules.data()),
                       .pair = is_first ? CandidatePair{owner, element} : CandidatePair{element, owner},
                       .measurement = measured,
                       .harm = {.rank = std::round(-measured.distance * 1e5) / 1e5}});
    }
  }
  return found;
}

/// A rule lists a pair once: as an overlap if it is one, or else by its deepest intrusion.
void add_intrusions(const std::vector<SelectedRule>& rules, const std::vector<Aabb>& boxes, const PairJudge& judge,
                    const Executor& executor, std::vector<Finding>& findings) {
  if (judge.zones().all().empty()) return;
  std::vector<std::vector<Finding>> found(boxes.size());
  executor.for_each(boxes.size(), [&](std::size_t i) {
    if (!boxes[i].is_empty() && !executor.stop_requested()) found[i] = intrusions_of(i, boxes[i], rules, judge);
  });
  const auto subject = [](const Finding& one) {
    return std::tuple(one.rule, std::min(one.pair.a, one.pair.b), std::max(one.pair.a, one.pair.b));
  };
  std::map<std::tuple<std::size_t, std::uint32_t, std::uint32_t>, std::size_t> places;
  for (std::size_t i = 0; i < findings.size(); ++i) places.emplace(subject(findings[i]), i);
  for (const std::vector<Finding>& own : found) {
    for (const Finding& intrusion : own) {
      const auto [place, is_new] = places.emplace(subject(intrusion), findings.size());
      if (is_new) findings.push_back(intrusion);
      const Measurement& other = findings[place->second].measurement;
      if (other.status != ClashStatus::hard && intrusion.measurement.distance < other.distance)
        findings[place->second] = intrusion;
    }
  }
}

}  // namespace

Result<Findings> find_all(const std::vector<SelectedRule>& rules, const std::vector<Aabb>& boxes,
                          const Excluder& excluder, const PairJudge& judge, const Executor& executor) {
  const Model& model = judge.model();
  std::vector<PairTask> tasks;
  for (std::uint32_t rule = 0; rule < rules.size(); ++rule) {
    const std::uint32_t question = first_rule_like(rules, *rules[rule].rule);
    for (const CandidatePair& pair : candidate_pairs(rules[rule], boxes, executor)) {
      tasks.push_back({pair, rule, question});
    }
  }
  std::sort(tasks.begin(), tasks.end(), [](const PairTask& a, const PairTask& b) {
    return std::pair(a.work(), a.rule) < std::pair(b.work(), b.rule);
  });

  // Measuring in the order of the keys makes the numbers independent of the order of the files.
  const auto is_reversed = [&](const CandidatePair& pair) {
    return model.elements[pair.b].key < model.elements[pair.a].key;
  };
  const auto is_repeat = [&](std::size_t i) { return i > 0 && tasks[i].work() == tasks[i - 1].work(); };
  std::vector<std::unique_ptr<PairVerdict>> answers(tasks.size());
  std::vector<AskedPair> asked;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    const auto [a, b] = tasks[i].pair;
    if (!is_repeat(i))
      asked.push_back({is_reversed({a, b}) ? CandidatePair{b, a} : CandidatePair{a, b}, tasks[i].question, i});
  }
  const std::vector<std::span<const AskedPair>> sets = gather_twins(model, asked);
  executor.for_each(sets.size(), [&](std::size_t set) {
    std::optional<PairMeasure> twin;
    for (const AskedPair& one : sets[set]) {
      if (executor.stop_requested()) return;
      const auto is_hidden = [&](std::optional<Link> link, bool is_in_provision) {
        return excluder.hides(one.pair.a, one.pair.b, link, is_in_provision).has_value();
      };
      PairVerdict answer =
          judge.judge(judge.party(one.pair.a), judge.party(one.pair.b), *rules[one.question].rule, is_hidden, twin);
      if (answer.measurement || answer.is_skin) answers[one.task] = std::make_unique<PairVerdict>(std::move(answer));
    }
  });
  if (executor.stop_requested()) return Error{"the check was stopped", ErrorCode::stopped};

  std::vector<Finding> findings;
  std::set<std::pair<std::uint32_t, std::uint32_t>> skins;
  const PairVerdict* answer = nullptr;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    if (!is_repeat(i)) answer = answers[i].get();
    if (answer != nullptr && answer->is_skin) skins.insert(std::minmax(tasks[i].pair.a, tasks[i].pair.b));
    if (answer == nullptr || !answer->measurement) continue;
    findings.push_back(
        {tasks[i].rule, tasks[i].pair, *answer->measurement, answer->link, answer->is_in_provision, answer->harm});
    if (is_reversed(tasks[i].pair)) swap_sides(findings.back().measurement);
  }
  add_intrusions(rules, boxes, judge, executor, findings);
  for (const Finding& finding : findings) skins.erase(std::minmax(finding.pair.a, finding.pair.b));
  return Findings{std::move(findings), skins.size()};
}

}  // namespace impinge::detail
