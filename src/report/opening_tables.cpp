// A schedule of openings as JSON and as tables.
#include <cmath>

#include "impinge/clash/names.h"
#include "impinge/clash/wording.h"
#include "impinge/report/openings.h"
#include "report/json_parts.h"
#include "report/table.h"
#include "text/phrases.h"

namespace impinge {

using namespace detail;

namespace {

void write_opening(JsonWriter& out, const Opening& opening) {
  const auto element = [&](const ReportedElement& one) {
    out.open('{');
    write_element(out, one);
    out.close('}');
  };
  out.open('{');
  out.key("id").text(opening.id);
  out.key("status").text(name_of(opening.status));
  if (opening.diameter) {
    out.key("diameter").number(*opening.diameter);
  } else {
    out.key("width").number(opening.width);
    out.key("height").number(opening.height);
  }
  out.key("depth").number(opening.depth);
  out.key("centre").point(opening.centre);
  out.key("axis").point(opening.axis);
  if (!opening.diameter) out.key("across").point(opening.across);
  write_location(out, opening.location);
  if (opening.host) out.key("host"), element(*opening.host);
  out.key("services").list(opening.services, element);
  if (opening.provision) out.key("provision"), element(*opening.provision);
  out.close('}');
}

std::vector<TableCell> opening_row(const Opening& opening) {
  const auto length_if = [](bool is_given, double metres) {
    return is_given ? TableCell(std::round(metres * 1e4) / 10) : TableCell();
  };
  const bool is_round = opening.diameter.has_value();
  std::vector<TableCell> row{opening.id,
                             std::string(name_of(opening.status)),
                             opening.location.storey,
                             opening.location.grid,
                             opening.location.space,
                             length_if(is_round, opening.width),
                             length_if(!is_round, opening.width),
                             length_if(!is_round, opening.height),
                             length_if(true, opening.depth)};
  for (const Vec3& vector : {opening.centre, opening.axis}) {
    for (std::size_t k = 0; k < 3; ++k) row.emplace_back(std::round(vector[k] * 1e4) / 1e4);
  }
  std::vector<std::string> names;
  std::vector<std::string> ids;
  for (const ReportedElement& service : opening.services) {
    names.push_back(describe(service));
    ids.push_back(service.id);
  }
  const ReportedElement host = opening.host.value_or(ReportedElement{});
  const ReportedElement provision = opening.provision.value_or(ReportedElement{});
  row.insert(row.end(), {host.type, host.name, host.id, host.file, joined(names, ", "), joined(ids, ", "),
                         provision.name, provision.id});
  return row;
}

Table opening_table(const OpeningSchedule& schedule) {
  return {"Openings",
          {{"Id", 18},         {"Status"},          {"Storey", 16},
           {"Grid"},           {"Space", 20},       {"Diameter (mm)", 16},
           {"Width (mm)", 14}, {"Height (mm)", 14}, {"Depth (mm)", 14},
           {"X (m)"},          {"Y (m)"},           {"Z (m)"},
           {"Axis X"},         {"Axis Y"},          {"Axis Z"},
           {"Host type", 22},  {"Host name", 34},   {"Host id", 27},
           {"Host file", 22},  {"Services", 50},    {"Service ids", 27},
           {"Provision", 27},  {"Provision id", 27}},
          schedule.openings.size(),
          [&schedule](std::size_t i) { return opening_row(schedule.openings[i]); }};
}

}  // namespace

std::string to_json(const OpeningSchedule& schedule) {
  JsonWriter out(2);
  const auto text = [&](const std::string& one) { out.text(one); };
  out.open('{');
  out.key("format").text("impinge-openings");
  out.key("version").count(1);
  out.key("files").list(schedule.files, text);
  out.key("margin").number(schedule.margin);
  out.key("warnings").list(schedule.warnings, text);
  out.key("unchecked").list(schedule.unchecked, [&](const ElementRemark& remark) {
    out.open('{');
    write_label(out, remark);
    out.key("reason").text(remark.text);
    out.close('}');
  });
  out.key("openings").list(schedule.openings, [&](const Opening& opening) { write_opening(out, opening); });
  out.close('}');
  return out.finish();
}

std::string to_csv(const OpeningSchedule& schedule) { return csv_of(opening_table(schedule)); }

Result<std::string> to_xlsx(const OpeningSchedule& schedule) {
  std::vector<Table> tables{opening_table(schedule)};
  if (!schedule.unchecked.empty()) tables.push_back(remark_table("Not checked", schedule.unchecked, "Reason"));
  return workbook_of(tables);
}

}  // namespace impinge
