#include "impinge/clash/review.h"
#include "impinge/report/json.h"
#include "support/sites.h"

namespace impinge::testing {
namespace {

Model wall_and_beam(double into) { return make_model({site_wall(), site_beam("beam", 0, into)}); }

/// Through JSON, as from one week to the next.
Report next_week(const Report& previous, const Model& model, const CheckOptions& options = {}) {
  return checked_after(*report_from_json(to_json(previous)), model, options);
}

Report approved(Report report) {
  EXPECT_TRUE(decide(report, {report.clashes.at(0).id}, {DecisionStatus::approved, "sleeve", "Structure"}));
  return report;
}

const Decision& first_decision(const std::vector<Clash>& clashes) {
  static const Decision none{DecisionStatus::open, "there is no decision"};
  const std::optional<Decision>& decision = clashes.at(0).decision;
  return decision ? *decision : none;
}

TEST(Revisions, TellNewActiveResolvedAndNotRetested) {
  const Report old =
      checked(make_model({site_wall(), site_beam("stays", -3), site_beam("fixed", 0), site_beam("gone", 3)}));
  EXPECT_FALSE(old.clashes[0].state);
  const Report now = next_week(
      old, make_model({site_beam("added", 6), site_beam("fixed", 0, -0.01), site_beam("stays", -3.1), site_wall()}));
  EXPECT_EQ(clash_of(now.clashes, "added").state, ClashState::added);
  EXPECT_EQ(clash_of(now.clashes, "stays").state, ClashState::active);
  EXPECT_EQ(pairs_in(now.resolved), Names{"wall/fixed"});
  EXPECT_EQ(pairs_in(now.not_retested), Names{"wall/gone"});
  EXPECT_EQ(count_failures(now, Gate::added), 1U);
  EXPECT_EQ(count_failures(now, Gate::hard), 2U);
}

TEST(Revisions, NothingIsResolvedThatWasNotLookedFor) {
  const Report old = checked(wall_and_beam(0.04));
  const auto reason = [&](const Model& model, const CheckOptions& options) {
    const Report report = next_week(old, model, options);
    EXPECT_TRUE(report.resolved.empty());
    return report.not_retested.at(0).reason;
  };
  Model broken = make_model({site_wall()});
  broken.unchecked.push_back({{"beam", "Mesh", "beam", "site.obj", "beam"}, "no profile"});
  EXPECT_TRUE(mentions(reason(broken, {}), "could not be built"));
  const Model model = wall_and_beam(0.04);
  EXPECT_TRUE(mentions(reason(model, {{Rule{"other", {{}}, {}, RuleMode::hard, 0.05}}}), "did not run"));
  EXPECT_TRUE(mentions(reason(model, {{Rule{"default", {{"Name=wall"}}}}}), "no longer selects"));
  EXPECT_TRUE(mentions(reason(model, {{Rule{"default", {{}}, {}, RuleMode::duplicate}}}), "no longer lists"));
  CheckOptions hiding;
  hiding.exclusions.elements = {{"beam", "wall"}};
  EXPECT_TRUE(mentions(reason(model, hiding), "exclusion"));
  const Report loose = next_week(old, model, {{Rule{"default", {{}}, {}, RuleMode::hard, 0.05}}});
  EXPECT_TRUE(mentions(loose.warnings.at(0), "larger tolerance"));
}

TEST(Revisions, ARuleForDuplicatesResolvesOnlyWhatSuchARuleListed) {
  const auto beams = [](double apart) { return make_model({site_beam("one", 0), site_beam("other", apart)}); };
  const CheckOptions duplicates{{Rule{"twice", {{}}, {}, RuleMode::duplicate}}};
  EXPECT_EQ(next_week(checked(beams(0)), beams(0.05), duplicates).not_retested.size(), 1U);
  EXPECT_EQ(next_week(checked(beams(0), duplicates), beams(0.05), duplicates).resolved.size(), 1U);
}

TEST(Revisions, ARuleThatTurnsToDuplicatesNeverResolvesItsOldOverlap) {
  const auto beams = [](double apart) { return make_model({site_beam("one", 0), site_beam("other", apart)}); };
  const CheckOptions duplicates{{Rule{"default", {{}}, {}, RuleMode::duplicate}}};
  Report report = checked(beams(0));
  for (int week = 0; week < 2; ++week) {
    report = next_week(report, beams(0.05), duplicates);
    EXPECT_EQ(report.not_retested.size(), 1U) << week;
  }
  EXPECT_EQ(next_week(report, beams(1), duplicates).resolved.size(), 1U);
}

TEST(Revisions, ADecisionOutlivesEveryAbsence) {
  Report report = approved(checked(wall_and_beam(0.04)));
  for (int week = 0; week < 2; ++week) report = next_week(report, make_model({site_wall()}));
  EXPECT_EQ(first_decision(report.not_retested).comment, "sleeve");
  EXPECT_EQ(next_week(report, wall_and_beam(0.04)).clashes.at(0).state, ClashState::active);
  report = next_week(report, wall_and_beam(-0.1));
  EXPECT_EQ(report.resolved.size(), 1U);
  for (int week = 0; week < 2; ++week) report = next_week(report, wall_and_beam(-0.1));
  EXPECT_TRUE(report.resolved.empty());
  report = next_week(report, wall_and_beam(0.04));
  EXPECT_EQ(report.clashes.at(0).state, ClashState::added);
  EXPECT_EQ(first_decision(report.clashes).status, DecisionStatus::approved);
  EXPECT_EQ(first_decision(report.clashes).assignee, "Structure");
  EXPECT_TRUE(report.archived.empty());
  for (const Gate gate : {Gate::hard, Gate::clearance, Gate::added}) EXPECT_EQ(count_failures(report, gate), 0U);

  report = next_week(report, make_model({site_wall()}));
  EXPECT_EQ(drop_not_retested(report), 1U);
  EXPECT_EQ(first_decision(next_week(report, wall_and_beam(0.04)).clashes).comment, "sleeve");
}

TEST(Revisions, AnApprovalReopensWhenTheOverlapGrowsHoweverSlowly) {
  const Report first = approved(checked(wall_and_beam(0.04)));
  EXPECT_EQ(first_decision(next_week(next_week(first, wall_and_beam(0.02)), wall_and_beam(0.04)).clashes).status,
            DecisionStatus::approved);
  Report report = next_week(first, wall_and_beam(0.0403));
  EXPECT_EQ(first_decision(report.clashes).status, DecisionStatus::approved);
  report = next_week(report, wall_and_beam(0.0406));
  EXPECT_EQ(first_decision(report.clashes).status, DecisionStatus::open);
  EXPECT_TRUE(first_decision(report.clashes).reopened);
  EXPECT_EQ(first_decision(report.clashes).comment, "sleeve");
  EXPECT_EQ(count_failures(report, Gate::added), 1U);
  report = next_week(approved(report), wall_and_beam(0.0406));
  EXPECT_EQ(first_decision(report.clashes).status, DecisionStatus::approved);
  EXPECT_FALSE(first_decision(report.clashes).reopened);
}

TEST(Revisions, AnApprovedGapReopensWhenItNarrows) {
  const CheckOptions options{{Rule{"default", {{}}, {}, RuleMode::clearance, 0.002, 0.05}}};
  const Report open = checked(wall_and_beam(-0.03), options);
  EXPECT_EQ(count_failures(open, Gate::hard), 0U);
  EXPECT_EQ(count_failures(open, Gate::clearance), 1U);
  const auto reopens = [&](double into) {
    return first_decision(next_week(approved(open), wall_and_beam(into), options).clashes).reopened;
  };
  EXPECT_FALSE(reopens(-0.04));
  EXPECT_TRUE(reopens(-0.02));
  EXPECT_TRUE(reopens(0.02));
  const Report hard = next_week(open, wall_and_beam(0.02), options);
  EXPECT_EQ(hard.clashes.at(0).previous_status, ClashStatus::clearance);
  EXPECT_EQ(count_failures(hard, Gate::added), 1U);
}

TEST(Review, DecidesOnGroupsByPartOfAnIdOrNotAtAll) {
  Report report = checked(make_model({site_wall(), site_beam("a", 0), site_beam("b", 3), site_beam("c", 6)}));
  const std::string group = report.groups.at(0).id;
  EXPECT_TRUE(refused_with(decide(report, {group, "c000000"}, {DecisionStatus::approved}), "no clash or group"));
  EXPECT_TRUE(refused_with(decide(report, {"c"}, {DecisionStatus::approved}), "too short"));
  EXPECT_FALSE(report.clashes[0].decision);
  EXPECT_EQ(*decide(report, {group.substr(0, 5), report.clashes[0].id}, {DecisionStatus::reviewed, "seen"}), 3U);
  EXPECT_EQ(*decide(report, {report.clashes[0].id}, {{}, {}, "Services"}), 1U);
  const Decision& decision = first_decision(report.clashes);
  EXPECT_EQ(decision.status, DecisionStatus::reviewed);
  EXPECT_EQ(decision.comment + decision.assignee, "seenServices");
  report.clashes[1].id = report.clashes[0].id.substr(0, 6);
  EXPECT_TRUE(refused_with(decide(report, {report.clashes[0].id.substr(0, 5)}, {}), "begins several ids"));
}

TEST(Review, AMergedApprovalIsForWhatItsAuthorSaw) {
  Report ours = checked(wall_and_beam(0.04));
  Report theirs = checked(make_model({site_wall(), site_beam("beam", 0, 0.03), site_beam("other", 9, 0.01)}));
  const std::string id = ours.clashes.at(0).id;
  ASSERT_TRUE(decide(ours, {id}, {DecisionStatus::reviewed, "ours", {}, "2026-01-01T00:00:00Z"}));
  ASSERT_TRUE(
      decide(theirs, {id, theirs.clashes.at(1).id}, {DecisionStatus::approved, "theirs", {}, "2026-02-01T00:00:00Z"}));
  EXPECT_EQ(merge_decisions(ours, theirs), 2U);
  EXPECT_EQ(first_decision(ours.clashes).comment, "theirs");
  EXPECT_TRUE(first_decision(ours.clashes).reopened) << "they approved a smaller overlap";
  EXPECT_EQ(pairs_in(ours.archived), Names{"wall/other"});
}

}  // namespace
}  // namespace impinge::testing
