#include "clash/resolve/fixes.h"

#include <algorithm>
#include <map>

#include "clash/resolve/surroundings.h"
#include "text/phrases.h"

namespace impinge::detail {
namespace {

/// The run that mends the most of the group's gravest clashes. Of equals it is a straight one, and then the thinner.
const Run* run_to_move(const Runs& runs, const Report& report, const Group& group) {
  std::vector<std::pair<const Run*, std::size_t>> counts;
  for (const std::size_t i : group.clashes) {
    const Clash& clash = report.clashes[i];
    for (const Run* run : {runs.of(clash.a), runs.of(clash.b)}) {
      if (run == nullptr || clash.harm.issue != group.issue || clash.measurement.status == ClashStatus::touch ||
          clash.measurement.relation == Relation::duplicate)
        continue;
      const auto known =
          std::find_if(counts.begin(), counts.end(), [&](const auto& entry) { return entry.first == run; });
      ++(known != counts.end() ? *known : counts.emplace_back(run, 0)).second;
    }
  }
  const auto merit = [](const auto& entry) {
    return std::tuple(entry.first->axis.has_value(), entry.second, -entry.first->section);
  };
  const auto best =
      std::max_element(counts.begin(), counts.end(), [&](const auto& a, const auto& b) { return merit(a) < merit(b); });
  return best != counts.end() ? best->first : nullptr;
}

/// Rounded up, since a shorter move would not do.
std::string whole_millimetres(double metres) { return millimetres(std::ceil(std::abs(metres) * 1000 - 0.02) / 1000); }

std::string describe_move(const Vec3& move, const Vec3& point, const Places& places) {
  constexpr double negligible = 2e-5;
  std::vector<std::string> steps;
  if (std::abs(move.z) > negligible)
    steps.push_back((move.z < 0 ? "lower it " : "raise it ") + whole_millimetres(move.z));
  const Vec3 level{move.x, move.y, 0};
  if (length(level) > negligible) {
    std::vector<std::string> ways;
    const std::string grid = places.grid_toward(point, normalized(level));
    if (!grid.empty()) ways.push_back(whole_millimetres(length(level)) + " toward grid " + grid);
    for (std::size_t k = 0; k < 2 && grid.empty(); ++k) {
      if (std::abs(move[k]) > negligible)
        ways.push_back(whole_millimetres(move[k]) + " toward " + (move[k] < 0 ? '-' : '+') + "xy"[k]);
    }
    steps.push_back("move it " + joined(ways, " and "));
  }
  return steps.empty() ? "move it by less than 0.1 mm" : joined(steps, " and ");
}

/// "Beam 12, Tray 3 and 4 more".
std::string list_of(const std::vector<NamedElement>& elements) {
  constexpr std::size_t most = 2;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(most, elements.size()); ++i) {
    names.push_back(trimmed(elements[i].name).empty() ? elements[i].type : cut_to(elements[i].name, 40));
  }
  if (elements.size() > most) return joined(names, ", ") + " and " + with_thousands(elements.size() - most) + " more";
  return joined(names, " and ");
}

std::string words_for(const Fix& fix, const Vec3& point, const Places& places) {
  std::vector<std::string> parts;
  if (fix.kind == FixKind::unknown) parts.emplace_back("the search for a move ran out of budget");
  if (fix.kind == FixKind::move || fix.move != Vec3{}) parts.push_back(describe_move(fix.move, point, places));
  if (fix.kind != FixKind::unknown && !fix.blocked_by.empty()) {
    parts.push_back("no move of up to 1 m clears it: it is blocked by " + list_of(fix.blocked_by));
  }
  if (!fix.hosts.empty()) parts.push_back("it needs an opening in " + list_of(fix.hosts));
  if (!fix.follows.empty()) parts.push_back(counted(fix.follows.size(), "joined element") + " must follow");
  return joined(parts, "; ");
}

Fix fix_for(const PairJudge& judge, const Runs& runs, const Run& run, const std::vector<SelectedRule>& rules,
            IssueKind issue) {
  const auto named = [&](const std::vector<std::size_t>& indices) {
    std::vector<NamedElement> elements;
    for (const std::size_t i : indices) {
      const Element& element = judge.party(i).element;
      // An element and its zone go by one name.
      if (i < judge.first_zone() || std::ranges::count(elements, element.key, &NamedElement::key) == 0)
        elements.push_back({element.id, element.type, element.name, element.key});
    }
    return elements;
  };
  // What is not straight may move square to any of its own axes.
  const Party lead = judge.party(run.lead);
  const Mat3 own = to_matrix(lead.element.pose.rotation) * lead.study.axes().axes;
  const std::vector<Vec3> axes = run.axis ? std::vector{*run.axis} : std::vector{own.x, own.y, own.z};
  Surroundings surroundings(judge, runs, run, rules);
  Fix fix{.elements = named(run.elements), .axis = axes.front()};
  const auto search = [&](const std::vector<std::size_t>& ignored) {
    Surroundings::Outcome best = surroundings.shortest_move(axes.front(), ignored);
    for (std::size_t k = 1; k < axes.size(); ++k) {
      const Surroundings::Outcome other = surroundings.shortest_move(axes[k], ignored);
      if (other.kind == FixKind::unknown && best.kind == FixKind::none) best.kind = other.kind;
      if (other.kind != FixKind::move || (best.kind == FixKind::move && length(best.move) <= length(other.move) + 1e-9))
        continue;
      best = other;
      fix.axis = axes[k];
    }
    return best;
  };
  Surroundings::Outcome found = search({});
  fix.kind = found.kind;
  if (const std::vector<std::size_t> hosts =
          found.kind == FixKind::none ? surroundings.hosts() : std::vector<std::size_t>();
      !hosts.empty()) {
    fix.kind = FixKind::opening;
    fix.hosts = named(hosts);
    found = issue == IssueKind::move ? search(hosts) : Surroundings::Outcome{FixKind::move};
  }
  fix.move = found.move;
  if (found.kind == FixKind::none) fix.blocked_by = named(found.blockers);
  if (fix.move != Vec3{}) fix.follows = named(surroundings.joined());
  return fix;
}

}  // namespace

void add_fixes(const PairJudge& judge, const Runs& runs, const std::vector<SelectedRule>& rules, const Places& places,
               const Executor& executor, Report& report) {
  executor.for_each(report.groups.size(), [&](std::size_t i) {
    Group& group = report.groups[i];
    const Run* run =
        group.issue == IssueKind::usual || executor.stop_requested() ? nullptr : run_to_move(runs, report, group);
    if (run == nullptr) return;
    Fix fix = fix_for(judge, runs, *run, rules, group.issue);
    // It clashes only with itself or with what it is connected to, which no move of it mends.
    if (fix.kind == FixKind::move && fix.move == Vec3{}) return;
    fix.words = words_for(fix, report.clashes[group.clashes.front()].measurement.point, places);
    group.fix = std::move(fix);
  });
}

}  // namespace impinge::detail
