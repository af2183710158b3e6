#include "impinge/report/json.h"

#include "clash/review/stable_id.h"
#include "impinge/clash/review.h"
#include "impinge/report/write.h"
#include "support/sites.h"

namespace impinge::testing {

using namespace detail;

namespace {

TEST(JsonReports, ComeBackAsTheyWereWritten) {
  const std::string odd = "\"q\" \\ \x01\n\x7f é 😀 </script>";
  Element beam = site_beam(odd, 0);
  beam.notes = {"a note"};
  Model model = make_model({site_wall(), beam, site_beam("near", 3, -0.01), site_beam("near", 6)});
  model.unchecked.push_back({{"bad", "IfcStair", "", "site.obj", "bad"}, "no profile"});
  const CheckOptions options{{Rule{"r", {{}}, Selection{{"IfcDoor", true}}, RuleMode::clearance, 0.002, 0.05}}};
  Report report = checked(make_model({site_wall(), site_beam("gone", 9)}), options);
  report = checked_after(report, model, options);
  ASSERT_TRUE(decide(report, {report.groups.at(0).id}, {DecisionStatus::approved, odd, "x", "2026-01-01T00:00:00Z"}));
  const Result<Report> read = report_from_json(to_json(report));
  ASSERT_TRUE(read) << read.error().message;
  EXPECT_EQ(to_json(*read), to_json(report));
  EXPECT_EQ(clash_of(read->clashes, odd).b.notes, beam.notes);
  EXPECT_EQ(read->clashes.at(0).measurement.separation, report.clashes[0].measurement.separation);
  EXPECT_EQ(read->not_retested.size(), 1U);
}

TEST(JsonReports, AreUtf8WhateverTheNames) {
  const Result<Report> read = report_from_json(to_json(checked(make_model({site_wall(), site_beam("a\xff\xc3", 0)}))));
  EXPECT_EQ(read->clashes.at(0).b.name, "a\ufffd\ufffd");
}

// Users keep their reports, so this file, and the ids in it, must stay good for ever.
TEST(JsonReports, TheStoredReportOfVersionOneCarriesOver) {
  const Result<Report> stored = read_report(IMPINGE_SOURCE_DIR "/tests/report/data/report-v1.json");
  ASSERT_TRUE(stored) << stored.error().message;
  const Model model = make_model({site_wall(), site_beam("stays", -9), site_beam("grows", 9, 0.06)});
  const Report report = checked_after(*stored, model);
  const Clash& stays = clash_of(report.clashes, "stays");
  EXPECT_EQ(stays.state, ClashState::active);
  EXPECT_EQ(stays.id, "cac6dd52a49390bc");
  EXPECT_EQ(stable_guid("topic", stays.group), "e98e9b7d-cd0c-814b-84b4-1081f14af88f");
  EXPECT_EQ(stays.decision.value_or(Decision{}).status, DecisionStatus::approved);
  EXPECT_EQ(stays.decision.value_or(Decision{}).comment, "A sleeve is ordered");
  EXPECT_TRUE(clash_of(report.clashes, "grows").decision.value_or(Decision{}).reopened);
  EXPECT_EQ(pairs_in(report.not_retested), Names{"wall/added"});
  EXPECT_EQ(pairs_in(report.archived), Names{"wall/fixed"});
}

TEST(JsonReports, ADecisionFromThePageRestsOnItsClash) {
  const std::string text = with_replaced(to_json(checked(make_model({site_wall(), site_beam("beam", 0)}))),
                                         R"("rule":"default")", R"("rule":"default","decision":{"status":"approved"})");
  EXPECT_NEAR(report_from_json(text)->clashes.at(0).decision.value_or(Decision{}).basis.volume, 0.0032, 1e-9);
}

TEST(JsonReports, AFaultIsNamedWithItsPlace) {
  const std::string good = to_json(checked(make_model({site_wall(), site_beam("beam", 0)})));
  const std::pair<std::string, const char*> cases[] = {
      {"", "empty"},
      {good.substr(0, good.size() / 2), "not valid JSON: it is cut short"},
      {"[]", "not a report"},
      {std::string(100'000, '['), "nested"},
      {with_replaced(good, "\"version\": 1", "\"version\": 2"), "of version 2"},
      {with_replaced(good, R"("status":"hard")", R"("status":"soft")"), "clashes[0].status: \"soft\" is not hard"},
      {with_replaced(good, R"("id":"beam")", "\"id\":7"), "clashes[0].b.id: must be text"},
      {with_replaced(good, "\"point\":[", "\"point\":[1,"), "clashes[0].point: must be a list of 3 numbers"},
  };
  for (const auto& [text, words] : cases) EXPECT_TRUE(refused_with(report_from_json(text), words));
  EXPECT_TRUE(refused_with(read_report("last.html"), "only a JSON report"));
}

TEST(WriteReport, PicksTheFormatAndLeavesTheOldFileOnFailure) {
  const ScratchFolder folder;
  const Report report = checked(make_model({site_wall(), site_beam("beam", 0)}));
  ASSERT_TRUE(write_report(folder / "new/a.JSON", report));
  EXPECT_EQ(*read_file(folder / "new/a.JSON"), to_json(report));
  EXPECT_TRUE(refused_with(write_report(folder / "a.pdf", report), "must be .json"));
  EXPECT_TRUE(refused_with(write_report(folder.write("a.bcf", "old"), report), "draws the models"));
  EXPECT_TRUE(refused_with(write_report(folder / "a.bcf", report, make_model({site_wall()})), "this very model"));
  EXPECT_EQ(*read_file(folder / "a.bcf"), "old");
}

}  // namespace
}  // namespace impinge::testing
