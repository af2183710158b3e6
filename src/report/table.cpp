#include "report/table.h"

#include <algorithm>
#include <cmath>

#include "impinge/clash/names.h"
#include "impinge/clash/review.h"
#include "impinge/clash/tally.h"
#include "impinge/clash/wording.h"
#include "text/phrases.h"

namespace impinge::detail {
namespace {

using TableRow = std::vector<TableCell>;

TableCell amount_cell(double value, double scale) { return std::round(value * scale * 1e6) / 1e6; }
TableCell millimetre_cell(double metres) { return std::round(metres * 1e6) / 1e3; }
TableCell count_cell(std::size_t count) { return static_cast<double>(count); }

template <typename Enum>
TableCell word_cell(Enum value) {
  return std::string(name_of(value));
}

// Scripts count columns, so a new one goes at the end.
std::vector<TableColumn> clash_columns() {
  return {{"Id", 18},
          {"Group", 15},
          {"Rule", 22},
          {"Severity"},
          {"Status"},
          {"Relation"},
          {"Distance (mm)", 16},
          {"Distance kind", 16},
          {"Depth lower (mm)", 19},
          {"Depth upper (mm)", 19},
          {"Thickness (mm)", 17},
          {"Volume (L)", 14},
          {"A type", 22},
          {"A name", 34},
          {"A id", 27},
          {"A file", 22},
          {"A storey", 16},
          {"B type", 22},
          {"B name", 34},
          {"B id", 27},
          {"B file", 22},
          {"B storey", 16},
          {"X (m)"},
          {"Y (m)"},
          {"Z (m)"},
          {"State"},
          {"Decision"},
          {"Assignee", 18},
          {"Comment", 40},
          {"Note", 50},
          {"A discipline", 16},
          {"B discipline", 16},
          {"Due", 12},
          {"Issue", 18},
          {"Section cut (%)", 16},
          {"Storey", 16},
          {"Grid"},
          {"Space", 20},
          {"Fix", 60}};
}

TableRow clash_row(const Clash& clash, std::string_view state, const std::string& fix) {
  const Measurement& measured = clash.measurement;
  TableRow row{clash.id,
               clash.group,
               clash.rule,
               word_cell(clash.severity),
               word_cell(measured.status),
               word_cell(measured.relation),
               millimetre_cell(measured.distance),
               word_cell(measured.distance_kind)};
  if (measured.status == ClashStatus::hard) {
    row.insert(row.end(), {millimetre_cell(measured.depth_lower), millimetre_cell(measured.depth_upper),
                           millimetre_cell(measured.overlap.thickness), amount_cell(measured.overlap.volume, 1000)});
  } else {
    row.resize(row.size() + 4);
  }
  for (const ReportedElement* element : {&clash.a, &clash.b}) {
    row.insert(row.end(), {element->type, element->name, element->id, element->file, element->storey});
  }
  for (std::size_t axis = 0; axis < 3; ++axis) row.push_back(amount_cell(measured.point[axis], 1));
  const Decision decision = clash.decision.value_or(Decision{});
  row.insert(row.end(), {std::string(clash.state ? name_of(*clash.state) : state), describe_decision(clash),
                         decision.assignee, joined(comments_on(clash), "\n"), joined(reservations(clash), "; ")});
  for (const ReportedElement* element : {&clash.a, &clash.b}) {
    row.push_back(element->discipline ? word_cell(*element->discipline) : TableCell());
  }
  row.insert(row.end(), {decision.due, std::string(describe(clash.harm.issue)),
                         clash.harm.section_taken > 0 ? amount_cell(clash.harm.section_taken, 100) : TableCell(),
                         storey_of(clash), clash.location.grid, clash.location.space, fix});
  return row;
}

Table table_of_clashes(std::string_view name, const std::vector<Clash>& clashes, std::string_view state,
                       std::vector<std::string> fixes = {}) {
  fixes.resize(clashes.size());
  return {name, clash_columns(), clashes.size(), [&clashes, state, fixes = std::move(fixes)](std::size_t i) {
            return clash_row(clashes[i], state, fixes[i]);
          }};
}

std::string names_of(const std::vector<NamedElement>& elements) {
  std::vector<std::string> names;
  names.reserve(elements.size());
  for (const NamedElement& element : elements) names.push_back(element.name + " [" + element.id + ']');
  return joined(names, "; ");
}

Table group_table(const Report& report) {
  const auto row = [&report](std::size_t i) {
    const Group& group = report.groups[i];
    const Tally tally = tally_of(report, group);
    const Clash& worst = report.clashes[group.clashes.front()];
    return TableRow{group.id,
                    group.title,
                    word_cell(group.severity),
                    count_cell(group.clashes.size()),
                    count_cell(tally.hard),
                    report.compared ? count_cell(tally.added) : TableCell(),
                    count_cell(tally.approved),
                    amount_cell(group.volume, 1000),
                    describe_distance(worst.measurement),
                    storey_of(worst),
                    joined(assignees_of(report, group), ", "),
                    std::string(describe(group.issue)),
                    group.location.grid,
                    group.location.space,
                    group.fix ? group.fix->words : "",
                    group.fix ? names_of(group.fix->follows) : ""};
  };
  return {"Groups",
          {{"Id", 15},
           {"Title", 70},
           {"Severity"},
           {"Results"},
           {"Hard"},
           {"New"},
           {"Approved"},
           {"Volume (L)", 14},
           {"Worst clash", 24},
           {"Storey", 16},
           {"Assignee", 18},
           {"Issue", 18},
           {"Grid"},
           {"Space", 20},
           {"Fix", 60},
           {"Must follow", 50}},
          report.groups.size(),
          row};
}

Table trend_table(const Report& report) {
  const auto row = [&report](std::size_t i) {
    const RunCounts run = i < report.runs.size() ? report.runs[i] : counts_of(report);
    return TableRow{count_cell(i + 1),      run.date.substr(0, 10),   count_cell(run.added),
                    count_cell(run.active), count_cell(run.resolved), count_cell(run.approved)};
  };
  return {"Trend",
          {{"Run"}, {"Models of", 14}, {"New"}, {"Active"}, {"Resolved"}, {"Approved"}},
          report.runs.empty() ? 0 : report.runs.size() + 1,
          row};
}

Table topic_table(const Report& report) {
  const auto row = [&report](std::size_t i) {
    const Topic& topic = report.topics[i];
    std::vector<std::string> said;
    for (const TopicComment& comment : topic.comments) said.push_back(comment.author + ": " + comment.text);
    return TableRow{topic.title,       topic.status,       topic.assignee, topic.due.substr(0, 10),
                    topic.description, joined(said, "\n"), topic.guid};
  };
  return {
      "Other topics",
      {{"Title", 50}, {"Status"}, {"Assignee", 18}, {"Due", 12}, {"Description", 50}, {"Comments", 50}, {"GUID", 38}},
      report.topics.size(),
      row};
}

Table summary_table(const Report& report) {
  const Tally tally = tally_of(report);
  std::vector<TableRow> rows;
  const auto add = [&](const std::string& what, std::size_t count) { rows.push_back({what, count_cell(count)}); };
  add("Elements checked", report.elements - std::min(report.elements, report.unselected));
  add("Elements that no rule selects", report.unselected);
  add("Elements that could not be checked", report.unchecked.size());
  add("Elements too coarse for the tolerance, which may hide clashes", report.too_coarse);
  add("Hard clashes", tally.hard);
  add("Too close", tally.clearance);
  add("Touching", tally.touch);
  add("Tight fits (skins), not listed", report.skins);
  add("Groups", report.groups.size());
  for (const IssueKind issue : {IssueKind::move, IssueKind::opening, IssueKind::usual}) {
    add("Groups: " + std::string(describe(issue)),
        static_cast<std::size_t>(std::ranges::count(report.groups, issue, &Group::issue)));
  }
  add("Approved", tally.approved);
  if (report.compared) {
    add("New", tally.added);
    add("Reopened", tally.reopened);
    add("Resolved", report.resolved.size());
    add("Not retested", report.not_retested.size());
  }
  for (const RuleOutcome& outcome : report.rules) add("Rule: " + outcome.rule.name, outcome.results);
  for (const ExclusionOutcome& outcome : report.exclusions) add("Hidden: " + outcome.description, outcome.hidden);
  if (!report.left_out.empty()) rows.push_back({"Left out: " + report.left_out, {}});
  for (const std::string& file : report.files) rows.push_back({"File: " + file, {}});
  for (const std::string& warning : report.warnings) rows.push_back({"Warning: " + warning, {}});
  return {"Summary", {{"Item", 70}, {"Count"}}, rows.size(), [rows](std::size_t i) { return rows[i]; }};
}

}  // namespace

Table remark_table(std::string_view name, const std::vector<ElementRemark>& remarks, std::string_view heading) {
  const auto row = [&remarks](std::size_t i) {
    return TableRow{remarks[i].type, remarks[i].name, remarks[i].id, remarks[i].file, remarks[i].text};
  };
  return {name, {{"Type", 22}, {"Name", 34}, {"Id", 27}, {"File", 22}, {heading, 80}}, remarks.size(), row};
}

Table clash_table(const Report& report) {
  std::vector<std::string> fixes(report.clashes.size());
  for (const Group& group : report.groups) {
    for (const std::size_t i : group.clashes) fixes[i] = group.fix ? group.fix->words : "";
  }
  return table_of_clashes("Clashes", report.clashes, "", std::move(fixes));
}

std::vector<Table> all_tables(const Report& report) {
  std::vector<Table> tables{clash_table(report), group_table(report), summary_table(report)};
  for (const Table& table : {table_of_clashes("Resolved", report.resolved, "resolved"),
                             table_of_clashes("Not retested", report.not_retested, "not_retested"),
                             remark_table("Not checked", report.unchecked, "Reason"),
                             remark_table("Notes", report.notes, "Note"), trend_table(report), topic_table(report)}) {
    if (table.rows > 0) tables.push_back(table);
  }
  return tables;
}

}  // namespace impinge::detail
