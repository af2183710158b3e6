#include "impinge/clash/check.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>
#include <unordered_map>

#include "clash/cautions.h"
#include "clash/findings.h"
#include "clash/heap.h"
#include "clash/reported.h"
#include "clash/resolve/fixes.h"
#include "clash/review/run.h"
#include "clash/review/stable_id.h"
#include "clash/select/exclusions.h"
#include "text/phrases.h"

namespace impinge {

using namespace detail;

namespace {

Result<SelectedRule> select_for(const Rule& rule, std::size_t elements, ElementPicker& picker) {
  const auto refuse = [&](const std::string& cause) { return Error{"rule " + in_quotes(rule.name) + ": " + cause}; };
  if (!std::isfinite(rule.tolerance) || rule.tolerance < 0)
    return refuse("the tolerance must be finite, and 0 or more");
  if (!std::isfinite(rule.clearance) || (rule.mode == RuleMode::clearance && rule.clearance <= 0)) {
    return refuse("the clearance must be finite, and more than 0");
  }
  const bool is_zone = rule.mode == RuleMode::zone;
  if (rule.height && !(is_zone && std::isfinite(*rule.height) && *rule.height > 0))
    return refuse("a height is only for a zone, and must be finite, and more than 0");
  Result<MaskPair> picked = picker.pick(rule.a, rule.b.value_or(is_zone ? Selection{Subset{}} : rule.a), is_zone);
  if (!picked) return refuse(picked.error().message);
  if (is_zone) {
    std::fill_n(picked->a.begin(), elements, 0);
    picked->b.resize(elements);
  }
  return SelectedRule{*std::move(picked), &rule};
}

/// One run, from the selections to the report.
class CheckRun {
 public:
  CheckRun(const Model& model, const CheckOptions& options, const Executor& executor)
      : model_(model),
        options_(options),
        executor_(executor),
        roles_(roles_in(model, executor)),
        picker_(model, roles_, executor) {}

  Result<Report> run() {
    report_.warnings = model_.warnings;
    if (const Result<> indexed = index_elements(); !indexed) return indexed.error();
    if (const Result<> scoped = select_scope(); !scoped) return scoped.error();
    if (const Result<> selected = select(); !selected) return selected.error();
    const Result<Excluder> excluder = Excluder::create(model_, options_.exclusions, picker_, report_.warnings);
    if (!excluder) return excluder.error();
    describe_model();

    const PairJudge judge(model_, roles_, options_.budget, executor_, Zones(model_, rules_, report_.unchecked));
    const std::vector<Aabb> boxes = element_boxes(model_, selected_, executor_);
    if (const Result<> spread = refuse_a_heap(rules_, boxes, *excluder, judge); !spread) return spread.error();
    Result<Findings> findings = find_all(rules_, boxes, *excluder, judge, executor_);
    if (!findings) return findings.error();
    report_.skins = findings->skins;
    const Places places(model_);
    list_clashes(std::move(findings->listed), *excluder, places);
    const Runs runs(judge, report_.clashes);
    finish_report({model_, options_, rules_, hidden_, executor_, runs}, report_);
    add_fixes(judge, runs, rules_, places, executor_, report_);
    if (executor_.stop_requested()) return Error{"the check was stopped", ErrorCode::stopped};
    return std::move(report_);
  }

 private:
  Result<> index_elements() {
    for (std::size_t i = 0; i < model_.elements.size(); ++i) {
      const Element& element = model_.elements[i];
      if (!is_finite(element.pose)) return Error{"the pose of " + in_quotes(element.id) + " is not finite"};
      if (!by_key_.emplace(element.key, i).second) {
        return Error{"two elements have the key " + in_quotes(element.key) + ": call Model::assign_keys"};
      }
    }
    return {};
  }

  Result<> select_scope() {
    if (!options_.scope) return {};
    const bool has_zones = std::ranges::count(options_.rules, RuleMode::zone, &Rule::mode) > 0;
    Result<MaskPair> picked = picker_.pick(options_.scope->a, options_.scope->b, has_zones);
    if (!picked) return picked.error();
    scope_ = *std::move(picked);
    if (scope_.is_empty()) {
      report_.warnings.push_back("there is no pair of (" + describe(options_.scope->a) + ") and (" +
                                 describe(options_.scope->b) + "), so nothing was checked");
    }
    return {};
  }

  Result<> select() {
    if (options_.rules.empty()) return Error{"there is no rule to check"};
    selected_.resize(model_.elements.size());
    std::set<std::string_view> names;
    for (const Rule& rule : options_.rules) {
      if (!names.insert(rule.name).second) return Error{"two rules are named " + in_quotes(rule.name)};
      Result<SelectedRule> selected = select_for(rule, model_.elements.size(), picker_);
      if (!selected) return selected.error();
      if (options_.scope) selected->scope = &scope_;
      const auto count = [](const ElementMask& mask) { return static_cast<std::size_t>(std::ranges::count(mask, 1)); };
      RuleOutcome outcome{rule, count(selected->a), count(selected->b)};
      // A rule with an empty side checks nothing, not even the elements of its other side.
      for (std::size_t i = 0; i < selected_.size() && outcome.elements_a > 0 && outcome.elements_b > 0; ++i) {
        const bool in_scope = !options_.scope || (scope_.a[i] | scope_.b[i]) != 0;
        if (in_scope) selected_[i] |= selected->a[i] | selected->b[i];
      }
      report_.rules.push_back(std::move(outcome));
      rules_.push_back(*std::move(selected));
    }
    return {};
  }

  void describe_model() {
    for (const Source& source : model_.sources) report_.files.push_back(source.name);
    report_.elements = model_.elements.size();
    report_.unselected = static_cast<std::size_t>(std::count(selected_.begin(), selected_.end(), 0));
    for (const UncheckedElement& element : model_.unchecked) {
      report_.unchecked.push_back(remark_on(element, element.reason));
    }
    for (const Element& element : model_.elements) {
      for (const std::string& note : element.notes) report_.notes.push_back(remark_on(element, note));
    }
    warn_of_empty_selections(report_);
    warn_of_coarse_coordinates(model_, rules_, report_);
    warn_of_distant_files(model_, report_);
    say_what_is_left_out(roles_, rules_, report_);
  }

  void list_clashes(std::vector<Finding> findings, const Excluder& excluder, const Places& places) {
    report_.exclusions = excluder.outcomes();
    std::vector<std::pair<Finding*, std::string>> listed;
    for (Finding& finding : findings) {
      if (const auto exclusion =
              excluder.hides(finding.pair.a, finding.pair.b, finding.link, finding.is_in_provision)) {
        ++report_.exclusions[*exclusion].hidden;
        hidden_.insert(std::minmax<std::size_t>({finding.pair.a, finding.pair.b}));
        continue;
      }
      ++report_.rules[finding.rule].results;
      listed.emplace_back(&finding,
                          clash_id(options_.rules[finding.rule].name, model_.element_or_space(finding.pair.a).key,
                                   model_.element_or_space(finding.pair.b).key));
    }
    const auto rank = [&](const std::pair<Finding*, std::string>& entry) {
      const Finding& found = *entry.first;
      return std::tuple(found.harm.issue, options_.rules[found.rule].severity, found.measurement.status,
                        -found.harm.rank, -found.measurement.overlap.volume, found.measurement.distance,
                        std::string_view(entry.second));
    };
    std::sort(listed.begin(), listed.end(), [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
    // A slab may be in thousands of clashes, and is described once.
    std::vector<std::size_t> named;
    for (const auto& entry : listed) named.insert(named.end(), {entry.first->pair.a, entry.first->pair.b});
    std::sort(named.begin(), named.end());
    named.erase(std::unique(named.begin(), named.end()), named.end());
    std::vector<ReportedElement> described(named.size());
    executor_.for_each(named.size(), [&](std::size_t i) { described[i] = reported(model_, roles_, named[i]); });
    const auto side = [&](std::size_t index) {
      return described[std::ranges::lower_bound(named, index) - named.begin()];
    };
    report_.clashes.resize(listed.size());
    executor_.for_each(listed.size(), [&](std::size_t i) {
      Finding& finding = *listed[i].first;
      const Rule& rule = options_.rules[finding.rule];
      finding.measurement.box = rounded_outward(finding.measurement.box);
      report_.clashes[i] = {
          std::move(listed[i].second),   rule.name, rule.severity, {}, side(finding.pair.a), side(finding.pair.b),
          std::move(finding.measurement)};
      report_.clashes[i].harm = finding.harm;
      report_.clashes[i].location = places.locate(report_.clashes[i].measurement.point);
    });
  }

  const Model& model_;
  const CheckOptions& options_;
  const Executor& executor_;
  std::vector<ElementRole> roles_;
  ElementPicker picker_;
  std::unordered_map<std::string_view, std::size_t> by_key_;
  std::vector<SelectedRule> rules_;
  MaskPair scope_;
  ElementMask selected_;
  std::set<std::pair<std::size_t, std::size_t>> hidden_;
  Report report_;
};

}  // namespace

Result<Report> check(const Model& model, const CheckOptions& options, const Executor& executor) {
  return CheckRun(model, options, executor).run();
}

}  // namespace impinge
