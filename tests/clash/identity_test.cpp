#include <algorithm>

#include "impinge/clash/review.h"
#include "impinge/report/json.h"
#include "support/sites.h"

namespace impinge::testing {
namespace {

Element part_of_wall(const std::string& id, double from, double to) {
  return box_element(id, {from, -0.1, 0}, {to, 0.1, 3});
}

/// Two beams in a wall, of which the one at x = 0 is approved.
Report first_approved(const Model& model = make_model({site_wall(), site_beam("left", 0), site_beam("right", 5)})) {
  Report report = checked(model);
  const auto left = std::find_if(report.clashes.begin(), report.clashes.end(),
                                 [](const Clash& clash) { return std::abs(clash.measurement.point.x) < 1; });
  EXPECT_TRUE(decide(report, {left->id}, {DecisionStatus::approved, "sleeve"}));
  return *report_from_json(to_json(report));
}

/// The state and the decision of each clash, from left to right.
std::string outline(Report report) {
  std::sort(report.clashes.begin(), report.clashes.end(),
            [](const Clash& a, const Clash& b) { return a.measurement.point.x < b.measurement.point.x; });
  std::string text;
  for (const Clash& clash : report.clashes) {
    text += clash.state == ClashState::active ? "active" : "new";
    if (clash.decision) text += clash.decision->reopened ? " reopened" : " approved";
    text += "; ";
  }
  return text + std::to_string(report.resolved.size() + report.not_retested.size()) + " gone";
}

std::string outline_after(std::vector<Element> elements, const Report& previous = first_approved()) {
  return outline(checked_after(previous, make_model(std::move(elements))));
}

constexpr const char* unchanged = "active approved; active; 0 gone";

TEST(Identity, AClashKeepsItsIdAndGroupThroughNewIds) {
  const Report old = first_approved();
  const Report now = checked_after(old, make_model({part_of_wall("w", -20, 20), site_beam("1", 0), site_beam("2", 5)}));
  EXPECT_EQ(outline(now), unchanged);
  EXPECT_EQ(clash_of(now.clashes, "1").id, clash_of(old.clashes, "left").id);
  EXPECT_EQ(clash_of(now.clashes, "1").group, clash_of(old.clashes, "left").group);
}

TEST(Identity, ThePlaceDecidesWhereIdsAreSwappedOrRepeated) {
  EXPECT_EQ(outline_after({site_wall(), site_beam("right", 0), site_beam("left", 5)}), unchanged);
  const Report twins = first_approved(make_model({site_wall(), site_beam("twin", 0), site_beam("twin", 5)}));
  EXPECT_EQ(outline_after({site_wall(), site_beam("twin", 5), site_beam("twin", 0)}, twins), unchanged);
  EXPECT_EQ(outline_after({site_wall(), site_beam("twin", 5), site_beam("twin", 9)}, twins), "active; new; 1 gone");
}

TEST(Identity, AWallMayBeSplitAnywhere) {
  const auto split_at = [](double x, const std::string& id) {
    return outline_after(
        {part_of_wall(id, -20, x), part_of_wall("rest", x, 20), site_beam("left", 0), site_beam("right", 5)});
  };
  EXPECT_EQ(split_at(-1, "wall"), unchanged);
  EXPECT_EQ(split_at(2, "other"), unchanged);
  EXPECT_EQ(split_at(0.05, "other"), "active approved; new; active; 0 gone");
}

TEST(Identity, AnApprovalIsForAPlace) {
  EXPECT_EQ(outline_after({site_wall(), site_beam("left", 0.02), site_beam("right", 5)}), unchanged);
  EXPECT_EQ(outline_after({site_wall(), site_beam("redrawn", 0.02), site_beam("right", 5)}), unchanged);
  EXPECT_EQ(outline_after({site_wall(), site_beam("left", 0.3), site_beam("right", 5)}),
            "active reopened; active; 0 gone");
  Report report = first_approved();
  for (int week = 1; week <= 6; ++week) {
    report = checked_after(report, make_model({site_wall(), site_beam("left", 0.02 * week), site_beam("right", 5)}));
  }
  EXPECT_EQ(outline(report), "active reopened; active; 0 gone");
  EXPECT_EQ(clash_of(report.clashes, "left").decision.value_or(Decision{}).comment, "sleeve");
}

TEST(Identity, InDoubtAClashIsNew) {
  const auto thin = [](const std::string& id, double x) { return box_element(id, {x, 0.06, 2}, {x + 0.02, 2, 2.4}); };
  const Report old = first_approved(make_model({site_wall(), thin("old", 0)}));
  EXPECT_EQ(outline_after({site_wall(), thin("one", -0.03), thin("two", 0.03)}, old), "new; new; 1 gone");
  // The approved one is still in the model, so the newcomer is another.
  EXPECT_EQ(outline_after({site_wall(), box_element("old", {0, 1, 2}, {0.02, 3, 2.4}), thin("one", 0.03)}, old),
            "new; 1 gone");
}

TEST(Identity, AnIdIsNeverGivenTwice) {
  const Report renamed = checked_after(first_approved(), make_model({site_wall(), site_beam("renamed", 0)}));
  const Report both = checked_after(renamed, make_model({site_wall(), site_beam("renamed", 0), site_beam("left", 9)}));
  EXPECT_NE(both.clashes.at(0).id, both.clashes.at(1).id);
  EXPECT_EQ(outline(both), "active approved; new; 1 gone");
}

TEST(Identity, AnotherRuleListsTheSameClashOrSettlesIt) {
  const Model mended = make_model({site_wall(), site_beam("left", 0), site_beam("right", 5, -0.1)});
  const Report now = checked_after(first_approved(), mended, {{Rule{"renamed"}}});
  EXPECT_EQ(outline(now), "active approved; 1 gone");
  EXPECT_EQ(pairs_in(now.resolved), Names{"wall/right"});
}

TEST(Identity, AReportWithNoBoxesIsMatchedByItsFigures) {
  Report old = first_approved();
  for (Clash& clash : old.clashes) {
    clash.a.box = clash.b.box = clash.measurement.box = {};
    if (clash.decision) clash.decision = {DecisionStatus::approved};
  }
  EXPECT_EQ(outline_after({part_of_wall("w", -20, 20), site_beam("1", 0), site_beam("2", 5)}, old), unchanged);
  EXPECT_EQ(outline_after({site_wall(), site_beam("left", 2), site_beam("right", 5)}, old),
            "active reopened; active; 0 gone");
}

TEST(Identity, AnotherProjectIsNamedAndNotCarriedIn) {
  const auto project = [](const std::string& name, double x) {
    Model model = make_model({part_of_wall("wall", x - 9, x + 9), site_beam("left", x)});
    model.sources[0].project_id = model.sources[0].project_name = name;
    return model;
  };
  const Report old = first_approved(project("School", 0));
  const Report other = checked_after(old, project("Station", 300), {.previous_name = "week1.json"});
  EXPECT_EQ(outline(other), "new; 0 gone");
  EXPECT_TRUE(mentions(other.warnings.at(0), "week1.json is of another project, \"School\""));
  EXPECT_EQ(outline(checked_after(old, project("School, phase 2", 0))), "active approved; 0 gone");
}

TEST(Identity, WhatIsAbsentThreeTimesIsArchivedAndEachRunIsCounted) {
  const Model without = make_model({site_wall(), site_beam("right", 5)});
  Report report = first_approved();
  for (const std::size_t carried : {1, 1, 0}) {
    report = checked_after(*report_from_json(to_json(report)), without);
    EXPECT_EQ(report.not_retested.size(), carried);
  }
  EXPECT_EQ(pairs_in(report.archived), Names{"wall/left"});
  ASSERT_EQ(report.runs.size(), 3U);
  EXPECT_EQ(std::tuple(report.runs[0].added, report.runs[0].approved, report.runs[1].active), std::tuple(2U, 1U, 1U));
  EXPECT_EQ(outline_after({site_wall(), site_beam("left", 0), site_beam("right", 5)}, report),
            "new approved; active; 0 gone");
}

}  // namespace
}  // namespace impinge::testing
