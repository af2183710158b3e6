#include "impinge/report/tables.h"

#include <pugixml.hpp>

#include "report/archives.h"
#include "support/sites.h"

namespace impinge::testing {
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

}  // namespace
}  // namespace impinge::testing
