#include "clash/findings.h"

#include <algorithm>
#include <memory>
#include <tuple>

namespace impinge {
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

/// Solids of plainly different volumes cannot be duplicates, and need no search for their depth.
bool may_be_duplicates(const Mesh& a, const Mesh& b) {
  constexpr double least_ratio = 0.98;  // duplicates share 99%; the rest allows for rounding
  const std::optional<double> volume_a = a.volume();
  const std::optional<double> volume_b = b.volume();
  return !volume_a || !volume_b || std::min(*volume_a, *volume_b) >= least_ratio * std::max(*volume_a, *volume_b);
}

std::optional<Measurement> measure_for_rule(const Element& a, const Element& b, const Rule& rule,
                                            std::uint64_t budget) {
  const bool duplicates_only = rule.mode == RuleMode::duplicate;
  if (duplicates_only && !may_be_duplicates(a.mesh, b.mesh)) return std::nullopt;
  Criteria criteria{rule.tolerance, std::nullopt, rule.touch, budget};
  if (rule.mode == RuleMode::clearance) criteria.clearance = rule.clearance;
  std::optional<Measurement> measured =
      measure(a.mesh, a.pose, b.mesh, b.pose, std::max(a.precision_floor, b.precision_floor), criteria);
  if (measured && duplicates_only && measured->relation != Relation::duplicate) return std::nullopt;
  return measured;
}

void swap_sides(Measurement& measurement) {
  measurement.separation = Vec3{} - measurement.separation;
  std::swap(measurement.point_a, measurement.point_b);
}

}  // namespace

Result<std::vector<Finding>> find_all(const Model& model, const std::vector<SelectedRule>& rules,
                                      const std::vector<Aabb>& boxes, std::uint64_t budget, const Executor& executor) {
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
  std::vector<std::unique_ptr<Measurement>> answers(tasks.size());
  executor.for_each(tasks.size(), [&](std::size_t i) {
    if (is_repeat(i) || executor.stop_requested()) return;
    CandidatePair pair = tasks[i].pair;
    if (is_reversed(pair)) std::swap(pair.a, pair.b);
    auto answer = measure_for_rule(model.elements[pair.a], model.elements[pair.b], *rules[tasks[i].rule].rule, budget);
    if (answer) answers[i] = std::make_unique<Measurement>(std::move(*answer));
  });
  if (executor.stop_requested()) return Error{"the check was stopped", ErrorCode::stopped};

  std::vector<Finding> findings;
  const Measurement* answer = nullptr;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    if (!is_repeat(i)) answer = answers[i].get();
    if (answer == nullptr) continue;
    findings.push_back({tasks[i].rule, tasks[i].pair, *answer});
    if (is_reversed(tasks[i].pair)) swap_sides(findings.back().measurement);
  }
  return findings;
}

}  // namespace impinge
