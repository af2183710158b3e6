#include "impinge/clash/names.h"
#include "impinge/clash/wording.h"
#include "support/ifc_site.h"

namespace impinge::testing {
namespace {

class Issues : public ::testing::Test {
 protected:
  Report report() const { return checked(site.model()); }
  std::string issue_of(const std::string& name) const {
    return std::string(name_of(clash_of(report().clashes, name).harm.issue));
  }

  /// As if all but `first` had come from a supplier.
  Report report_of_two_files(const Names& first) const {
    Model model = site.model();
    model.sources.push_back(model.sources[0]);
    for (Element& element : model.elements) {
      if (!first.contains(element.id)) element.source = 1, element.file = "supplier.ifc";
    }
    return checked(model);
  }

  IfcSite site;
  std::string wall = site.element("WALL", "wall", site.box({0, 0, 0}, {40, 0.2, 3}));
};

TEST_F(Issues, AreToldApartAndTheUsualAreFoldedLast) {
  for (int i = 0; i < 3; ++i) {
    site.element("OUTLET", "socket" + std::to_string(i), site.box({1.0 + 9 * i, 0.15, 0.3}, {1.1 + 9 * i, 0.21, 0.4}));
  }
  site.element("LIGHTFIXTURE", "light", site.box({3, 0.1, 2.5}, {3.3, 1.6, 2.6}));
  site.element("PIPESEGMENT", "through", site.tube({6, -1, 2}, {6, 1, 2}, 0.01));
  site.element("PIPESEGMENT", "chased", site.tube({12, 0.1, 1}, {15, 0.1, 1}, 0.01));
  site.element("PIPESEGMENT", "along", site.tube({22, 0.1, 1}, {25, 0.1, 1}, 0.05));
  EXPECT_EQ(issue_of("light") + issue_of("along") + issue_of("through") + issue_of("chased"), "movemoveopeningusual");
  const Report found = report();
  ASSERT_EQ(found.groups.size(), 5U);
  EXPECT_EQ(found.groups[2].issue, IssueKind::opening);
  EXPECT_EQ(found.groups[3].title, "3 × IfcOutlet in IfcWall");
  EXPECT_FALSE(found.groups[3].fix);
}

TEST_F(Issues, ACutBeamComesBeforeAGrazeOfManyLitres) {
  site.element("DUCTSEGMENT", "grazing", site.box({0, 0.195, 1}, {30, 1, 2}));
  site.element("BEAM", "web", site.box({0, 5, 2.6}, {8, 5.008, 3}));
  site.element("PIPESEGMENT", "cutting", site.tube({3, 4, 2.8}, {3, 6, 2.8}, 0.05));
  const Report found = report();
  EXPECT_EQ(pairs_in({found.clashes.at(0)}), Names{"web/cutting"});
  EXPECT_TRUE(mentions(describe_distance(found.clashes[0].measurement), "crosses 8 mm, 99."));
  EXPECT_EQ(describe_harm(found.clashes[0]), "cuts 25% of the section");
}

TEST_F(Issues, ATakeOffOnItsDuctIsUsualButAGrazeIsNot) {
  site.element("DUCTSEGMENT", "main", site.box({0, 5, 2}, {9, 5.6, 2.4}));
  site.element("DUCTFITTING", "take-off", site.tube({2, 5.594, 2.2}, {2, 5.8, 2.2}, 0.075));
  site.element("DUCTFITTING", "passer-by", site.tube({6, 5.669, 2.2}, {6.3, 5.669, 2.2}, 0.075));
  EXPECT_EQ(issue_of("take-off") + issue_of("passer-by"), "usualmove");
}

TEST_F(Issues, WhatAnotherFileModelsAgainIsUsual) {
  site.element("BUILDINGELEMENTPROXY", "stud", site.box({1, 0.03, 0}, {1.038, 0.17, 3}));
  site.element("BUILDINGELEMENTPROXY", "heat pump", site.box({5, 0, 0}, {6, 0.3, 1}));
  site.element("BUILDINGELEMENTPART", "block", site.box({9, 0, 0}, {9.9, 0.2, 0.6}));
  EXPECT_EQ(issue_of("stud") + issue_of("block"), "movemove");
  const Report found = report_of_two_files({"wall"});
  for (const std::string name : {"stud", "block", "heat pump"}) {
    EXPECT_EQ(clash_of(found.clashes, name).harm.issue == IssueKind::usual, name != "heat pump") << name;
  }
}

TEST_F(Issues, ASlightLapOfTwoTradesIsUsualAndAnEndThatLapsCutsNoSection) {
  site.element("COLUMN", "slight", site.box({1, 0.192, 0}, {1.3, 0.5, 3}));
  site.element("COLUMN", "deep", site.box({3, 0.18, 0}, {3.3, 0.5, 3}));
  site.element("DUCTSEGMENT", "grazing", site.box({5, 0.195, 1}, {8, 1, 2}));
  site.element("BEAM", "beam", site.box({0, 9, 2.6}, {8, 9.2, 3}));
  site.element("DUCTSEGMENT", "at the end", site.box({7.99, 8, 2.5}, {8.5, 11, 3.1}));
  const Report found = report_of_two_files({"wall"});
  for (const std::string name : {"slight", "deep", "grazing"})
    EXPECT_EQ(clash_of(found.clashes, name).harm.issue == IssueKind::usual, name == "slight") << name;
  EXPECT_EQ(clash_of(found.clashes, "at the end").harm.section_taken, 0);
}

TEST_F(Issues, BearingsInsertsAndJoineryAreUsualButWhatCutsThroughIsNot) {
  site.element("BEAM", "girder", site.box({0, 10, 2.7}, {20, 10.3, 3}));
  site.element("SLAB", "floor", site.box({0, 20, 3}, {20, 30, 3.3}));
  site.element("WINDOW", "window", site.box({0, 40, 1}, {2, 40.024, 2.5}));
  site.element("BEAM", "usual joist", site.box({1, 10.2, 2.75}, {1.1, 15, 2.95}));
  site.element("BEAM", "crossing joist", site.box({3, 8, 2.75}, {3.1, 15, 2.95}));
  site.element("PLATE", "usual stiffener", site.box({6, 10, 2.7}, {6.01, 10.3, 3}));
  site.element("BEAM", "usual lintel", site.box({5, 0, 2.1}, {7, 0.2, 2.3}));
  site.element("COLUMN", "proud column", site.box({9, 0.1, 0}, {9.3, 0.4, 3}));
  site.element("MEMBER", "usual anchor", site.tube({2, 22, 3.1}, {2, 22, 3.5}, 0.01));
  site.element("PLATE", "balustrade", site.box({4, 22, 2.8}, {6, 22.01, 4}));
  site.element("PLATE", "usual pane", site.box({0.1, 40, 1.1}, {0.9, 40.03, 2.4}));
  site.element("COLUMN", "post", site.box({1.4, 39.97, 0.9}, {1.48, 40.05, 2.6}));
  const Report found = report_of_two_files({"wall", "girder", "floor", "window"});
  ASSERT_EQ(found.clashes.size(), 9U);
  for (const Clash& clash : found.clashes) {
    EXPECT_EQ(clash.harm.issue == IssueKind::usual, mentions(clash.a.id + clash.b.id, "usual")) << clash.b.id;
  }
}

TEST_F(Issues, WhatRunsAlongInAWallAndOutAtBothEndsNeedsMoreThanAnOpening) {
  site.element("PIPESEGMENT", "along", site.tube({-1, 0.1, 1}, {41, 0.1, 1}, 0.05));
  site.element("PIPESEGMENT", "chased", site.tube({-1, 0.1, 2}, {41, 0.1, 2}, 0.01));
  site.element("PIPESEGMENT", "askew", site.tube({4, -1, 2.5}, {10, 1, 2.5}, 0.05));
  EXPECT_EQ(issue_of("along") + issue_of("chased") + issue_of("askew"), "moveusualopening");
}

TEST_F(Issues, ABeamThroughALegOfABentWallIsNotBuiltIn) {
  site.element("WALL", "bent", site.both(site.box({0, 10, 0}, {10, 10.2, 3}), site.box({0, 10.2, 0}, {0.2, 16, 3})));
  site.element("BEAM", "crossing", site.box({-3, 13, 1.5}, {4, 13.2, 1.9}));
  site.element("BEAM", "lintel", site.box({3, 10, 2.1}, {5, 10.2, 2.3}));
  const Report found = report_of_two_files({"wall", "bent"});
  EXPECT_EQ(clash_of(found.clashes, "crossing").harm.issue, IssueKind::move);
  EXPECT_EQ(clash_of(found.clashes, "lintel").harm.issue, IssueKind::usual);
}

TEST_F(Issues, WhatStandsInAThingOfAnotherKindIsNotModelledAgain) {
  site.element("DOOR", "door", site.box({0, 10, 0}, {1, 10.1, 2.1}));
  site.assemble("WALL", site.element("BUILDINGELEMENTPART", "block", site.box({0, 10, 0}, {0.9, 10.1, 0.6})),
                site.element("BUILDINGELEMENTPART", "next", site.box({2, 10, 0}, {2.9, 10.1, 0.6})));
  site.element("BUILDINGELEMENTPROXY", "lift", site.box({0, 20, 0}, {2, 22, 3}));
  site.element("BUILDINGELEMENTPROXY", "heat pump", site.box({1.4, 20.5, 0}, {2.4, 21.2, 1}));
  site.element("BUILDINGELEMENTPROXY", "board", site.box({5, -3, 1.5}, {5.4, 4, 1.52}));
  // So that the proxies count as fabric.
  for (const double y : {30.0, 31.0, 32.0})
    site.element("WALL", "far" + std::to_string(y), site.box({0, y, 0}, {4, y + 0.2, 3}));
  const Report found = report_of_two_files({"wall", "door", "lift"});
  ASSERT_EQ(found.clashes.size(), 3U);
  for (const Clash& clash : found.clashes) EXPECT_EQ(clash.harm.issue, IssueKind::move) << clash.b.id;
}

TEST_F(Issues, ADetailThatRepeatsIsOneGroupWithItsFeedsButRunsStayApart) {
  for (int i = 0; i < 4; ++i) {
    const Vec3 at{5.0 * i, 5, 2.5};
    const std::string id = std::to_string(i);
    site.element("LIGHTFIXTURE", "Troffer:" + id, site.box(at, at + Vec3{1.2, 0.6, 0.14}));
    site.element("AIRTERMINAL", "Grille:" + id, site.box(at, at + Vec3{0.6, 0.6, 0.1}));
    site.element("DUCTSEGMENT", "Drop:" + id, site.box(at + Vec3{0.1, 0.1, 0.1}, at + Vec3{0.4, 0.4, 1.5}));
    site.element("BEAM", "Joist:" + id, site.box(at + Vec3{0, 3, 0.2}, at + Vec3{0.1, 7, 0.5}));
    site.element("DUCTSEGMENT", "Branch:" + id, site.box(at + Vec3{-1, 5, 0}, at + Vec3{2, 5.3, 0.3}));
  }
  const Report found = report();
  ASSERT_EQ(found.groups.size(), 5U);
  const auto detail = std::ranges::find(found.groups, GroupKind::repeated, &Group::kind);
  ASSERT_NE(detail, found.groups.end());
  EXPECT_EQ(detail->title, "4 × Grille (IfcAirTerminal) and Troffer (IfcLightFixture)");
  EXPECT_EQ(detail->clashes.size(), 8U);
  EXPECT_TRUE(mentions(detail->fix.value_or(Fix{}).words, "at the worst place"));
}

TEST_F(Issues, PipesSideBySideAreOneGroupAndThoseApartAreSeveral) {
  site.element("WALL", "second", site.box({0, 4, 0}, {40, 4.2, 3}));
  for (int i = 0; i < 9; ++i) {
    const int bundle = i / 3;
    const double x = 3 + 5.0 * bundle + 0.15 * i;
    site.element("PIPESEGMENT", std::to_string(i), site.tube({x, -1, 1.5}, {x, 6, 1.5}, 0.03));
  }
  const Report found = report();
  ASSERT_EQ(found.groups.size(), 3U);
  for (const Group& group : found.groups) EXPECT_EQ(group.clashes.size(), 6U);
}

}  // namespace
}  // namespace impinge::testing
