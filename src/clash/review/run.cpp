#include "clash/review/run.h"

#include <algorithm>
#include <unordered_map>

#include "clash/resolve/groups.h"
#include "clash/review/revisions.h"

namespace impinge {
namespace {

class Coverage {
 public:
  explicit Coverage(const CheckedRun& run) : run_(run) {
    for (std::size_t i = 0; i < run.model.elements.size(); ++i) by_key_.emplace(run.model.elements[i].key, i);
  }

  std::string why_absent(const ReportedElement& element) const {
    const bool unchecked = std::any_of(run_.model.unchecked.begin(), run_.model.unchecked.end(),
                                       [&](const UncheckedElement& other) { return other.key == element.key; });
    return element.type + ' ' + element.id + (unchecked ? " could not be built" : " is no longer in the models");
  }

  std::string why_not_retested(const Clash& clash) const {
    const auto a = by_key_.find(clash.a.key);
    const auto b = by_key_.find(clash.b.key);
    if (a == by_key_.end() || b == by_key_.end()) return why_absent(a == by_key_.end() ? clash.a : clash.b);
    const auto selected = std::find_if(run_.rules.begin(), run_.rules.end(),
                                       [&](const SelectedRule& rule) { return rule.rule->name == clash.rule; });
    if (selected == run_.rules.end()) return "its rule did not run";
    if (!selected->covers(a->second, b->second)) return "its rule no longer selects the pair";
    if (run_.hidden.contains(std::minmax(a->second, b->second))) return "an exclusion now hides the pair";
    const Rule& rule = *selected->rule;
    const Measurement& earlier = clash.measurement;
    const bool listed = rule.mode == RuleMode::duplicate
                            ? earlier.relation == Relation::duplicate
                            : earlier.status == ClashStatus::hard || rule.mode == RuleMode::clearance ||
                                  (earlier.status == ClashStatus::touch && rule.touch);
    return listed ? "" : "its rule no longer lists results of its kind";
  }

 private:
  const CheckedRun& run_;
  std::unordered_map<std::string_view, std::size_t> by_key_;
};

}  // namespace

void finish_report(const CheckedRun& run, Report& report) {
  if (run.options.previous != nullptr) {
    const Coverage coverage(run);
    compare_with(
        *run.options.previous, [&](const Clash& clash) { return coverage.why_not_retested(clash); }, report);
  }
  form_groups(run.model, run.options.previous, report);
}

}  // namespace impinge
