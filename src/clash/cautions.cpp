#include "clash/cautions.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "base/disjoint_sets.h"
#include "clash/reported.h"
#include "text/phrases.h"

namespace impinge::detail {
namespace {

double gap_between_boxes(const Aabb& a, const Aabb& b) { return length(max(max(a.min - b.max, b.min - a.max), {})); }

std::string rough_length(double metres) {
  if (metres < 10) return millimetres(metres);
  const auto whole = [](double value) { return with_thousands(static_cast<std::size_t>(std::min(value + 0.5, 1e18))); };
  return metres < 10'000 ? whole(metres) + " m" : whole(metres / 1000) + " km";
}

}  // namespace

void warn_of_empty_selections(Report& report) {
  bool compares = false;
  const std::size_t warned_before = report.warnings.size();
  for (const RuleOutcome& outcome : report.rules) {
    const Rule& rule = outcome.rule;
    compares = compares || (outcome.elements_a > 0 && outcome.elements_b > 0);
    const auto warn = [&](const char* side, const Selection& selection, const char* what) {
      report.warnings.push_back("rule " + in_quotes(rule.name) + ": selection " + side + " (" +
                                cut_to(describe(selection), 200) + ") matches no " + what +
                                ", so the rule checks nothing");
    };
    if (rule.warn_if_empty && outcome.elements_a == 0)
      warn("a", rule.a, rule.mode == RuleMode::zone ? "space" : "element");
    if (rule.warn_if_empty && rule.b && outcome.elements_b == 0) warn("b", *rule.b, "element");
  }
  if (!compares && report.warnings.size() == warned_before) {
    report.warnings.emplace_back("no rule has elements on both of its sides, so nothing was checked");
  }
}

void warn_of_coarse_coordinates(const Model& model, const std::vector<SelectedRule>& rules, Report& report) {
  struct Coarse {
    std::size_t elements = 0;
    double floor = 0;
    double tolerance = Aabb::unbounded;
  };
  const FileNames files(model);
  std::map<std::string, Coarse> by_file;
  for (std::size_t i = 0; i < model.elements.size(); ++i) {
    const Element& element = model.elements[i];
    double tolerance = Aabb::unbounded;
    for (const SelectedRule& rule : rules) {
      if (rule.a[i] == 0 && rule.b[i] == 0) continue;
      tolerance = std::min(tolerance, rule.rule->tolerance);
      report.precision_floor = std::max(report.precision_floor, element.precision_floor);
    }
    if (element.precision_floor <= tolerance) continue;
    // No file is finer than the least floor, so a tolerance of 0 is no fault of the file's.
    if (element.precision_floor > precision_floor(0, StoredPrecision::double_precision)) ++report.too_coarse;
    Coarse& coarse = by_file[files.of(element)];
    coarse = {coarse.elements + 1, std::max(coarse.floor, element.precision_floor),
              std::min(coarse.tolerance, tolerance)};
  }
  for (const auto& [file, coarse] : by_file) {
    report.warnings.push_back((file.empty() ? "" : file + ": ") + "the precision floor of " +
                              counted(coarse.elements, "element") + " is up to " + millimetres(coarse.floor) +
                              ", above the tolerance of " + millimetres(coarse.tolerance) +
                              ", so real clashes can hide under it");
  }
}

void say_what_is_left_out(const std::vector<ElementRole>& roles, const std::vector<SelectedRule>& rules,
                          Report& report) {
  ElementMask fabric(roles.size());
  for (std::size_t i = 0; i < roles.size(); ++i)
    fabric[i] = is_fabric(roles[i].discipline) && !roles[i].is_provision ? 1 : 0;
  const auto count = static_cast<std::size_t>(std::ranges::count(fabric, 1));
  const auto fabric_in = [&](const ElementMask& mask) {
    return std::inner_product(fabric.begin(), fabric.end(), mask.begin(), std::size_t{0});
  };
  bool by_disciplines = false;
  std::size_t most_compared = 0;
  for (const SelectedRule& rule : rules) {
    by_disciplines |=
        std::ranges::any_of(rule.rule->a, [](const Subset& subset) { return !subset.disciplines.empty(); });
    if (rule.rule->mode == RuleMode::duplicate) continue;
    most_compared = std::max(most_compared, std::min(fabric_in(rule.a), fabric_in(rule.b)));
  }
  std::vector<std::string> sentences;
  if (by_disciplines && count > 1 && most_compared < count) {
    sentences.push_back("The building's fabric, " + counted(count, "element") +
                        " of structure and architecture, was not checked against itself" +
                        (most_compared > 0 ? ", except where a rule of your own asks." : "."));
  }
  if (const auto provisions = static_cast<std::size_t>(std::ranges::count_if(roles, &ElementRole::is_provision));
      provisions > 0) {
    sentences.push_back(counted(provisions, "provision for a void is", "provisions for voids are") +
                        " no matter, and so not checked.");
  }
  const auto unknown = static_cast<std::size_t>(std::count_if(roles.begin(), roles.end(), [](const ElementRole& role) {
    return role.discipline == Discipline::unknown && !role.is_provision;
  }));
  if (!sentences.empty() && by_disciplines && unknown > 0) {
    sentences.push_back("What has no known discipline, " + counted(unknown, "element") +
                        ", was checked against everything; a rule file can set a model's discipline.");
  }
  report.left_out = joined(sentences, " ");
}

void warn_of_distant_files(const Model& model, Report& report) {
  if (model.sources.size() < 2) return;
  std::vector<Aabb> boxes(model.sources.size());
  for (const Element& element : model.elements) {
    if (element.source >= boxes.size()) continue;
    boxes[element.source].add(inflated(transformed(element.mesh.bounds(), element.pose), element.precision_floor));
  }
  // Files of different storeys miss each other as a matter of course, so only a break in the whole is worth a word.
  DisjointSets islands(boxes.size());
  for (std::uint32_t i = 0; i < boxes.size(); ++i) {
    for (std::uint32_t j = 0; j < i; ++j) {
      if (overlaps(boxes[i], boxes[j])) islands.join(i, j);
    }
  }
  const auto first = std::find_if(boxes.begin(), boxes.end(), [](const Aabb& box) { return !box.is_empty(); });
  const auto mainland = static_cast<std::uint32_t>(first - boxes.begin());
  // A folder of parts, one to a file, would otherwise bury every other warning.
  constexpr std::size_t most_named = 5;
  const FileNames files(model);
  std::size_t distant = 0;
  for (std::uint32_t i = mainland; i < boxes.size(); ++i) {
    if (boxes[i].is_empty() || islands.find(i) == mainland || ++distant > most_named) continue;
    std::size_t nearest = mainland;
    for (std::uint32_t j = mainland; j < boxes.size(); ++j) {
      const bool nearer = gap_between_boxes(boxes[i], boxes[j]) < gap_between_boxes(boxes[i], boxes[nearest]);
      if (islands.find(j) == mainland && nearer) nearest = j;
    }
    report.warnings.push_back(files.of_source(i) + " and " + files.of_source(nearest) +
                              " do not overlap at all: they are " +
                              rough_length(gap_between_boxes(boxes[i], boxes[nearest])) +
                              " apart. Do they share their coordinates and units?");
  }
  if (distant > most_named) {
    report.warnings.push_back(counted(distant - most_named, "more file lies", "more files lie") + " apart from " +
                              files.of_source(mainland));
  }
}

}  // namespace impinge::detail
