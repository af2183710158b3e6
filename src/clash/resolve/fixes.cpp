#include "clash/resolve/fixes.h"

#include <algorithm>
#include <map>

#include "clash/resolve/surroundings.h"
#include "text/phrases.h"

namespace impinge::detail {
namespace {

/// A service of the group's worst clash that a move can mend: a straight one if there is a choice, then the one with
/// more of the group's clashes, then the thinner.
const Run* run_to_move(const Runs& runs, const Report& report, const Group& group) {
  const auto merit = [&](const Run* run) {
    const auto is_its = [&](std::size_t i) {
      return runs.of(report.clashes[i].a) == run || runs.of(report.clashes[i].b) == run;
    };
    return std::tuple(run->axis.has_value(), std::count_if(group.clashes.begin(), group.clashes.end(), is_its),
                      -run->section);
  };
  for (const std::size_t i : group.clashes) {
    const Clash& clash = report.clashes[i];
    if (clash.measurement.status == ClashStatus::touch || clash.measurement.relation == Relation::duplicate) continue;
    const Run* a = runs.of(clash.a);
    const Run* b = runs.of(clash.b);
    if (a != nullptr && b != nullptr) return merit(a) >= merit(b) ? a : b;
    if (a != nullptr || b != nullptr) return a != nullptr ? a : b;
  }
  return nullptr;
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

/// "Beam 12, 3 × Tray and 4 more".
std::string list_of(const std::vector<NamedElement>& elements) {
  constexpr std::size_t most = 2;
  const auto name_of = [](const NamedElement& element) {
    return trimmed(element.name).empty() ? element.type : cut_to(element.name, 40);
  };
  std::vector<std::string> seen, names;
  std::size_t left = elements.size();
  for (auto element = elements.begin(); element != elements.end() && names.size() < most; ++element) {
    const std::string name = name_of(*element);
    if (std::ranges::count(seen, name) > 0) continue;
    const auto count = static_cast<std::size_t>(std::ranges::count(elements, name, name_of));
    names.push_back(count > 1 ? with_thousands(count) + " × " + name : name);
    seen.push_back(name);
    left -= count;
  }
  return left > 0 ? joined(names, ", ") + " and " + with_thousands(left) + " more" : joined(names, " and ");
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
  Surroundings surroundings(judge, runs, run, rules);
  const std::vector<Vec3>& axes = surroundings.axes();
  Fix fix{.elements = named(run.elements), .axis = axes.front()};
  const auto search = [&](const std::vector<std::size_t>& hosts) {
    Surroundings::Outcome best = surroundings.shortest_move(axes.front(), hosts);
    for (std::size_t k = 1; k < axes.size(); ++k) {
      const Surroundings::Outcome other = surroundings.shortest_move(axes[k], hosts);
      if (other.kind == FixKind::unknown && best.kind == FixKind::none) best.kind = other.kind;
      if (other.kind != FixKind::move || (best.kind == FixKind::move && length(best.move) <= length(other.move) + 1e-9))
        continue;
      best = other;
      fix.axis = axes[k];
    }
    return best;
  };
  // A bent pipe could slide out of its wall along its own leg, which mends nothing.
  const bool is_held = !run.axis && judge.party(run.lead).role.is_segment && !surroundings.hosts().empty();
  Surroundings::Outcome found = is_held ? Surroundings::Outcome{FixKind::none} : search({});
  fix.kind = found.kind;
  if (const std::vector<std::size_t> hosts =
          found.kind == FixKind::none ? surroundings.hosts() : std::vector<std::size_t>();
      !hosts.empty()) {
    fix.kind = FixKind::opening;
    fix.hosts = named(hosts);
    found = issue == IssueKind::move ? search(hosts) : Surroundings::Outcome{FixKind::move};
    // Openings alone would not mend it.
    if (found.kind == FixKind::unknown) fix.kind = found.kind;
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
    const auto is_of_others = [&](std::size_t k) {
      return runs.of(report.clashes[k].a) != run && runs.of(report.clashes[k].b) != run;
    };
    const auto others =
        static_cast<std::size_t>(std::count_if(group.clashes.begin(), group.clashes.end(), is_of_others));
    if (group.kind == GroupKind::repeated) {
      fix.words = "at the worst place, " + fix.words;
    } else if (others > 0 && fix.move != Vec3{}) {
      fix.words += "; " + counted(others, "clash", "clashes") + " of other elements to check again";
    }
    const auto is_inner = [&](std::size_t k) {
      const Clash& clash = report.clashes[k];
      return clash.harm.issue == IssueKind::move && runs.of(clash.a) == run && runs.of(clash.b) == run;
    };
    if (const auto inner = static_cast<std::size_t>(std::ranges::count_if(group.clashes, is_inner)); inner > 0)
      fix.words += "; " + counted(inner, "clash", "clashes") + " within the run, which no move mends";
    const auto is_host = [&](const ReportedElement& element) {
      return std::ranges::count(fix.hosts, element.key, &NamedElement::key) > 0;
    };
    // The search lets the run go on crossing its hosts, though a valve of it may sit in one.
    const auto is_in_host = [&](std::size_t k) {
      const Clash& clash = report.clashes[k];
      return clash.harm.issue == IssueKind::move && clash.measurement.status == ClashStatus::hard && !is_of_others(k) &&
             (is_host(clash.a) || is_host(clash.b));
    };
    if (const auto left = static_cast<std::size_t>(std::ranges::count_if(group.clashes, is_in_host)); left > 0)
      fix.words += "; " + counted(left, "clash", "clashes") + " with a host to check again";
    group.fix = std::move(fix);
  });
}

}  // namespace impinge::detail
