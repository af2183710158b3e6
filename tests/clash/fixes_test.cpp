#include <algorithm>
#include <numbers>

#include "impinge/report/json.h"
#include "support/ifc_site.h"
#include "support/random.h"

namespace impinge::testing {
namespace {

Names ids_of(const std::vector<NamedElement>& elements) {
  Names ids;
  for (const NamedElement& element : elements) ids.insert(element.id);
  return ids;
}

class Fixes : public ::testing::Test {
 protected:
  /// A duct along x whose top is 60 mm into a beam, under a thick slab.
  void SetUp() override {
    site.element("BEAM", "beam", site.box({2, -5, 3}, {2.1, 5, 3.3}));
    site.element("SLAB", "slab", site.box({-9, -5, 3.3}, {19, 5, 4.5}));
    duct = site.element("DUCTSEGMENT", "duct", site.box({0, -0.2, 2.76}, {5, 0.2, 3.06}));
  }

  Fix fix(const CheckOptions& options = {}) const {
    const Report report = *report_from_json(to_json(checked(site.model(), options)));
    EXPECT_EQ(report.groups.size(), 1U);
    return report.groups.at(0).fix.value_or(Fix{});
  }

  IfcSite site;
  std::string duct;
};

TEST_F(Fixes, MoveTheWholeRunWithItsInsulationAndSayWhatFollows) {
  site.element("DAMPER", "damper", site.box({5, -0.2, 2.76}, {5.3, 0.2, 3.06}));
  const std::string next = site.element("DUCTSEGMENT", "next", site.box({5.3, -0.2, 2.76}, {9, 0.2, 3.06}));
  site.relate("COVERSBLDGELEMENTS", duct,
              '(' + site.element("COVERING", "lagging", site.box({0, -0.22, 2.74}, {5, 0.22, 3.08})) + ')');
  site.connect(next, site.element("DUCTFITTING", "elbow", site.box({8.98, -0.2, 2.4}, {9.3, 0.2, 3.06})), {9, 0, 2.91});
  const Fix found = fix({{Rule{.a = {{"IfcBeam"}}, .b = Selection{{}}}}});
  EXPECT_EQ(ids_of(found.elements), (Names{"damper", "duct", "lagging", "next"}));
  EXPECT_EQ(ids_of(found.follows), Names{"elbow"});
  EXPECT_EQ(found.words, "lower it 80 mm; 1 joined element must follow");
}

TEST_F(Fixes, AvoidWhatNoRuleSelectsAndKeepARulesClearance) {
  site.element("CABLECARRIERSEGMENT", "tray", site.box({0, 0.155, 2.2}, {5, 0.6, 2.75}));
  Rule rule{.a = {{"IfcDuctSegment"}}, .b = Selection{{"IfcBeam"}}};
  EXPECT_NEAR(length(fix({{rule}}).move), std::hypot(0.06, 0.045), 1e-5);
  rule.mode = RuleMode::clearance;
  rule.clearance = 0.05;
  EXPECT_NEAR(fix({{rule}}).move.z, -0.11, 1e-4);
}

TEST_F(Fixes, TakeTheirTakeOffsAlongWhereNoPortsJoinThem) {
  site.element("DUCTFITTING", "let in", site.tube({1, 0, 2.766}, {1, 0, 2.6}, 0.075));
  site.element("DUCTFITTING", "flush", site.tube({4, 0, 2.76}, {4, 0, 2.6}, 0.075));
  const Fix found = checked(site.model()).groups.at(0).fix.value_or(Fix{});
  EXPECT_EQ(found.words, "lower it 60 mm; 2 joined elements must follow");
  site.element("DUCTFITTING", "stranger", site.tube({3, 0, 2.75}, {3, 0, 2.6}, 0.075));
  EXPECT_GT(length(checked(site.model()).groups.at(0).fix.value_or(Fix{}).move), 0.2);
}

TEST_F(Fixes, DoNotEndInABore) {
  site.element("DUCTSEGMENT", "large", site.tube({-2, 0, 2.25}, {7, 0, 2.25}, 0.5, 0.001));
  const Fix found = fix();
  EXPECT_EQ(found.kind, FixKind::move);
  EXPECT_GT(std::hypot(found.move.x, found.move.y), 0.3);
}

TEST_F(Fixes, SayWhatBlocksThemOrNeedsAnOpening) {
  site.element("WALL", "wall", site.box({4, -5, 0}, {4.2, 5, 3.3}));
  EXPECT_EQ(fix().words, "lower it 60 mm; it needs an opening in wall");
  EXPECT_EQ(fix().kind, FixKind::opening);
  site.element("CABLECARRIERSEGMENT", "tray", site.box({-2, -4, 1}, {3, 4, 2.75}));
  EXPECT_TRUE(ids_of(fix().blocked_by).contains("tray"));
}

TEST_F(Fixes, CountLikeHostsAndOwnUpToAClashWithinTheRun) {
  site.element("WALL", "one", site.box({3, -5, 0}, {3.2, 5, 3.3}));
  site.element("WALL", "other", site.box({4, -5, 0}, {4.2, 5, 3.3}));
  const std::string next = site.element("DUCTSEGMENT", "next", site.box({4.5, -0.2, 2.76}, {9, 0.2, 3.06}));
  site.connect(duct, next, {5, 0, 2.91});
  Model model = site.model();
  for (Element& element : model.elements) {
    if (element.type == "IfcWall") element.name = "Partition";
  }
  EXPECT_EQ(checked(model).groups.at(0).fix->words,
            "lower it 60 mm; it needs an opening in 2 × Partition; 1 clash within the run, which no move mends");
}

TEST(FixesByAnOpening, OwnUpToAValveInTheWall) {
  IfcSite site;
  site.element("WALL", "wall", site.box({-4, 0, -2}, {4, 0.2, 4}));
  site.element("PIPESEGMENT", "before", site.tube({0, -3, 1}, {0, 0.12, 1}, 0.05));
  site.element("VALVE", "valve", site.box({-0.12, 0.12, 0.88}, {0.12, 0.32, 1.12}));
  site.element("PIPESEGMENT", "after", site.tube({0, 0.32, 1}, {0, 3, 1}, 0.05));
  EXPECT_EQ(checked(site.model()).groups.at(0).fix.value_or(Fix{}).words,
            "it needs an opening in wall; 1 clash with a host to check again");
}

/// A duct along x, through a wall of this shape, with a column 60 mm into its side.
Fix fix_beside_a_column(IfcSite& site, const std::string& wall) {
  site.element("WALL", "wall", wall);
  site.element("COLUMN", "column", site.box({4, -0.3, -3}, {4.2, -0.14, 3}));
  site.element("DUCTSEGMENT", "duct", site.box({0, -0.2, -0.15}, {5, 0.2, 0.15}));
  return checked(site.model()).groups.at(0).fix.value_or(Fix{});
}

TEST(FixesByAnOpening, KeepOutOfTheRestOfTheHost) {
  // A leg that the duct would lie along, and one that it would cross as well.
  for (const Aabb& leg : {Aabb{{1.2, 0.23, -3}, {3.5, 0.43, 3}}, Aabb{{3, 0.23, -3}, {3.2, 3, 3}}}) {
    IfcSite site;
    const Fix fix =
        fix_beside_a_column(site, site.both(site.box({1, -3, -3}, {1.2, 3, 3}), site.box(leg.min, leg.max)));
    EXPECT_EQ(fix.kind, FixKind::opening);
    EXPECT_NEAR(length(fix.move), 0.5, 1e-5) << "past the column's far side";
  }
}

TEST(FixesByAnOpening, MayCrossTheHostFartherAlong) {
  IfcSite site;
  const Fix fix = fix_beside_a_column(
      site, site.both(site.box({1, -3, -3}, {1.2, 0.21, 3}), site.box({1.02, 0.21, -3}, {1.22, 3, 3})));
  EXPECT_NEAR(length(fix.move), 0.06, 1e-5);
}

TEST(FixesOutOfBudget, DoNotPassForAMereOpening) {
  IfcSite site;
  site.element("WALL", "a wall", site.box({1, -5, -5}, {1.2, 5, 5}));
  site.element("DUCTSEGMENT", "duct", site.box({0, -0.035, -0.035}, {4, 0.035, 0.035}));
  for (int i = -14; i <= 14; ++i) {
    for (int k = -14; k <= 14; ++k) {
      const Vec3 low{2, i * 0.075 - 0.005, k * 0.075 - 0.005};
      site.element("MEMBER", fmt::format("bar {} {}", i, k), site.box(low, low + Vec3{1, 0.01, 0.01}));
    }
  }
  const Fix fix = checked(site.model()).groups.at(0).fix.value_or(Fix{});
  EXPECT_EQ(fix.kind, FixKind::unknown);
  EXPECT_EQ(fix.words, "the search for a move ran out of budget; it needs an opening in a wall");
}

bool is_clear_after(Model model, const Vec3& move) {
  model.elements.front().pose.position += move;
  return checked(model, {{Rule{.a = {{"Name=run"}}, .b = Selection{{}}, .tolerance = 1e-5}}}).clashes.empty();
}

TEST(RandomFixes, ClearTheRunAndNoSampledShorterMoveDoes) {
  int moves = 0;
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    Random random(seed);
    IfcSite site;
    site.element(
        "PIPESEGMENT", "run",
        seed % 2 == 0 ? site.tube({0, 0, 0}, {6, 0, 0}, 0.1, 0.005) : site.box({0, -0.2, -0.1}, {6, 0.2, 0.1}));
    for (int i = 0; i < 9; ++i) {
      const Vec3 at = Vec3{0.6 * (i + 1), 0, 0} + random.point(i == 0 ? 0.05 : 0.5);
      const Vec3 way = normalized(Vec3{0, random.uniform(-1, 1), random.uniform(-1, 1)}) * 2;
      site.element("BEAM", std::to_string(i),
                   i % 2 == 0 ? site.tube(at - way, at + way, 0.04) : site.box(at, at + Vec3{0.1, 0.3, 0.2}));
    }
    const Model model = site.model();
    const Fix fix = checked(model, {{Rule{.a = {{"Name=run"}}, .b = Selection{{}}}}}).groups.at(0).fix.value_or(Fix{});
    ASSERT_NE(fix.kind, FixKind::unknown) << seed;
    const bool can_move = fix.kind == FixKind::move;
    moves += int{can_move};
    EXPECT_EQ(is_clear_after(model, fix.move), can_move) << seed;
    EXPECT_NEAR(dot(fix.move, fix.axis), 0, 1e-9);
    for (int sample = 0; sample < 12; ++sample) {
      const Vec3 way =
          rotate(Quat::from_axis_angle(fix.axis, random.uniform(0, 2 * std::numbers::pi)), perpendicular(fix.axis));
      const Vec3 shorter =
          (sample == 0 && can_move ? normalized(fix.move) : way) * ((can_move ? length(fix.move) : 1) - 0.001);
      EXPECT_FALSE(is_clear_after(model, shorter * (sample % 2 == 0 ? 1 : random.uniform(0, 1)))) << seed;
    }
  }
  EXPECT_GE(moves, 6);
}

}  // namespace
}  // namespace impinge::testing
