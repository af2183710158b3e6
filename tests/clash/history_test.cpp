#include <nlohmann/json.hpp>

#include "impinge/clash/review.h"
#include "impinge/clash/wording.h"
#include "impinge/report/json.h"
#include "support/sites.h"

namespace impinge::testing {
namespace {

using Lines = std::vector<std::string>;

Report one_clash() { return checked(make_model({site_wall(), site_beam("beam", 0)})); }

Report with_change(Report report, const DecisionChange& change) {
  EXPECT_TRUE(decide(report, {report.clashes.at(0).id}, change));
  return report;
}

Decision decision_in(const Report& report) { return report.clashes.at(0).decision.value_or(Decision{}); }

Report merged(Report report, const Report& other) {
  merge_decisions(report, other);
  return report;
}

template <typename Edit>
Report edited_by_script(const Report& report, Edit edit) {
  nlohmann::json json = nlohmann::json::parse(to_json(report));
  edit(json, json["clashes"][0]);
  return *report_from_json(json.dump());
}

TEST(History, AMergeGoesFieldByFieldInEitherOrderAndOnlyOnce) {
  const Report ours = with_change(one_clash(), {DecisionStatus::approved, "sleeve", {}, "2026-01-01T00:00:00Z"});
  const Report theirs =
      with_change(one_clash(), {{}, "asked", "Structure", "2026-02-01T00:00:00Z", "2026-03-20", "Heating"});
  Report both = merged(ours, theirs);
  EXPECT_EQ(decision_in(both).status, DecisionStatus::approved);
  EXPECT_EQ(decision_in(both).assignee + decision_in(both).due, "Structure2026-03-20");
  EXPECT_EQ(comments_on(both.clashes[0]), (Lines{"sleeve", "Heating: asked"}));
  EXPECT_EQ(to_json(both), to_json(merged(theirs, ours)));
  EXPECT_EQ(merge_decisions(both, theirs), 0U);
  EXPECT_TRUE(losses_of(theirs, both).empty());
  EXPECT_EQ(losses_of(both, theirs).clashes.size(), 1U);
}

TEST(History, AChangeFollowsWhatItsAuthorSawWhateverTheClock) {
  const Report early = with_change(one_clash(), {DecisionStatus::approved, {}, {}, "2036-01-01T00:00:00Z"});
  const Report late = with_change(early, {DecisionStatus::open, {}, {}, "2026-01-01T00:00:00Z"});
  EXPECT_EQ(decision_in(merged(early, *report_from_json(to_json(late)))).status, DecisionStatus::open);
  const Report again = with_change(late, {DecisionStatus::approved, {}, {}, "2026-01-01T00:00:00Z"});
  EXPECT_EQ(decision_in(merged(late, again)).status, DecisionStatus::approved);
}

TEST(History, AWrongDateChangesNothing) {
  Report report = one_clash();
  EXPECT_TRUE(refused_with(decide(report, {report.clashes[0].id}, {.due = "20/03/2026"}), "not a date"));
  EXPECT_FALSE(report.clashes[0].decision);
}

TEST(History, DecisionsWithNoHistoryMergeFieldByFieldToo) {
  const auto whole = [](const char* status, const char* comment, const char* assignee, const char* day) {
    return edited_by_script(one_clash(), [&](auto&, auto& clash) {
      clash["decision"] = {{"status", status}, {"comment", comment}, {"assignee", assignee}, {"time", day}};
    });
  };
  const Report approved = whole("approved", "sleeve", "", "2026-01-01T00:00:00Z");
  const Decision assigned = decision_in(merged(approved, whole("open", "", "Structure", "2026-02-01T00:00:00Z")));
  EXPECT_EQ(std::tuple(assigned.status, assigned.comment), std::tuple(DecisionStatus::approved, "sleeve"));
  const Report taken_back = merged(approved, whole("open", "sleeve", "", "2026-02-01T00:00:00Z"));
  EXPECT_EQ(decision_in(taken_back).status, DecisionStatus::open);
  EXPECT_EQ(comments_on(taken_back.clashes[0]), Lines{"sleeve"});
}

TEST(History, AScriptMaySetTheFieldsOrAddToTheHistory) {
  const Report seen = with_change(one_clash(), {DecisionStatus::reviewed, "seen", {}, "2026-01-01T00:00:00Z"});
  const Report set = edited_by_script(seen, [](auto&, auto& clash) { clash["decision"]["status"] = "approved"; });
  EXPECT_EQ(decision_in(merged(seen, set)).status, DecisionStatus::approved);
  const Report added = edited_by_script(seen, [](auto&, auto& clash) {
    clash["decision"]["history"].push_back({{"time", "2026-01-02T10:00:00+01:00"}, {"comment", "later"}});
  });
  EXPECT_EQ(comments_on(added.clashes[0]), (Lines{"seen", "later"}));
}

TEST(History, KeysOfScriptsOutliveAReviewAndTheNextWeek) {
  const Report marked = edited_by_script(with_change(one_clash(), {{}, "seen"}), [](auto& report, auto& clash) {
    report["cost \"code\""] = nullptr;
    report["rules"][0]["owner"] = report["groups"][0]["sprint"] = 7;
    clash["ticket"] = clash["a"]["room"] = clash["decision"]["by"] = clash["decision"]["history"][0]["mail"] = {1, "x"};
  });
  const auto reviewed = nlohmann::json::parse(to_json(with_change(marked, {DecisionStatus::approved})));
  EXPECT_EQ(reviewed["rules"][0]["owner"], 7);
  const auto next =
      nlohmann::json::parse(to_json(checked_after(marked, make_model({site_wall(), site_beam("new id", 0)}))));
  for (const nlohmann::json& report : {reviewed, next}) {
    EXPECT_TRUE(report.contains("cost \"code\""));
    for (const char* path : {"/groups/0/sprint", "/clashes/0/ticket/1", "/clashes/0/a/room", "/clashes/0/decision/by",
                             "/clashes/0/decision/history/0/mail"}) {
      EXPECT_TRUE(report.contains(nlohmann::json::json_pointer(path))) << path;
    }
  }
}

TEST(History, ATopicRaisedOnAClashCanBeLostThoughItHasNoComment) {
  Report report = one_clash();
  report.replies.push_back({.guid = "raised", .title = "Seen on site", .clashes = {report.clashes.at(0).id}});
  EXPECT_EQ(losses_of(report, one_clash()).topics.size(), 1U);
  EXPECT_TRUE(losses_of(report, merged(one_clash(), report)).empty());
}

TEST(History, AClashThatIsListedTwiceKeepsTheDecisionOfEitherEntry) {
  Report twice = one_clash();
  twice.clashes.push_back(with_change(one_clash(), {DecisionStatus::approved}).clashes.at(0));
  const Report next = checked_after(twice, make_model({site_wall(), site_beam("beam", 0)}));
  EXPECT_EQ(decision_in(next).status, DecisionStatus::approved);
  EXPECT_TRUE(next.resolved.empty() && next.archived.empty());
}

TEST(History, KeysOfScriptsCanBeLost) {
  const Report marked = edited_by_script(one_clash(), [](auto& report, auto& clash) {
    report["owner"] = report["rules"][0]["owner"] = report["groups"][0]["sprint"] = clash["ticket"] = 7;
  });
  EXPECT_EQ(losses_of(marked).keys.size(), 3U);
  EXPECT_FALSE(losses_of(marked, one_clash()).empty());
  EXPECT_TRUE(losses_of(marked, merged(one_clash(), marked)).empty());
}

TEST(History, AKeyOnAnEntryThatBothReportsHaveIsMerged) {
  const Report plain = with_change(one_clash(), {{}, "seen"});
  const Report marked =
      edited_by_script(plain, [](auto&, auto& clash) { clash["decision"]["history"][0]["mail"] = 7; });
  EXPECT_EQ(losses_of(marked, plain).keys.size(), 1U);
  const Report both = merged(plain, marked);
  EXPECT_EQ(decision_in(both).history.at(0).added.size(), 1U);
  EXPECT_TRUE(losses_of(marked, both).empty());
}

TEST(History, AKeyOutlivesItsGroupAndReturnsWithIt) {
  const Report marked = edited_by_script(one_clash(), [](auto& report, auto&) { report["groups"][0]["sprint"] = 7; });
  const Model mended = make_model({site_wall(), site_beam("beam", 0, -0.01)});
  const Report next = *report_from_json(to_json(checked_after(marked, mended)));
  EXPECT_TRUE(losses_of(marked, next).empty());
  EXPECT_EQ(to_json(merged(next, marked)), to_json(next));
  const Report later = checked_after(next, mended);
  EXPECT_EQ(nlohmann::json::parse(to_json(later))["archived_groups"][0]["sprint"], 7);
  EXPECT_EQ(losses_of(later).keys.size(), 1U);
  Report afresh = checked(mended);
  take_over(afresh, later);
  EXPECT_TRUE(losses_of(marked, afresh).empty());

  const Report back = checked_after(later, make_model({site_wall(), site_beam("beam", 0)}));
  EXPECT_EQ(nlohmann::json::parse(to_json(back))["groups"][0]["sprint"], 7);
  EXPECT_TRUE(back.archived_groups.empty());
}

TEST(History, AKeyOutlivesAGroupThatIsFilteredOutOrRegrouped) {
  const Report marked = edited_by_script(one_clash(), [](auto& report, auto&) { report["groups"][0]["sprint"] = 7; });
  const Report filtered = edited_by_script(marked, [](auto& report, auto&) { report["clashes"].clear(); });
  EXPECT_EQ(filtered.archived_groups.size(), 1U);
  Report moved = marked;
  ASSERT_TRUE(regroup(moved, {moved.clashes.at(0).id}, Regrouping::split, {}));
  EXPECT_EQ(moved.archived_groups.size(), 1U);
  EXPECT_TRUE(losses_of(marked, moved).empty());
}

TEST(History, TopicsAreStoredWhole) {
  Report report = one_clash();
  Topic topic{.guid = "1", .title = "Seen on site", .labels = {"Roof"}};
  topic.comments.push_back({"2", "2026-01-01T00:00:00Z", "Heating", "Rerouted"});
  topic.files.push_back({"snapshot.png", std::string("\x89PNG\0\xff", 6)});
  report.topics.push_back(topic);
  EXPECT_EQ(report_from_json(to_json(report))->topics, report.topics);
  EXPECT_EQ(merged(one_clash(), report).topics, report.topics);
  EXPECT_EQ(losses_of(report, one_clash()).topics.size(), 1U);
}

}  // namespace
}  // namespace impinge::testing
