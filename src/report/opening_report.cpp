// A schedule of openings as a report, so that BCF and the page can show it.
#include <algorithm>

#include "clash/review/stable_id.h"
#include "impinge/clash/wording.h"
#include "impinge/report/openings.h"
#include "text/phrases.h"

namespace impinge {

using namespace detail;

namespace {

/// In the order of `OpeningStatus`.
struct OpeningKind {
  const char* rule;
  Severity severity;
  IssueKind issue;
};
constexpr OpeningKind opening_kinds[] = {{"Missing opening", Severity::high, IssueKind::opening},
                                         {"Opening too small", Severity::medium, IssueKind::opening},
                                         {"Unused provision", Severity::low, IssueKind::opening},
                                         {"Provided opening", Severity::low, IssueKind::usual}};

/// The service or the provision against the host as it stands. It is shown at the hole.
Measurement measured_at(const Opening& opening, const Element& guest, const Element& host) {
  const double floor = std::max(guest.precision_floor, host.precision_floor);
  const Criteria criteria{.clearance = 10 + opening.width + opening.height};
  std::optional<Measurement> measured =
      &guest != &host ? measure(guest.mesh, guest.pose, host.mesh, host.pose, floor, criteria) : std::nullopt;
  if (!measured) {
    measured = {.status = ClashStatus::touch,
                .relation = Relation::flush,
                .note = "it is in no wall, slab, roof or beam",
                .point_a = opening.centre,
                .point_b = opening.centre};
  }
  measured->point = opening.centre;
  return *std::move(measured);
}

Group group_for(const Opening& opening, const OpeningKind& kind) {
  const bool is_unused = opening.services.empty();
  std::string title = std::string(kind.rule) + ", " + describe_size(opening);
  if (opening.host) title += ", in " + describe(*opening.host);
  title += is_unused ? ": " + describe(*opening.provision) : " for " + describe(opening.services[0]);
  if (opening.services.size() > 1) title += " and " + with_thousands(opening.services.size() - 1) + " more";
  Group group{.id = 'g' + opening.id.substr(0, 12),
              .title = std::move(title),
              .kind = opening.services.size() > 1 ? GroupKind::element : GroupKind::single,
              .element = opening.services.size() > 1 ? opening.host->key : "",
              .severity = kind.severity,
              .issue = kind.issue,
              .location = opening.location};
  if (opening.status > OpeningStatus::too_small) return group;
  const auto named = [](const ReportedElement& one) { return NamedElement{one.id, one.type, one.name, one.key}; };
  group.fix = {
      .kind = FixKind::opening,
      .words = "it needs an opening of " + describe_size(opening) + ", " + millimetres(opening.depth) + " deep",
      .axis = opening.axis,
      .hosts = {named(*opening.host)}};
  for (const ReportedElement& service : opening.services) group.fix->elements.push_back(named(service));
  return group;
}

}  // namespace

Report to_report(const OpeningSchedule& schedule, const Model& model, const Executor& executor) {
  Report report{.files = schedule.files,
                .elements = model.elements.size(),
                .warnings = schedule.warnings,
                .unchecked = schedule.unchecked};
  for (const Source& source : model.sources) {
    if (report.project.name.empty()) report.project.name = source.project_name;
    report.date = std::max(report.date, source.exported);
  }
  // A page keeps what is decided in it by this id, apart from the project's clashes.
  report.project.id = 'p' + stable_id({"openings", report.project.name, joined(schedule.files, "\n")}).substr(0, 12);
  for (const OpeningKind& kind : opening_kinds)
    report.rules.push_back({{.name = kind.rule, .severity = kind.severity}, report.elements, report.elements});
  std::vector<const Opening*> opening_of;
  for (const Opening& opening : schedule.openings) {
    const auto status = static_cast<std::size_t>(opening.status);
    const OpeningKind& kind = opening_kinds[status];
    Group& group = report.groups.emplace_back(group_for(opening, kind));
    for (const ReportedElement& guest : opening.services.empty() ? std::vector{*opening.provision} : opening.services) {
      group.clashes.push_back(report.clashes.size());
      opening_of.push_back(&opening);
      ++report.rules[status].results;
      report.clashes.push_back({.id = stable_id({opening.id, guest.key}),
                                .rule = kind.rule,
                                .severity = kind.severity,
                                .group = group.id,
                                .a = guest,
                                .b = opening.host.value_or(guest),
                                .since = report.date,
                                .harm = {kind.issue},
                                .location = opening.location});
    }
  }
  executor.for_each(report.clashes.size(), [&](std::size_t i) {
    if (executor.stop_requested()) return;
    Clash& clash = report.clashes[i];
    clash.measurement =
        measured_at(*opening_of[i], model.elements.at(clash.a.index.value()), model.elements.at(clash.b.index.value()));
    const Measurement& now = clash.measurement;
    if (opening_of[i]->status != OpeningStatus::provided) return;
    clash.decision = {
        .status = DecisionStatus::approved,
        .basis = {now.status, now.distance, now.overlap.volume, now.overlap.thickness, now.point, now.box}};
  });
  for (Group& group : report.groups) {
    for (const std::size_t i : group.clashes) group.volume += report.clashes[i].measurement.overlap.volume;
  }
  return report;
}

}  // namespace impinge
