#include "impinge/report/tables.h"

#include <sys/resource.h>

#include <csignal>
#include <pugixml.hpp>

#include "report/archives.h"
#include "support/sites.h"

namespace impinge::testing {

using namespace detail;

namespace {

Report report_with_name(const std::string& name) {
  Element beam = site_beam("beam", 0);
  beam.name = name;
  return checked(make_model({site_wall(), beam}));
}

TEST(Csv, KeepsNumbersNumbersAndTextText) {
  const std::string csv = to_csv(report_with_name("=1+1, \"é\"\nx"));
  EXPECT_TRUE(csv.starts_with("\ufeffId,Group,Rule,Severity,Status,Relation,Distance (mm),"));
  EXPECT_TRUE(mentions(csv, R"("hard","partial",-40,"mesh",)"));
  EXPECT_TRUE(mentions(csv, ",\"'=1+1, \"\"é\"\"\nx\","));
  for (const std::string name : {"+1", "-1", "@x", " =1", "\tx"}) {
    EXPECT_TRUE(mentions(to_csv(report_with_name(name)), ",\"'" + name + "\","));
  }
  EXPECT_TRUE(mentions(to_csv(report_with_name("a=b")), ",\"a=b\","));
}

/// The cells of `csv` as a spreadsheet reads them: quotes count only at the start of a cell.
std::vector<std::string> cells_split_at(const std::string& csv, char separator) {
  std::vector<std::string> cells{""};
  bool at_start = true;
  bool quoted = false;
  for (std::size_t i = 0; i < csv.size(); ++i) {
    const char c = csv[i];
    const bool ends_cell = !quoted && (c == separator || c == '\r' || c == '\n');
    if (ends_cell) {
      cells.emplace_back();
    } else if (c == '"' && quoted && csv[i + 1] == '"') {
      cells.back() += csv[++i];
    } else if (c == '"' && (quoted || at_start)) {
      quoted = !quoted;
    } else {
      cells.back() += c;
    }
    at_start = ends_cell;
  }
  return cells;
}

TEST(Csv, HoldsNoFormulaAtAnySeparator) {
  EXPECT_TRUE(mentions(to_csv(report_with_name("a;=1+1; b")), ",\"a;'=1+1; b\","));
  Report report = report_with_name("");
  const std::string letters = "a=;,\t\r\n\" ";
  for (std::size_t code = 0; code < 9 * 9 * 9 * 9; ++code) {
    std::string name;
    for (std::size_t rest = code; name.size() < 4; rest /= 9) name += letters[rest % 9];
    report.clashes[0].a.name = report.clashes[0].a.id = report.clashes[0].measurement.note = name;
    const std::string csv = to_csv(report);
    for (const char separator : {',', ';', '\t'}) {
      for (const std::string& cell : cells_split_at(csv, separator)) {
        const std::size_t first = cell.find_first_not_of(" \t\r\n");
        ASSERT_TRUE(first == std::string::npos || cell[first] != '=') << csv;
      }
    }
  }
}

/// The cell of the first clash in the column `letter`.
pugi::xml_node first_clash_cell(pugi::xml_document& sheet, const Report& report, const std::string& letter) {
  const Result<std::string> bytes = to_xlsx(report);
  EXPECT_TRUE(bytes) << bytes.error().message;
  EXPECT_TRUE(sheet.load_string(unzipped(*bytes)["xl/worksheets/sheet1.xml"].c_str()));
  EXPECT_FALSE(sheet.select_node("//f")) << "a formula";
  return sheet.select_node(("//c[@r='" + letter + "2']").c_str()).node();
}

TEST(Xlsx, KeepsNumbersNumbersAndTextText) {
  pugi::xml_document sheet;
  EXPECT_STREQ(first_clash_cell(sheet, report_with_name(""), "G").child_value("v"), "-40");
  const std::pair<std::string, std::string> names[] = {{"=1+1 & <b>", "=1+1 & <b>"},
                                                       {"007", "007"},
                                                       {"<r><t>x</t></r>", "<r><t>x</t></r>"},
                                                       {"a\x01_x0041_", "a\ufffd_x005F_x0041_"},
                                                       {std::string(40'000, 'x'), std::string(15'999, 'x') + "…"}};
  for (const auto& [name, stored] : names) {
    EXPECT_EQ(first_clash_cell(sheet, report_with_name(name), "S").child("is").child_value("t"), stored);
  }
}

TEST(Xlsx, HasASheetForWhatWasNotChecked) {
  Report report = checked(make_model({site_wall()}));
  report.unchecked.push_back({"id", "IfcStair", "", "a.ifc", "no profile"});
  auto files = unzipped(*to_xlsx(report));
  EXPECT_TRUE(mentions(files["xl/workbook.xml"], "Not checked"));
  EXPECT_TRUE(mentions(files["xl/worksheets/sheet4.xml"], "no profile"));
}

TEST(Xlsx, IsRefusedWhenItsTemporaryFilesHaveNoRoom) {
  Report report = report_with_name("");
  report.unchecked.resize(200, {"id", "IfcStair", std::string(1000, 'x'), "a.ifc", "no profile"});
  report.unchecked.emplace_back();
  ASSERT_TRUE(to_xlsx(report));
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  // Room for the packed workbook, but not for the sheet.
  const rlimit small{100'000, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &small);
  const Result<std::string> bytes = to_xlsx(report);
  setrlimit(RLIMIT_FSIZE, &before);
  std::signal(SIGXFSZ, handler);
  ASSERT_FALSE(bytes);
  EXPECT_EQ(bytes.error().code, ErrorCode::io);
}

TEST(Xlsx, SaysWhatMayHideAClash) {
  Report report = report_with_name("");
  report.skins = 4711;
  report.too_coarse = 4712;
  report.left_out = "Fabric was not checked against itself.";
  report.clashes[0].a.discipline = Discipline::piping;
  report.clashes[0].measurement.note = "a hole was capped";
  auto files = unzipped(*to_xlsx(report));
  for (const char* words : {"<v>4711</v>", "<v>4712</v>", "not checked against itself"}) {
    EXPECT_TRUE(mentions(files["xl/worksheets/sheet3.xml"], words));
  }
  for (const char* words : {"piping", "a hole was capped"}) {
    EXPECT_TRUE(mentions(files["xl/worksheets/sheet1.xml"], words));
    EXPECT_TRUE(mentions(to_csv(report), words));
  }
}

}  // namespace
}  // namespace impinge::testing
