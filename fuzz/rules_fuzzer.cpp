// What a check is told by people and by earlier runs: selectors, rule files, IfcClash's sets and JSON reports.
// Whatever is accepted is then used on a small model.

#include <array>

#include "clash/select/selector.h"
#include "fuzzing.h"
#include "impinge/clash/check.h"
#include "impinge/clash/review.h"
#include "impinge/load/load.h"
#include "impinge/report/ifcclash.h"
#include "impinge/report/json.h"
#include "impinge/report/rule_file.h"
#include "impinge/report/tables.h"

namespace impinge::fuzzing {

using namespace detail;

namespace {

const Model& model_with_facts() {
  static const Result<Model> model =
      load_model(std::array{std::filesystem::path(IMPINGE_SOURCE_DIR "/fuzz/seeds/ifc/facts.ifc")});
  require(model.ok(), "the model is read");
  return *model;
}

void check_round_trip(const Report& report) {
  const std::string text = to_json(report);
  const Result<Report> again = report_from_json(text);
  require(again && again->clashes.size() == report.clashes.size(), "a report that is written can be read");
}

void use_as_selector(const std::string& text) {
  const Result<Selector> selector = Selector::parse(text);
  if (!selector) return check_refusal(selector.error());
  for (const Element& element : model_with_facts().elements) {
    const Result<bool> matches = selector->matches(model_with_facts(), element);
    if (!matches) return check_refusal(matches.error());
  }
}

void use_as_rule_file(const std::string& text) {
  const Result<RuleFile> file = parse_rule_file(text, "rules.toml");
  if (!file) return check_refusal(file.error());
  const Result<Report> report = check(model_with_facts(), {.rules = file->rules, .exclusions = file->exclusions});
  if (!report) return check_refusal(report.error());
  check_round_trip(*report);
}

void use_as_clash_sets(const std::string& text) {
  const Result<ClashSets> sets = parse_clash_sets(text);
  if (!sets) return check_refusal(sets.error());
  const Result<Report> report = check(model_with_facts(), {.rules = sets->rules});
  if (!report) return check_refusal(report.error());
  require(to_ifcclash_json(*sets, *report).ok(), "sets that are read can be written");
}

void use_as_earlier_report(const std::string& text) {
  const Result<Report> earlier = report_from_json(text);
  if (!earlier) return check_refusal(earlier.error());
  check_round_trip(*earlier);
  to_csv(*earlier);
  Result<Report> report = check(model_with_facts(), {.previous = &*earlier});
  if (!report) return check_refusal(report.error());
  merge_decisions(*report, *earlier);
  drop_not_retested(*report);
  check_round_trip(*report);
}

}  // namespace
}  // namespace impinge::fuzzing

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace impinge::fuzzing;
  const std::string text = as_text(data, size);
  use_as_selector(text);
  use_as_rule_file(text);
  use_as_clash_sets(text);
  use_as_earlier_report(text);
  return 0;
}
