#include "impinge/clash/review.h"
#include "impinge/report/bcf.h"
#include "impinge/report/html.h"
#include "impinge/report/json.h"
#include "support/ifc_site.h"

namespace impinge::testing {
namespace {

/// A unit that needs 1.2 m in front of it, and a riser at `y`.
Model unit_and_riser(double y, bool has_zone = true) {
  IfcSite site;
  const std::string body = site.box({0, 0, 0}, {2, 1, 2});
  const std::string unit = site.element("UNITARYEQUIPMENT", "unit",
                                        has_zone ? site.with_clearance(body, site.box({0, 1, 0}, {2, 2.2, 2})) : body);
  site.element("SLAB", "floor", site.box({-5, -5, -0.3}, {5, 5, 0}));
  site.element("PIPESEGMENT", "riser", site.tube({1, y, 0}, {1, y, 3}, 0.05));
  site.connect(unit, site.element("PIPESEGMENT", "feed", site.tube({0.2, 1, 1}, {0.2, 3, 1}, 0.02)), {0.2, 1, 1});
  return site.model();
}

/// A corridor whose second half is 0.5 m higher, and ducts across each half with these undersides.
Model corridor_with_ducts(double first, double second) {
  IfcSite site;
  site.element("SPACE", "Corridor", site.both(site.box({0, 0, 0}, {5, 2, 3.5}), site.box({5, 0, 0.5}, {10, 2, 3.5})));
  site.element("DUCTSEGMENT", "first", site.box({2, -1, first}, {2.4, 3, first + 0.3}));
  site.element("DUCTSEGMENT", "second", site.box({7, -1, second}, {7.4, 3, second + 0.3}));
  return site.model();
}

CheckOptions headroom_of(double height) {
  return {{{.name = "Headroom", .a = {{"IfcSpace, Name=Corridor"}}, .mode = RuleMode::zone, .height = height}}};
}

TEST(Zones, WhatStandsInAClearanceShapeIsListedAndMovedOut) {
  const Model model = unit_and_riser(2.1);
  const Report report = checked(model);
  ASSERT_EQ(pairs_in(report.clashes), Names{"unit/riser"});
  const Measurement& measured = report.clashes[0].measurement;
  EXPECT_EQ(measured.status, ClashStatus::clearance);
  EXPECT_EQ(measured.relation, Relation::zone);
  EXPECT_NEAR(measured.distance, -0.15, 1e-3);
  EXPECT_EQ(count_failures(report, Gate::hard), 0U);
  EXPECT_EQ(count_failures(report, Gate::clearance), 1U);
  EXPECT_EQ(report.groups[0].fix.value().kind, FixKind::move);
  EXPECT_NEAR(length(report.groups[0].fix.value().move), 0.15, 1e-3);
  EXPECT_TRUE(checked(model, {{{.zones = false}}}).clashes.empty());
  EXPECT_EQ(checked(unit_and_riser(1.02)).clashes.at(0).measurement.status, ClashStatus::hard);
  EXPECT_EQ(checked(unit_and_riser(1.02)).clashes.size(), 1U);
}

TEST(Zones, AFixKeepsOutOfAClearanceShape) {
  IfcSite site;
  site.element("PUMP", "pump",
               site.with_clearance(site.box({-3, -0.5, 0}, {3, 0.5, 1}), site.box({-3, -3, 1}, {3, 3, 2.72})));
  site.element("BEAM", "beam", site.box({0, -5, 3}, {0.1, 5, 3.3}));
  site.element("DUCTSEGMENT", "duct", site.box({-2, -0.2, 2.75}, {2, 0.2, 3.05}));
  const Fix fix = checked(site.model()).groups.at(0).fix.value();
  EXPECT_NEAR(length(fix.move - Vec3{0, 0, 0.55}), 0, 1e-3);
}

TEST(Zones, HeadroomFollowsTheFloor) {
  const Model model = corridor_with_ducts(2.3, 2.55);
  const Report report = checked(model, headroom_of(2.1));
  ASSERT_EQ(pairs_in(report.clashes), Names{"Corridor/second"});
  EXPECT_NEAR(report.clashes[0].measurement.distance, -0.05, 1e-4);
  EXPECT_NEAR(length(report.groups[0].fix.value().move - Vec3{0, 0, 0.05}), 0, 1e-3);
  EXPECT_TRUE(to_bcf(report, model));
  EXPECT_TRUE(to_html(report, model));
  EXPECT_EQ(to_json(*report_from_json(to_json(report))), to_json(report));
  EXPECT_EQ(report_from_json(to_json(report))->rules[0].rule, report.rules[0].rule);

  CheckOptions scoped = headroom_of(2.1);
  scoped.scope = {{{"IfcDuctSegment"}}, {{"IfcSpace"}}};
  EXPECT_EQ(pairs_in(checked(model, scoped).clashes), Names{"second/Corridor"});
  scoped.exclusions.types = {{"IfcSpace", "Name=second"}};
  EXPECT_TRUE(checked(model, scoped).clashes.empty());
}

TEST(Zones, AResultIsResolvedOnlyIfItsZoneWasCheckedAgain) {
  const Report first = checked(unit_and_riser(2.1));
  EXPECT_EQ(checked_after(first, unit_and_riser(3)).resolved.size(), 1U);
  EXPECT_EQ(checked_after(first, unit_and_riser(2.1, false)).not_retested.size(), 1U);
  EXPECT_EQ(checked_after(first, unit_and_riser(2.1), {{{.zones = false}}}).not_retested.size(), 1U);

  const Report low = checked(corridor_with_ducts(2, 3), headroom_of(2.1));
  EXPECT_EQ(checked_after(low, corridor_with_ducts(2, 3), headroom_of(2.1)).clashes.at(0).state, ClashState::active);
  const Model mended = corridor_with_ducts(2.2, 3);
  const Report later = checked_after(low, mended, headroom_of(2.1));
  EXPECT_EQ(later.resolved.size(), 1U);
  EXPECT_TRUE(to_bcf(later, mended));
  EXPECT_EQ(checked_after(low, corridor_with_ducts(2, 3)).not_retested.size(), 1U);
}

TEST(Zones, ASpaceWithNoShapeIsUncheckedOnlyForARuleThatWantsIt) {
  IfcSite site;
  site.element("SPACE", "Corridor");
  site.element("DUCTSEGMENT", "duct", site.box({0, 0, 0}, {1, 1, 1}));
  EXPECT_TRUE(checked(site.model()).unchecked.empty());
  EXPECT_EQ(checked(site.model(), headroom_of(2.1)).unchecked.size(), 1U);
}

}  // namespace
}  // namespace impinge::testing
